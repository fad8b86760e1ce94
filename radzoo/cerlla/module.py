"""What the modules of the BabyAI room share: how they are scored."""

from collections.abc import Sequence
from typing import Any

from radzoo.cerlla.evaluation import score_missions
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.modules.base import ZooModule, require_positive
from radzoo.rl.evaluation import Scores

# Apart from each other, and from the seed of a card's figures.
VALIDATION_SEED = 1_001
TEST_SEED = 1_002
_CARD_EPISODES = 8_100


class MissionModule(ZooModule):
    """Trains an agent of the BabyAI room on the missions of a `MissionData`.

    Args:
        model: The agent.
        total_steps: How many environment steps to make.
        init_from: A zoo name or an exported folder to start from.
        evaluation_episodes: How many episodes a validation or a test plays.
    """

    def __init__(
        self, model: MissionAgent, total_steps: int, init_from: str | None, evaluation_episodes: int
    ) -> None:
        super().__init__(model, total_steps, init_from)
        require_positive(evaluation_episodes=evaluation_episodes)
        self.evaluation_episodes = evaluation_episodes
        self.automatic_optimization = False

    def parse(self, mission: str) -> Any:
        """How the run reads a mission when it is scored."""
        return self.model.parse(mission)

    def score(
        self, missions: Sequence[str], seed: int, batched: bool, episodes: int | None = None
    ) -> Scores:
        """Plays these missions, by default for `evaluation_episodes`."""
        episodes = episodes or self.evaluation_episodes
        return score_missions(self.model, missions, episodes, seed, batched, self.parse)

    def validation_step(self, missions: list[str]) -> None:
        """Plays in the batched rooms."""
        self.report(self.score(missions, VALIDATION_SEED, batched=True), "val")

    def test_step(self, missions: list[str]) -> None:
        """Plays in minigrid."""
        self.report(self.score(missions, TEST_SEED, batched=False), "test")

    def default_figures(self) -> list[dict[str, Any]]:
        """The missions that were held out, if any, and those that were trained on."""
        return [{"tasks": source, "episodes": _CARD_EPISODES} for source in self.datamodule.sources]
