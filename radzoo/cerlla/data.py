"""The BabyAI missions to train on, and those to score on."""

from radzoo.datamodules.base import OneBatch, SeededData
from radzoo.envs.babyai.missions import MISSIONS, split_missions


class MissionData(SeededData):
    """All 162 missions, or a split of them into 81 to train on and 81 held out.

    Args:
        split: The seed of the split. By default nothing is held out, and all missions are scored.
    """

    def __init__(self, split: int | None = None) -> None:
        super().__init__()
        self.split = split
        self.training, self.scored = (
            [list(MISSIONS)] * 2 if split is None else split_missions(split)
        )

    @property
    def sources(self) -> list[str]:
        """The names by which `radzoo evaluate` knows these sets, the scored one first."""
        if self.split is None:
            return ["missions"]
        return [f"missions/held-out-{self.split}", f"missions/train-{self.split}"]

    def train_dataloader(self) -> OneBatch:
        """The training missions."""
        return OneBatch(lambda: self.training)

    def val_dataloader(self) -> OneBatch:
        """The scored missions, which validation plays in batched rooms."""
        return OneBatch(lambda: self.scored)

    def test_dataloader(self) -> OneBatch:
        """The scored missions, which the test plays in minigrid, on other layouts."""
        return self.val_dataloader()
