import numpy as np
import pytest

from radzoo.envs.bisimulation_game import BisimulationGame
from radzoo.tasks import RADSampler, bisimulation_distance


def test_best_play_earns_the_exact_distance():
    first, second = (RADSampler(4).sample(60, seed) for seed in (0, 1))
    game, earned = BisimulationGame.between(first, second), np.zeros(60)
    for step in range(30):
        earned += 0.9**step * np.abs(game.step(game.values(0.9).argmax(1)))
    assert earned == pytest.approx(list(map(bisimulation_distance, first, second)))
    assert game.over[earned > 0].all()
