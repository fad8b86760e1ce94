"""Scores the skills on tasks of several pick-ups, and any agent on a level of BabyAI itself."""

import numpy as np

from radzoo.cerlla.composition import Composer
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.envs.babyai.fetch_tasks import FetchSampler
from radzoo.envs.babyai.missions import ATTRIBUTES
from radzoo.envs.babyai.pick_ups import finite_task
from radzoo.envs.babyai.world import FetchWorld
from radzoo.rl.evaluation import run_episodes, take_turns
from radzoo.rl.scores import Scores, wilson_interval
from radzoo.tasks import Task
from radzoo.tasks.sources import load_tasks

SAMPLED = "fetch"
DESCRIBED = "fetch/english"
STOCK_LEVEL = "BabyAI-PickupDist-v0"
_LEVELS_AT_ONCE = 100


def score_tasks(
    agent: Composer, source: str, episodes: int, seed: int, world: FetchWorld | None = None
) -> Scores:
    """Plays tasks beside the optimum, by default in `radzoo/BabyAIFetch-v0`.

    Args:
        agent: The agent.
        source: "fetch" for a new task of `FetchSampler` in each episode; "fetch/english" for the
            same, of which the agent is given only what `describe` says, each in another wording;
            or any tasks that `load_tasks` finds.
        episodes: How many to play.
        seed: Fixes the tasks and the layouts.
        world: Other settings for the room.
    """
    if source in (SAMPLED, DESCRIBED):
        tasks = FetchSampler().sample(episodes, seed)
    else:
        rows = load_tasks(source, ATTRIBUTES, episodes, seed, exclusive=False)
        tasks = [finite_task(task) for task in rows.tasks]
    read: list[Task] | None = None
    if source == DESCRIBED:
        read = [agent.read(task.describe(wording)) for wording, task in enumerate(tasks)]
    world = world or FetchWorld(minigrid=True)
    return run_episodes(agent, tasks, episodes, seed, world, believed=read).scores()


def score_stock_level(agent: MissionAgent, episodes: int, seed: int) -> Scores:
    """Plays minigrid's own `BabyAI-PickupDist-v0`, which sets the missions and judges them."""
    import gymnasium

    from radzoo.envs.babyai.room_env import WholeRoom  # minigrid is slow to import

    rng = np.random.default_rng(seed)
    rewards = np.zeros(episodes)
    steps = np.zeros(episodes, np.int64)
    envs = [WholeRoom(gymnasium.make(STOCK_LEVEL)) for _ in range(min(episodes, _LEVELS_AT_ONCE))]
    for chosen in take_turns(np.arange(episodes), episodes, len(envs), rng):
        env_of = dict(zip(chosen.tolist(), envs, strict=False))
        running = {e: env.reset(seed=int(rng.integers(2**62)))[0] for e, env in env_of.items()}
        while running:
            images = np.array([seen["image"] for seen in running.values()])
            actions = agent.act(images, [seen["mission"] for seen in running.values()])
            for episode, action in zip(list(running), actions, strict=True):
                running[episode], rewards[episode], *over, _ = env_of[episode].step(action)
                steps[episode] += 1
                if any(over):
                    del running[episode]
    won = rewards > 0
    low, high = wilson_interval(int(won.sum()), episodes)
    return {
        "episodes": episodes,
        "success": float(won.mean()),
        "success_low": low,
        "success_high": high,
        "mean_steps": float(steps[won].mean()) if won.any() else None,
        "return": float(rewards.mean()),
    }
