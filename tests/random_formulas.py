"""Random formulas, and their textbook meaning, with no use of the compiler."""

UNARY = ["!", "X", "WX", "F", "F", "G", "G"]
BINARY = ["&", "|", "->", "<->", "xor", *"UUWRM"]


def random_formula(rng, n_operators, names="abc"):
    """A name, or a tuple of an operator and its operands."""
    if n_operators == 0:
        return rng.choice(names)
    operator = rng.choice(UNARY + BINARY)
    if operator in UNARY:
        return operator, random_formula(rng, n_operators - 1, names)
    left = rng.randrange(n_operators)
    return operator, *(random_formula(rng, n, names) for n in (left, n_operators - 1 - left))


def spell(formula):
    if isinstance(formula, str):
        return formula
    operator, *parts = formula
    texts = [spell(part) for part in parts]
    return f"({' '.join([*texts[:-1], operator, texts[-1]])})"


def holds(formula, prefix, cycle=()):
    """Whether a trace of sets satisfies a formula: the prefix, then any cycle for ever."""
    steps = [*prefix, *cycle]
    places = range(len(steps))
    # The places from each one onwards, in order, until they have all been seen.
    later = [[*places[i:], *(places[len(prefix) : i] if cycle else ())] for i in places]
    following = [*places[1:], len(prefix) if cycle else None]

    def until(a, b):
        return [next((b[j] for j in later[i] if b[j] or not a[j]), False) for i in places]

    def always(a):
        return [all(a[j] for j in later[i]) for i in places]

    def each(rule, *operands):
        return list(map(rule, *operands))

    def strong_release(a, b):
        return until(b, each(min, a, b))

    rules = {
        "!": lambda a: [not value for value in a],
        "X": lambda a: [j is not None and a[j] for j in following],
        "WX": lambda a: [j is None or a[j] for j in following],
        "F": lambda a: [any(a[j] for j in later[i]) for i in places],
        "G": always,
        "&": lambda a, b: each(min, a, b),
        "|": lambda a, b: each(max, a, b),
        "->": lambda a, b: each(lambda x, y: y or not x, a, b),
        "<->": lambda a, b: each(lambda x, y: x == y, a, b),
        "xor": lambda a, b: each(lambda x, y: x != y, a, b),
        "U": until,
        "W": lambda a, b: each(max, until(a, b), always(a)),
        "M": strong_release,
        "R": lambda a, b: each(max, strong_release(a, b), always(b)),
    }

    def truth(part):
        if isinstance(part, str):
            return [part in step for step in steps]
        return rules[part[0]](*map(truth, part[1:]))

    return truth(formula)[0]
