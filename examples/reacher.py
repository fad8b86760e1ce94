"""The labeller and the policy of reacher.yaml."""

import math

import torch

from radzoo.nn import BoundPolicy


def sector(observation, info):
    """The compass point that the fingertip is within 22.5 degrees of, unless the arm is folded."""
    x, y = observation[4:6] + observation[8:10]  # the target, and the way from it to the fingertip
    eighths = round(math.atan2(y, x) / (math.pi / 4)) % 8
    if eighths % 2 or math.hypot(x, y) < 0.1:
        return None
    return ["east", "north", "west", "south"][eighths // 2]


class SectorPolicy(BoundPolicy):
    """Binds each compass point's vector to where that lies, as seen from the fingertip."""

    def own_features(self, observations):
        """The elbow's angle, and both joints' speeds."""
        return torch.cat([observations[:, [1, 3]], observations[:, 6:8] / 8], dim=1)

    def readings(self, observations):
        """For each point: how far it lies to the left, to the right, straight on and behind."""
        x, y = torch.nn.functional.normalize(observations[:, 4:6] + observations[:, 8:10]).T
        sines = torch.stack([-y, x, y, -x], dim=1)
        cosines = torch.stack([x, y, -x, -y], dim=1)
        return 2 * torch.stack([sines, -sines, cosines, -cosines], dim=2).relu()
