"""Distributions over tasks with Boolean guards, endless tasks and reward machines."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from math import inf
from random import Random

import numpy as np

from radzoo.tasks.alphabet import Alphabet, AlphabetLike, holding, make_alphabet
from radzoo.tasks.automata.diagrams import Cube
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.batch import TaskBatch
from radzoo.tasks.recipes import Chain, Cubes, Recipe, Stage
from radzoo.tasks.samplers import Sampler
from radzoo.tasks.specification import Specification
from radzoo.tasks.twins import twin

_ATTEMPTS = 200
# As a nested formula, a chain has a state for each set of the stages that can fail.
_MOST_RISKY_STAGES = 4


@dataclass(eq=False)
class GuardSampler(Sampler):
    """Finite tasks: chains of stages, each of which reaches one guard and may avoid another.

    Every task can be done, and none is done already.

    Args:
        alphabet: The names, or how many there are, if at most one holds on a step.
        propositions: The names, or how many there are, if any set of them can hold.
        label_sets: The sets of propositions that can hold in the world, if not all can. Tasks are
            narrowed to them, so that distances and shaping count only steps that can happen.
        min_stages: The fewest stages, in all the chains together.
        max_stages: The most stages.
        max_chains: The most chains. Their number is uniform, and they may be done in any order.
        max_literals: The most propositions that a stage needs at once, or may choose from.
        avoid_chance: The chance that a stage has something to avoid.
        or_chance: The chance that a guard offers a further choice.
        and_chance: The chance that a choice needs a further proposition to be true.
        not_chance: The chance that it needs one to be false.
        hold_chance: The chance that a proposition of the last stage must stay true during a stage.
        release_chance: The chance that a stage needs a proposition of the last one to be false.
        deadline_chance: The chance that a stage has a deadline.
        max_deadline: The longest deadline, in steps.
        branch_chance: The chance that, of several chains, finishing one is enough.
        ban_chance: The chance that something is banned throughout.
        response_chance: The chance of a rule such as `G (a -> F b)`.
        strict_chance: The chance that chains are `strict` (see `Recipe`), not nested formulas.
            Those with more than four stages that can fail always are.
        mutation_chance: The chance that a literal or a reward of the automaton is then changed.
    """

    alphabet: int | Sequence[str] | None = None  # type: ignore[assignment]
    propositions: int | Sequence[str] | None = None
    _: KW_ONLY
    label_sets: Sequence[Sequence[str]] | None = None
    min_stages: int = 1
    max_stages: int = 4
    max_chains: int = 2
    max_literals: int = 3
    avoid_chance: float = 0.4
    or_chance: float = 0.25
    and_chance: float = 0.3
    not_chance: float = 0.2
    hold_chance: float = 0.1
    release_chance: float = 0.0
    deadline_chance: float = 0.0
    max_deadline: int = 6
    branch_chance: float = 0.2
    ban_chance: float = 0.2
    response_chance: float = 0.1
    strict_chance: float = 0.0
    mutation_chance: float = 0.0

    def __post_init__(self) -> None:
        self.names, self.exclusive = step_names(self.alphabet, self.propositions)
        self.alphabet = self.names
        if not 1 <= self.min_stages <= self.max_stages:
            raise ValueError(
                f"need 1 <= min_stages <= max_stages, not {self.min_stages}, {self.max_stages}"
            )
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name.endswith("_chance") and not 0 <= value <= 1:
                raise ValueError(f"{field.name} must be between 0 and 1, not {value}")
            if field.name.startswith("max_") and value < 1:
                raise ValueError(f"{field.name} must be positive, not {value}")
        self._possible: list[frozenset[int]] = []
        if self.label_sets is not None:
            labels = (holding(self.names, set(s), self.exclusive) for s in self.label_sets)
            self._possible = [frozenset(label) for label in labels if label]
            if not self._possible:
                raise ValueError("label_sets must have a set in which something holds")

    def draw(self, count: int, rng: np.random.Generator) -> TaskBatch:
        """Draws `count` tasks."""
        random = Random(int(rng.integers(2**63)))  # far quicker for single numbers
        return TaskBatch.of([self._draw_one(random, rng) for _ in range(count)])

    def recipe(self, random: Random) -> Recipe:
        """Draws the parts of one task, which may still turn out to be trivial."""
        banned = self._banned(random)
        count = random.randint(self.min_stages, self.max_stages)
        cuts = random.sample(range(1, count), random.randrange(min(self.max_chains, count)))
        bounds = [0, *sorted(cuts), count]
        chains = tuple(self._chain(n, banned, random) for n in np.diff(bounds).tolist())
        return self._ruled(Recipe(chains=chains), banned, random)

    def _draw_one(self, random: Random, rng: np.random.Generator) -> Specification:
        for _ in range(_ATTEMPTS):
            task: Specification = self.recipe(random).build(self.names, self.exclusive)
            if random.random() < self.mutation_chance:
                task = twin(task, rng)
            if self.label_sets is not None:
                task = task.within([set(), *map(set, self.label_sets)])
            if task.automaton.steps_left[0] > 0:
                return task
        raise ValueError(f"{type(self).__name__} finds no task to do with these names and settings")

    def _ruled(self, recipe: Recipe, banned: set[int], random: Random) -> Recipe:
        """A recipe with its ban, perhaps a response, and the way to read its chains."""
        responses = []
        if random.random() < self.response_chance:
            answer = self._chain(1, banned, random)[0]
            if trigger := self._any_of(banned | _true_in(answer.reach), random):
                responses.append((trigger, answer))
        stages = [stage for chain in (*recipe.chains, recipe.patrol) for stage in chain]
        risky = sum(bool(stage.avoid) or stage.deadline < inf for stage in stages)
        return replace(
            recipe,
            either=random.random() < self.branch_chance,
            strict=random.random() < self.strict_chance or risky > _MOST_RISKY_STAGES,
            ban=tuple({name: True} for name in sorted(banned)),
            responses=tuple(responses),
        )

    def _banned(self, random: Random) -> set[int]:
        if random.random() >= self.ban_chance or len(self.names) < 3:
            return set()
        return _true_in(self._any_of((), random))

    def _chain(self, length: int, banned: set[int], random: Random) -> Chain:
        stages: list[Stage] = []
        before: set[int] = set()
        for _ in range(length):
            if before and not self.exclusive and random.random() < self.hold_chance:
                stage = self._holding(stages[-1].reach[0], banned, random)
            elif before and self.release_chance and random.random() < self.release_chance:
                stage = self._releasing(before, banned, random)
            else:
                stage = Stage(self._reach(banned | before, random))
                if random.random() < self.avoid_chance:
                    spared = banned | before | _true_in(stage.reach)
                    stage = stage._replace(avoid=self._any_of(spared, random))
            if random.random() < self.deadline_chance:
                stage = stage._replace(deadline=random.randint(1, self.max_deadline))
            stages.append(stage)
            before = _true_in(stage.reach)
        return tuple(stages)

    def _holding(self, last: Cube, banned: set[int], random: Random) -> Stage:
        """Keeps one proposition true until another is let go, or a new one holds."""
        true = sorted(_true_in([last]))
        if not true:
            return Stage(self._reach(banned, random))
        held, *others = random.sample(true, len(true))
        if others and random.random() < 0.7:
            reach: Cubes = ({held: True, others[0]: False},)
        else:
            reach = self._reach(banned | set(true), random)
            if self._possible:  # a robot cannot step from one region straight into another
                reach = tuple(cube | {held: True} for cube in reach)
        return Stage(reach, avoid=({held: False},))

    def _releasing(self, before: set[int], banned: set[int], random: Random) -> Stage:
        """Lets go of one proposition of the last stage, anywhere or where others hold."""
        place = self._cube(banned | before, random) if random.random() < 0.6 else {}
        return Stage((place | {random.choice(sorted(before)): False},))

    def _reach(self, unwanted: set[int], random: Random) -> Cubes:
        """Choices that share no proposition, and use none of `unwanted` while others are left."""
        cubes: list[Cube] = []
        used = set(unwanted)
        for _ in range(self._count(self.or_chance, random)):
            if cube := self._cube(used, random):
                cubes.append(cube)
                used.update(cube)
        return tuple(cubes) or (self._cube((), random),)

    def _cube(self, used: Collection[int], random: Random) -> Cube:
        """Literals that some possible step satisfies, or none if too few names are left."""
        free = [name for name in range(len(self.names)) if name not in used]
        size = 1 if self.exclusive else self._count(self.and_chance, random)
        true = free
        if self._possible:
            labels = [label for label in self._possible if not label.issubset(used)] or [
                frozenset()
            ]
            label = random.choice([label for label in labels if len(label) >= size] or labels)
            true = sorted(label.difference(used))
            free = [name for name in free if name not in label]
        cube = dict.fromkeys(random.sample(true, min(size, len(true))), True)
        free = [name for name in free if name not in cube]
        if cube and free and not self.exclusive and random.random() < self.not_chance:
            cube[random.choice(free)] = False
        return cube

    def _any_of(self, spared: Collection[int], random: Random) -> Cubes:
        """A few names, or now and then a pair that holds together; none of them in `spared`."""
        free = [name for name in range(len(self.names)) if name not in spared]
        names = random.sample(free, min(self._count(0.4, random), len(free)))
        if len(names) == 2 and not self.exclusive and random.random() < self.and_chance:
            return (dict.fromkeys(names, True),)
        return tuple({name: True} for name in names)

    def _count(self, chance: float, random: Random) -> int:
        count = 1
        while count < self.max_literals and random.random() < chance:
            count += 1
        return count


@dataclass(eq=False, kw_only=True)
class RecurrenceSampler(GuardSampler):
    """Endless tasks that go round their stages for ever, such as `G F (a & F b) & G !c`.

    Args:
        prefix_chance: The chance that one or two further stages come first, once.
    """

    prefix_chance: float = 0.3

    def recipe(self, random: Random) -> Recipe:
        """Draws the parts of one task."""
        banned = self._banned(random)
        first, *rest = self._chain(random.randint(self.min_stages, self.max_stages), banned, random)
        chains: tuple[Chain, ...] = ()
        if random.random() < self.prefix_chance:
            chains = (self._chain(random.randint(1, 2), banned, random),)
        recipe = Recipe(Kind.ENDLESS, chains, patrol=(Stage(first.reach), *rest))
        return self._ruled(recipe, banned, random)


@dataclass(eq=False, kw_only=True)
class PersistenceSampler(GuardSampler):
    """Endless tasks whose last stage is to stay somewhere for ever, such as `F a & F G b`.

    Args:
        patrol_chance: The chance that, over propositions, a further guard must recur meanwhile.
    """

    patrol_chance: float = 0.1

    def recipe(self, random: Random) -> Recipe:
        """Draws the parts of one task."""
        banned = self._banned(random)
        *first, last = self._chain(random.randint(self.min_stages, self.max_stages), banned, random)
        patrol: Chain = ()
        if not self.exclusive and random.random() < self.patrol_chance:
            patrol = (Stage(self._reach(banned | _true_in(last.reach), random)),)
        chains = (tuple(first),) if first else ()
        recipe = Recipe(Kind.ENDLESS, chains, patrol=patrol, stay=last.reach)
        return self._ruled(recipe, banned, random)


@dataclass(eq=False)
class SafetySampler(GuardSampler):
    """Endless tasks with rules and no goal of their own, such as `G !a & G (b -> F c)`.

    A task has a ban, a response or both. The settings for stages apply to the response.
    """

    def recipe(self, random: Random) -> Recipe:
        """Draws the parts of one task."""
        banned = self._banned(random)
        answer = self._chain(1, banned, random)[0]
        trigger = self._any_of(banned | _true_in(answer.reach), random)
        recipe = self._ruled(Recipe(Kind.ENDLESS), banned, random)
        if banned and random.random() < 0.5:
            return recipe
        return replace(recipe, responses=(*recipe.responses, (trigger, answer)))


@dataclass(eq=False, kw_only=True)
class RewardMachineSampler(GuardSampler):
    """Reward machines that pay for the last stage of each chain, and perhaps for others.

    Args:
        stage_reward_chance: The chance that each earlier stage pays too.
        cost_chance: The chance that steps cost something, and likewise that failing does.
        repeat_chance: The chance that the machine starts again when it is finished.
    """

    stage_reward_chance: float = 0.3
    cost_chance: float = 0.3
    repeat_chance: float = 0.2

    def recipe(self, random: Random) -> Recipe:
        """Draws the parts of one machine."""
        recipe = super().recipe(random)
        scale = random.choice([1, 1, 1, 10, 100])
        chains = []
        for *first, last in recipe.chains:
            for place, stage in enumerate(first):
                if random.random() < self.stage_reward_chance:
                    first[place] = stage._replace(reward=round(scale * random.uniform(0.05, 1), 2))
            reward = scale * random.choice([1.0, 1.0, round(random.uniform(0.5, 5), 1)])
            chains.append((*first, last._replace(reward=reward)))
        step_costs = random.random() < self.cost_chance
        failing_costs = random.random() < self.cost_chance
        return replace(
            recipe,
            kind=Kind.REWARDS,
            chains=tuple(chains),
            strict=True,
            repeats=random.random() < self.repeat_chance,
            step_reward=-scale * random.choice([0.01, 0.1]) if step_costs else 0.0,
            failure_reward=-float(scale) if failing_costs else 0.0,
        )


def step_names(
    alphabet: AlphabetLike | None, propositions: AlphabetLike | None
) -> tuple[Alphabet, bool]:
    """A sampler's names, by default ten symbols, and whether at most one holds on a step."""
    if propositions is None:
        return make_alphabet(10 if alphabet is None else alphabet), True
    if alphabet is not None:
        raise ValueError("give alphabet or propositions, not both")
    return make_alphabet(propositions), False


def _true_in(guard: Sequence[Cube]) -> set[int]:
    return {name for cube in guard for name, value in cube.items() if value}
