"""LightningDataModules."""

from radzoo.datamodules.tasks import TaskData

__all__ = ["TaskData"]
