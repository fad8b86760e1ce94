"""The phrase book that the writer and the reader share."""

from typing import NamedTuple


class Phrase:
    """Ways to say one thing.

    Attributes:
        written: Those that `describe` picks from, the plainest first.
        known: Those that `read` knows, which include the written ones.
    """

    def __init__(self, written: str, also_known: str = "") -> None:
        self.written = [wording.strip() for wording in written.split("|")]
        self.known = self.written + [text.strip() for text in also_known.split("|") if text]


class Token(NamedTuple):
    """A phrase as it stood in an instruction. A name has the symbol that it means, if any."""

    phrase: Phrase | None
    text: str
    symbol: int = 0


def is_negative(ban: str) -> bool:
    """Whether a ban is worded like "do not touch" rather than like "avoid"."""
    return ban.startswith(("without", "do not", "don't", "never", "while not"))


def _each(beginnings: str, endings: str) -> str:
    return "|".join(f"{a} {b}" for a in beginnings.split("|") for b in endings.split("|"))


_TOUCH = "touch|visit|hit|step on|reach|enter|go to|land on|cross|pass through|go through"
_TOUCHING = (
    "touching|visiting|hitting|stepping on|reaching|entering|going to|landing on|crossing|"
    "passing through|going through"
)
_AVOIDING = "avoiding|staying away from|keeping clear of|steering clear of|keeping away from"

COMMA, STOP, SEMICOLON, COLON = Phrase(","), Phrase(".", "!"), Phrase(";"), Phrase(":")
OPEN, CLOSE = Phrase("("), Phrase(")")
AND, OR, BUT, EITHER = Phrase("and"), Phrase("or"), Phrase("but"), Phrase("either")
PLEASE = Phrase("please")

# Sets of symbols.
NOUN = Phrase("token", "tokens|symbol|symbols|letter|letters|the|token number")
ANY_OF = Phrase("any of", "either of")
ONE_OF = Phrase("one of|any one of", "at least one of")
EACH_OF = Phrase("each of|all of", "both|both of")
EMPTY = Phrase("an empty cell", "empty cells|any empty cell")
ANY_TOKEN = Phrase("any token")
ALL_BUT = Phrase("any token other than|any token except", "any token but")
THE_OTHERS = Phrase("all other tokens|every other token", "any other token|all the other tokens")

# Stages.
GO = Phrase(
    "go to|reach|visit|head to|get to|move to|make your way to|navigate to|travel to",
    "touch|find|walk to|proceed to|step on|arrive at|head for|move on to|go on to|continue to|"
    "return to|go back to|come back to",
)
AGAIN = Phrase("again|once more")
IN_ORDER = Phrase("in that order|in this order", "in order|respectively|in sequence")
ANY_ORDER = Phrase("in any order|in whichever order you like", "in either order")
AVOIDING = Phrase(
    "while avoiding|without touching|without visiting|while staying away from|"
    "without stepping on|while keeping clear of|while steering clear of",
    "|".join(
        [
            _AVOIDING,
            _each("while|whilst", _AVOIDING),
            _each("without|without ever|while not", _TOUCHING),
        ]
    ),
)
AVOID = Phrase(
    "avoid|stay away from|keep clear of|steer clear of|do not touch",
    "keep away from|stay off|" + _each("do not|don't", _TOUCH),
)
STAY = Phrase("stay on|remain on")
UNTIL = Phrase("until you reach|until you get to", "until you visit|until reaching")
AT_ONCE = Phrase("with your very next step|on the very next step")
ANY_STEP = Phrase("take any one step|take one step anywhere")
FIRST = Phrase("first")
THEN = Phrase("then")
LATER = Phrase("after that|next|once that is done|from there", "afterwards|afterward")
FINALLY = Phrase("finally|lastly")
FOLLOWED_BY = Phrase("followed by", "then to")

# Rules, and where they lead.
IF = Phrase("if you touch|if you hit|if you step on|if you run into", _each("if you", _TOUCH))
MEANWHILE = Phrase("on the way there|before you get there", "on the way|along the way")
INSTEAD = Phrase("instead")
MUST = Phrase("you must|you have to|you need to")
FINISH = Phrase("you are done|you are finished|the task is complete", "you're done|you win")
LOSE = Phrase("you fail", "you lose")
RESTART = Phrase("start over|start again from the beginning|begin all over again", "start again")
CARRY_ON = Phrase("before you carry on|before you continue|before going on")
NOTHING_COUNTS = Phrase("before anything else counts")
BACK_TO_STEP = Phrase("go back to step|return to step")
ON_TO_STEP = Phrase("skip to step|jump ahead to step|continue from step", "go to step|jump to step")
STEP = Phrase("step")

# What holds throughout.
THROUGHOUT = Phrase("at all times|throughout|the whole time|from start to finish")
NEVER = Phrase(
    "never touch|always avoid|never step on|always stay away from", _each("never", _TOUCH)
)
IF_EVER = Phrase(
    "if you ever touch|whenever you touch|any time you hit",
    _each("if you ever|whenever you|any time you|every time you", _TOUCH),
)
EVENTUALLY = Phrase("at some point before you finish|sooner or later before you can finish")

# Several routes.
ALL_ROUTES = Phrase(
    "do each of the following, in any order or side by side|"
    "complete all of these parts, interleaving them as you like"
)
ANY_ROUTE = Phrase(
    "do any one of the following, switching between them as you like|"
    "complete at least one of these options, working on as many as you like"
)
PART, OPTION = Phrase("part"), Phrase("option")
FINISH_PART = Phrase("this part is done|this part is complete")
FINISH_OPTION = Phrase("this option is done|this option is complete")
RESTART_PART = Phrase("start this part over|begin this part again")
RESTART_OPTION = Phrase("start this option over|begin this option again")

ENDS = {
    None: (FINISH, RESTART),
    PART: (FINISH_PART, RESTART_PART),
    OPTION: (FINISH_OPTION, RESTART_OPTION),
}
"""How to finish and how to restart: the whole task, or the route that has this label."""

# The trivial tasks.
ACHIEVED = Phrase(
    "there is nothing more to do|the task is already complete|you have already succeeded", "success"
)
FAILED = Phrase(
    "the task can no longer be done|the task has already failed|there is no way to succeed",
    "failure",
)

PHRASES = [phrase for phrase in list(globals().values()) if isinstance(phrase, Phrase)]

# The rest are known only where guards are, so that they take no name from other alphabets.
ALSO_KNOWN = {
    GO: "be at|be on",
    IF: "if you are at|if you are on",
    IF_EVER: "whenever you are at|whenever you are on|once you touch|once you reach|once you visit",
    NEVER: "never be at|never be on",
    STAY: "stay at|remain at|stay in|remain in",
}
WITH, WITHOUT = Phrase("with|together with"), Phrase("without")
ANYWHERE = Phrase("any cell", "anywhere|somewhere")
SAME_STEP = Phrase("(starting on that same step)", "starting on that same step")
LATER_STEP = Phrase("(starting on the next step)", "starting on the next step")

# Endless tasks.
NEVER_ENDS = Phrase("the task never ends|the task goes on for ever", "the task goes on forever")
FOR_EVER = Phrase("for ever|forever")
AGAIN_AND_AGAIN = Phrase("again and again|over and over", "infinitely often|over and over again")
KEEP_VISITING = Phrase("keep visiting|keep going to", "keep returning to")
REPEAT = Phrase("do this again and again, with as many failed tries as you like")
FROM_SOME_TIME = Phrase(
    "from some time on|from some point on", "from some time onwards|from some point onwards"
)
FROM_THEN_ON = Phrase("from then on|ever after")
ALWAYS_STAY = Phrase(
    "always stay on|always remain on", "always stay at|always stay in|always be at"
)
SOONER_OR_LATER = Phrase("sooner or later|at some point", "eventually")

# State by state.
FOLLOW_STAGES = Phrase("work through these stages, beginning with the first")
MUST_NOT_FAIL = Phrase("follow these stages for ever, and never fail")
MUST_SCORE = Phrase("follow these stages for ever, and score again and again")
MUST_NOT_SLIP = Phrase(
    "follow these stages for ever, score again and again, and from some time on never slip"
)
LOWEST_LEVEL = Phrase(
    "follow these stages for ever. At some level, score again and again, and from some time on "
    "never slip at that level or below"
)
COLLECT = Phrase("follow these stages, and earn as much as you can")
STAGE = Phrase("stage")
TO_STAGE = Phrase("move to stage|switch to stage", "go to stage")
OTHERWISE = Phrase("otherwise")
EVERY_STEP = Phrase("on any step|whatever you do")
NOTHING_HAPPENS = Phrase("nothing happens")
SCORE, SLIP = Phrase("you score"), Phrase("you slip")
AT_LEVEL = Phrase("at level")
EARN, PAY = Phrase("earn", "you earn"), Phrase("pay", "you pay")
EARN_COMPUTED = Phrase("earn the reward called")
FOR_THIS_TASK = Phrase("by completing this task")
EPISODE_ENDS = Phrase("the episode ends")
EPISODE_OVER = Phrase("the episode is over")
EPISODE_FAILED = Phrase("the episode has ended in failure")

GUARDED_PHRASES = [phrase for phrase in list(globals().values()) if isinstance(phrase, Phrase)]
"""All of the phrases."""

NAME = Phrase("")
"""What the name of a symbol counts as."""

NUMBER_WORDS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
).split()
