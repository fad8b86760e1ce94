"""Reads an instruction that may speak of several names at once, of for ever, or of rewards."""

import operator

from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.automata import products
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.diagrams import Cube
from radzoo.tasks.prose import phrases as p
from radzoo.tasks.prose.cursor import Listing
from radzoo.tasks.prose.guarded import meaning
from radzoo.tasks.prose.guarded.meaning import Duty, When
from radzoo.tasks.prose.guarded.steps import NamedSteps
from radzoo.tasks.prose.lexicon import Lexicon, NotUnderstoodError, lexicon_of
from radzoo.tasks.prose.parser import Parser
from radzoo.tasks.prose.plan import IMPOSSIBLE, MAX_PARTS, Plan, Stage, Symbols

MAX_DUTIES = 100

_NEEDS_PROPOSITIONS = "it speaks of several names on one step, which needs propositions="
# Any of these shows that an instruction which also has a goal goes on for ever.
_LASTING = (
    p.NEVER_ENDS,
    p.FOR_EVER,
    p.AGAIN_AND_AGAIN,
    p.KEEP_VISITING,
    p.REPEAT,
    p.FROM_SOME_TIME,
    p.FROM_THEN_ON,
)


def speaks_of_for_ever(text: str, names: Alphabet) -> bool:
    """Whether a text has a phrase, such as "again and again", that only endless tasks have."""
    return any(token.phrase in _LASTING for token in lexicon_of(names, True).split(text))


class GuardedParser(Parser):
    """The grammar of finite tasks, with compounds, and the sentences of endless tasks."""

    def __init__(self, lexicon: Lexicon, text: str, steps: NamedSteps) -> None:
        super().__init__(lexicon, text)
        self.steps = steps
        self.in_a_duty = False
        self.bare_compounds = 0  # How many compounds have stood without brackets.

    def task(self) -> Automaton:
        """A whole text that is a finite task or an endless one."""
        start = self.position
        self.take(p.PLEASE)
        duties = self.duties()
        if self.at_end() or any(phrase in _LASTING for phrase in self.phrases):
            return self.endless_task(duties)
        self.position = start
        return meaning.build(self.instruction(), self.steps)

    def endless_task(self, duties: list[Duty]) -> Automaton:
        """What follows the first duties: perhaps a finite part, and then more duties."""
        plan = None
        if not self.at_end():
            routes, any_route = self.body()
            plan = Plan(tuple(routes), any_route)
            if not self.listed:
                duties += self.duties()
        aimless = all(duty.when is When.ALWAYS for duty in duties)
        if self.always or (self.one_stage_only and (plan or aimless)):
            self.refuse('it is unclear how long a ban holds: say "never" in a sentence of its own')
        self.finish()
        task = meaning.endless(duties, self.steps)
        if plan is not None:
            task = products.combine(meaning.build(plan, self.steps), task, operator.and_)
        if task.verdict < 0:
            raise ValueError(IMPOSSIBLE)
        return task

    def duties(self) -> list[Duty]:
        """As many sentences as are duties."""
        duties: list[Duty] = []
        self.in_a_duty = True
        while not self.at_end():
            before = self.position, self.unknown_name, self.one_stage_only
            try:
                found = [] if self.take(p.NEVER_ENDS) else self.duty()
                self.expect(p.STOP, p.SEMICOLON)
            except NotUnderstoodError:
                sentence = self.phrases[before[0] : self.phrases.index(p.STOP, before[0])]
                if any(phrase in _LASTING for phrase in sentence):
                    raise
                self.position, self.unknown_name, self.one_stage_only = before
                break
            duties += found
            if len(duties) > MAX_DUTIES:
                raise ValueError(f"the instruction has more than {MAX_DUTIES} duties")
        self.in_a_duty = False
        return duties

    def duty(self) -> list[Duty]:
        """One sentence."""
        if self.take(p.FROM_SOME_TIME):
            self.take(p.COMMA)
            return [Duty(When.FROM_SOME_TIME_ON, (self.lasting_ban(),))]
        if self.take(p.IF_EVER):
            return [self.response()]
        if self.take(p.SOONER_OR_LATER):
            self.take(p.COMMA)
            on = self.goal()
            self.skip_to((p.COMMA, p.AND), p.FROM_THEN_ON)
            self.expect(p.FROM_THEN_ON)
            return [Duty(When.FROM_SOME_TIME_ON, (self.lasting_ban(),), on)]
        if self.take(p.REPEAT):
            self.expect(p.COLON)
            stages = [Stage(self.goal())]
            while self.take_after((p.COMMA, p.AND), p.THEN) and len(stages) < MAX_PARTS:
                stages.append(self.clause())
            return [Duty(When.AGAIN_AND_AGAIN, tuple(stages))]
        if self.at(p.GO, p.KEEP_VISITING, p.AGAIN_AND_AGAIN):
            return self.recurrences()
        says_always = self.at(p.NEVER, p.ALWAYS_STAY)
        ban = self.lasting_ban()
        if self.take(p.FROM_SOME_TIME):
            return [Duty(When.FROM_SOME_TIME_ON, (ban,))]
        self.one_stage_only |= not (says_always or self.after(p.THROUGHOUT, p.FOR_EVER))
        return [Duty(When.ALWAYS, (ban,))]

    def goal(self) -> Symbols:
        """A verb and its list."""
        self.expect(p.GO)
        return self.alternatives()

    def lasting_ban(self) -> Stage:
        """Words such as "never touch 1" or "stay on 2 for ever"."""
        if self.expect(p.NEVER, p.AVOID, p.STAY, p.ALWAYS_STAY) in (p.NEVER, p.AVOID):
            stage = Stage(0, self.banned())
        else:
            stage = Stage(0, allowed=self.alternatives())
        stage = stage._replace(later=self.timing())
        self.take(p.THROUGHOUT, p.FOR_EVER)
        return stage

    def response(self) -> Duty:
        """What follows "whenever you touch"."""
        on = self.alternatives()
        self.take(p.COMMA)
        if self.at(p.NEVER, p.ALWAYS_STAY):
            return Duty(When.WHENEVER, (self.lasting_ban(),), on)
        eventually = self.take(p.SOONER_OR_LATER)
        self.take(p.MUST)
        stage = self.clause()
        if not (eventually or self.take(p.SOONER_OR_LATER) or stage.allowed is not None):
            self.refuse('say when: "sooner or later", or "with your very next step"')
        return Duty(When.WHENEVER, (stage,), on)

    def recurrences(self) -> list[Duty]:
        """A sentence such as "go to 1 and 2 again and again", perhaps with a ban."""
        said = self.take(p.AGAIN_AND_AGAIN)
        self.take(p.COMMA)
        said = self.take(p.KEEP_VISITING) or (self.expect(p.GO) and said)
        listing = self.listing()
        if not (self.take(p.AGAIN_AND_AGAIN) or said):
            self.refuse()
        self.take(p.FOR_EVER)
        each = listing.conjunction is p.AND
        if each and any(member.bit_count() > 1 for member in listing.members):
            self.refuse("it is unclear whether all of them are needed")
        goals = listing.members if each else [self.as_alternatives(listing)]
        duties = [Duty(When.AGAIN_AND_AGAIN, (Stage(goal),)) for goal in goals]
        if self.take_after((p.COMMA, p.AND, p.BUT), p.AVOIDING, p.AVOID, p.NEVER):
            duties.append(Duty(When.ALWAYS, (Stage(0, self.banned()),)))
            self.take(p.THROUGHOUT, p.FOR_EVER)
        return duties

    def timing(self) -> bool | None:
        """Whether a stage says that it begins only after the step that ends the one before."""
        again = super().timing()
        if self.at(p.SAME_STEP) and self.steps.exclusive and not self.in_a_duty:
            self.refuse(_NEEDS_PROPOSITIONS)
        phrase = self.take(p.SAME_STEP, p.LATER_STEP)
        return again if phrase is None else phrase is p.LATER_STEP

    def at_member(self) -> bool:
        """Whether an item of a list comes next. A compound may be in brackets."""
        if self.at(p.OPEN):
            return self.phrases[self.position + 1] in (p.NAME, p.NOUN, p.ANYWHERE)
        return self.at(p.ANYWHERE) or super().at_member()

    def listing(self) -> Listing:
        """A list. In "a or b with c" the compound could begin at either name, so it is refused."""
        before = self.bare_compounds
        listing = super().listing()
        if self.bare_compounds > before and len(listing.members) > 1:
            self.refuse('it is unclear how far "with" reaches: write "a or (b with c)"')
        return listing

    def member(self) -> Symbols:
        """One item of a list, which may be a compound: "a with b and without c"."""
        bracket = self.take(p.OPEN)
        cube: Cube = {}
        if not self.take(p.ANYWHERE):
            named = self.at(p.NAME, p.NOUN)
            symbols = super().member()
            if not bracket and not (named and self.at(p.WITH, p.WITHOUT)):
                return symbols
            if not named:
                self.refuse()
            self.add_literal(cube, symbols, True)
        if self.steps.exclusive:
            self.refuse(_NEEDS_PROPOSITIONS)
        link: p.Phrase | None = self.expect(p.WITH, p.WITHOUT)
        while link:
            if not self.at(p.NAME, p.NOUN):
                self.refuse()
            self.add_literal(cube, super().member(), link is p.WITH)
            link = self.take_after((p.AND, p.BUT), p.WITH, p.WITHOUT)
        if bracket:
            self.expect(p.CLOSE)
        else:
            self.bare_compounds += 1
        return self.steps.symbol(cube)

    def add_literal(self, cube: Cube, symbol: Symbols, holds: bool) -> None:
        """Adds a name to a compound. An unknown name, which is 0, is reported at the end."""
        column = symbol.bit_length() - 1
        if symbol and cube.setdefault(column, holds) != holds:
            name = self.lexicon.alphabet[column]
            raise ValueError(f"the instruction contradicts itself: with and without {name!r:.50}")
