"""Pictures of the room, cut into tiles and turned to face the way that the agent does."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from radzoo.envs.babyai.tiles import FIRST_ARROW, IMAGE_SHAPE, SIDE, TILE_PIXELS, Tiles, atlas

_REACH = SIDE - 3  # from one side of the floor to the other
VIEW_CELLS = (2 * _REACH + 1) ** 2 - 1
PATCH_SIZE = TILE_PIXELS * TILE_PIXELS * 3
# The mean squared difference within which a patch is the agent. The nearest other tile is at 0.02.
_ARROW_TOLERANCE = 0.005


class Pictures(NamedTuple):
    """A batch of pictures as a palette of 8x8 patches, and the patch at each place.

    Attributes:
        patches: `[B, P, 192]` pixels from 0 to 1, or `[1, P, 192]` when all share one palette.
        views: `[B, 80]` places in the palette, for the cells around the agent. Beyond the
            picture, its edge repeats.
        poses: `[B]`: four times the agent's cell, plus its direction.
    """

    patches: Tensor
    views: Tensor
    poses: np.ndarray

    @classmethod
    def of_images(cls, images: Any, device: Any = "cpu") -> Pictures:
        """From uint8 RGB images `[B, 56, 56, 3]`."""
        images = np.asarray(images.cpu() if isinstance(images, Tensor) else images)
        if images.shape[1:] != IMAGE_SHAPE or images.dtype != np.uint8:
            raise ValueError(
                f"the images must be uint8 [B, {', '.join(map(str, IMAGE_SHAPE))}], "
                f"not {images.dtype} {list(images.shape)}"
            )
        blocks = images.reshape(-1, SIDE, TILE_PIXELS, SIDE, TILE_PIXELS, 3).swapaxes(2, 3)
        patches = torch.tensor(blocks.reshape(-1, SIDE * SIDE, PATCH_SIZE)).float() / 255
        misfit = torch.cdist(patches, _palette()[:, FIRST_ARROW:]).square() / PATCH_SIZE
        arrows = (misfit < _ARROW_TOLERANCE).flatten(1).numpy()
        if (wrong := np.flatnonzero(arrows.sum(1) != 1)).size:
            raise ValueError(
                f"image {wrong[0]} does not show one agent: it must be the whole room, "
                "with no highlight, as radzoo's rooms and its wrapper WholeRoom draw it"
            )
        poses = arrows.argmax(1)
        return cls(patches.to(device), torch.as_tensor(_views()[poses], device=device), poses)

    @classmethod
    def of_tiles(cls, tiles: Tiles, device: Any = "cpu") -> Pictures:
        """The same as `of_images(draw(tiles))`, with each distinct patch held once."""
        poses = 4 * tiles.argmax(1) + tiles.max(1) - FIRST_ARROW
        return cls.of_rooms(_palette().to(device), tiles, poses)

    @classmethod
    def of_rooms(cls, palette: Tensor, rooms: np.ndarray, poses: np.ndarray) -> Pictures:
        """Rooms `[B, 49]` of places in one palette, seen from any poses."""
        views = torch.from_numpy(np.take_along_axis(rooms, _views()[poses], 1))
        return cls(palette, views.to(palette.device, torch.int64), poses)

    def select(self, rows: np.ndarray) -> Pictures:
        """Those of the pictures that `[B]` flags mark."""
        patches = self.patches if len(self.patches) == 1 else self.patches[rows]
        return Pictures(patches, self.views[rows], self.poses[rows])


@cache
def _palette() -> Tensor:
    with torch.inference_mode(False):  # it may be made while validating, and used in training
        return torch.from_numpy(atlas().reshape(1, -1, PATCH_SIZE)).float() / 255


@cache
def _views() -> np.ndarray:
    """For each cell and direction of the agent, the cells in its view."""
    offsets = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1].reshape(2, -1)
    ahead, right = offsets[:, offsets.any(0)]
    turned = np.array([(right, ahead), (ahead, -right), (-right, -ahead), (-ahead, right)])
    places = np.mgrid[:SIDE, :SIDE].reshape(2, -1).T[:, None, :, None]
    rows, columns = np.moveaxis(np.clip(places + turned, 0, SIDE - 1), 2, 0)
    return (rows * SIDE + columns).reshape(-1, VIEW_CELLS)
