"""Puts compounds and duties into words."""

from collections.abc import Sequence
from random import Random

from radzoo.tasks.prose import phrases as p
from radzoo.tasks.prose.guarded.meaning import Duty, When
from radzoo.tasks.prose.guarded.steps import NamedSteps
from radzoo.tasks.prose.lexicon import Lexicon
from radzoo.tasks.prose.plan import Plan, Stage, Symbols, columns
from radzoo.tasks.prose.wording import Writer, join, sentence


class GuardedWriter(Writer):
    """The wording of finite tasks, with compounds, and the sentences of endless tasks."""

    def __init__(self, lexicon: Lexicon, rng: Random | None, steps: NamedSteps) -> None:
        super().__init__(lexicon, rng)
        self.compounds = steps.compounds

    def endless_instruction(self, plan: Plan | None, duties: Sequence[Duty]) -> str:
        """The whole text of an endless task, which may have a finite part."""
        single = [d for d in duties if d.when is When.AGAIN_AND_AGAIN and len(d.stages) == 1]
        merged = [duty for duty in single if duty.stages[0].goal.bit_count() == 1]
        clauses = [self.recurrence([duty.stages[0].goal for duty in merged])] if merged else []
        clauses += [self.duty(duty) for duty in duties if duty not in merged]
        if plan is None:
            return " ".join(map(sentence, clauses))
        if all(duty.when in (When.ALWAYS, When.WHENEVER) for duty in duties):
            clauses.append(self.say(p.NEVER_ENDS))
        body = self.instruction(plan)
        lasting = list(map(sentence, clauses))
        # After a list, a duty would seem to belong to the last item.
        return " ".join([*lasting, body] if self.steps or self.label else [body, *lasting])

    def duty(self, duty: Duty) -> str:
        """One duty."""
        stage = duty.stages[0]
        match duty.when:
            case When.ALWAYS:
                return self.lasting_ban(stage, p.ALWAYS_STAY)
            case When.FROM_SOME_TIME_ON if duty.on:
                goal = f"{self.say(p.SOONER_OR_LATER)} {self.say(p.GO)} {self.symbols(duty.on)}"
                return f"{goal}, and {self.say(p.FROM_THEN_ON)} {self.lasting_ban(stage, p.STAY)}"
            case When.FROM_SOME_TIME_ON:
                return f"{self.say(p.FROM_SOME_TIME)}, {self.lasting_ban(stage, p.STAY)}"
            case When.AGAIN_AND_AGAIN if len(duty.stages) == 1:
                return self.recurrence([stage.goal])
            case When.AGAIN_AND_AGAIN:
                return f"{self.say(p.REPEAT)}: {', then '.join(map(self.clause, duty.stages))}"
        condition = f"{self.pick(p.IF_EVER.written[1:])} {self.symbols(duty.on)}"
        if not stage.goal:
            condition = f"{p.IF_EVER.written[0]} {self.symbols(duty.on)}"
            return f"{condition}, {self.lasting_ban(stage, p.ALWAYS_STAY)}"
        when = f"{self.say(p.SOONER_OR_LATER)} " if stage.allowed is None else ""
        clause = self.clause(stage, again=bool(duty.on & stage.goal))
        return f"{condition}, {when}{self.say(p.MUST)} {clause}"

    def recurrence(self, goals: list[Symbols]) -> str:
        """Goals that are each to be visited again and again, in the order of a round."""
        if len(goals) == 1:
            text = self.symbols(goals[0])
        else:
            members = [goal.bit_length() - 1 for goal in goals]
            text = f"{self.say(p.EACH_OF)} {self.members(members, 'and')}"
        if self.chance(0.3):
            return f"{self.say(p.KEEP_VISITING)} {text} {self.say(p.FOR_EVER)}"
        return f"{self.say(p.GO)} {text} {self.say(p.AGAIN_AND_AGAIN)}"

    def lasting_ban(self, stage: Stage, stay: p.Phrase) -> str:
        """A stage with no goal."""
        if stage.allowed is None:
            return self.avoidance(p.NEVER, stage.avoid) + self.timing(stage)
        return f"{self.say(stay)} {self.symbols(stage.allowed)}{self.timing(stage)}"

    def clause(self, stage: Stage, again: bool = False) -> str:
        """A stage's goal and ban, and when it begins."""
        if stage.allowed is None and stage.later is None:
            return super().clause(stage, again)
        goal = self.symbols(stage.goal)
        if stage.allowed is None:
            ban = f" {self.avoidance(p.AVOIDING, stage.avoid)}" if stage.avoid else ""
            return f"{self.say(p.GO)} {goal}{self.timing(stage)}{ban}"
        if not stage.allowed:
            return f"{self.say(p.GO)} {goal} {self.say(p.AT_ONCE)}{self.timing(stage)}"
        stay = f"{self.say(p.STAY)} {self.symbols(stage.allowed)}"
        return f"{stay} {self.say(p.UNTIL)} {goal}{self.timing(stage)}"

    def timing(self, stage: Stage) -> str:
        """When a stage begins, if it says so."""
        if stage.later is None:
            return ""
        return f" {self.say(p.LATER_STEP if stage.later else p.SAME_STEP)}"

    def is_one_name(self, stage: Stage) -> bool:
        """Whether the stage is one name to reach, and no more."""
        return stage.goal < self.lexicon.empty and super().is_one_name(stage)

    def can_lead_with_ban(self, stage: Stage) -> bool:
        """Whether the stage is a goal and a ban on names, and no more."""
        return stage.later is None and super().can_lead_with_ban(stage)

    def symbols(self, symbols: Symbols, conjunction: str = "or", varied: bool = False) -> str:
        """A list, which may hold compounds."""
        if symbols < 2 * self.lexicon.empty:
            return super().symbols(symbols, conjunction, varied)
        return self.names(symbols, conjunction)

    def names(self, symbols: Symbols, conjunction: str, noun: bool = True) -> str:
        """The members of a list."""
        if symbols < self.lexicon.empty:
            return super().names(symbols, conjunction, noun)
        return self.members(columns(symbols), conjunction)

    def members(self, members: Sequence[int], conjunction: str) -> str:
        """Some columns, in the order given. Among others, a compound is in brackets."""
        if max(members) < len(self.lexicon.alphabet):
            return self.listing([self.lexicon.spellings[m] for m in members], conjunction)
        texts = []
        for column in members:
            if column not in self.compounds:
                texts.append(super().symbols(1 << column))
            elif len(members) == 1:
                texts.append(self.compound(column))
            else:
                texts.append(f"({self.compound(column)})")
        return join(texts, conjunction)

    def compound(self, column: int) -> str:
        """Words such as "door with key and without lava"."""
        cube = self.compounds[column]
        holding = [self.names(1 << place, "") for place in sorted(cube) if cube[place]]
        absent = [self.names(1 << place, "") for place in sorted(cube) if not cube[place]]
        first, *others = holding or [self.say(p.ANYWHERE)]
        more = [f"{self.say(p.WITH)} {name}" for name in others]
        more += [f"{self.say(p.WITHOUT)} {name}" for name in absent]
        return f"{first} {' and '.join(more)}"
