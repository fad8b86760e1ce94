"""Compares compiled formulas with Spot's automata, on formulas from Spot's own generator.

Usage: python benchmarks/spot_agreement.py [--formulas 2000] [--operators 12] [--seed 0]

Spot's programs must be on the PATH (`micromamba install -c conda-forge spot`). Each formula is read
four ways: endless and finite, over propositions and over an alphabet. Agreement is equality of
whole languages with the deterministic automaton of `ltl2tgba` or `ltlf2dfa`, which this script
decides without radzoo's own comparison. A refusal as valid or unsatisfiable must be borne out too.
"""

import argparse
import itertools
import re
import subprocess
import sys
import time
from collections import Counter
from functools import cache

import networkx as nx

from radzoo import Task

Step = frozenset[str]

NAMES = list("abcd")
SETS = [
    frozenset(names) for n in range(len(NAMES) + 1) for names in itertools.combinations(NAMES, n)
]
REASONS = {
    "every trace": "valid",
    "no trace satisfies": "unsatisfiable",
    "too large": "too large",
}
OPERATOR = re.compile(r"X\[!\]|<->|->|xor|[!&|XFGUWRM]")
EDGE = re.compile(r"\[(.*)\] (\d+)(?: \{(\d+)\})?")


def spot(*command: str, stdin: str = "") -> str:
    """The output of one of Spot's programs."""
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def draw(count: int, operators: int, seed: int) -> list[str]:
    """Distinct formulas, unsimplified, with at most so many operators."""
    drawn = spot(
        *("randltl", *NAMES, f"-n{4 * count}", f"--seed={seed}", "--simplify=0"),
        f"--tree-size={operators // 2}..{2 * operators}",
        "--ltl-priorities=strongX=1,true=0,false=0,F=2,G=2,U=2",
    ).splitlines()
    fitting = [text for text in drawn if 0 < len(OPERATOR.findall(text)) <= operators]
    return fitting[:count]


def attempt(formula: str, seconds: list[float], **options) -> Task | str:
    """The task, or the reason for refusing it. The time taken is added to `seconds`."""
    # Spot's X is the weak next, and its 1 and 0 are constants.
    ours = re.sub(r"X(?!\[)", " WX ", formula).replace("1", " true").replace("0", " false")
    began = time.process_time()
    try:
        return Task.from_formula(ours, **options)
    except ValueError as error:
        return next(reason for words, reason in REASONS.items() if words in str(error))
    finally:
        seconds.append(time.process_time() - began)


@cache
def steps(exclusive: bool) -> list[Step]:
    """Every step that there can be."""
    return [step for step in SETS if len(step) <= 1 or not exclusive]


@cache
def allowed(label: str, names: tuple[str, ...]) -> list[Step]:
    """The steps that satisfy a label, which Spot writes as a disjunction of conjunctions."""
    terms = [set(term.split("&")) for term in label.split(" | ")]

    def literals(step: Step) -> set[str]:
        return {"t"} | {str(i) if name in step else f"!{i}" for i, name in enumerate(names)}

    return [step for step in SETS if any(term <= literals(step) for term in terms)]


class Reference:
    """One of Spot's deterministic automata, read without radzoo's parser.

    Attributes:
        edges: The next state and the mark, if any, by state and step.
    """

    def __init__(self, hoa: str) -> None:
        self.start = int(re.search(r"Start: (\d+)", hoa)[1])
        self.n_marks = int(re.search(r"Acceptance: (\d+)", hoa)[1])
        names = tuple(re.findall(r'"(\w+)"', re.search(r"^AP:.*", hoa, re.MULTILINE)[0]))
        self.edges = {
            (state, step): (int(target), int(mark) if mark else None)
            for state, body in enumerate(hoa.split("State: ")[1:])
            for label, target, mark in EDGE.findall(body)
            for step in allowed(label, names)
        }


def run_together(task: Task | str, reference: Reference, exclusive: bool, endless: bool) -> list:
    """The edges of the product, each as its source, target, our output and Spot's mark.

    Our output is a priority, or for a finite task whether it is achieved. A refused formula acts
    as a task that accepts everything or nothing, as its refusal claims.
    """

    @cache
    def follow(state: int, step: Step) -> tuple[int, int | bool]:
        if isinstance(task, str):
            return 0, (0 if task == "valid" else 1) if endless else False
        target, priority = task.machine.step(state, {NAMES.index(name) for name in step})
        return target, priority if endless else task.outcomes[target] > 0

    pairs = [(0, reference.start)]
    seen = set(pairs)
    edges = set()
    for pair in pairs:
        for step in steps(exclusive):
            ours, output = follow(pair[0], step)
            theirs, mark = reference.edges.get((pair[1], step), (None, None))
            if endless and mark is None:
                mark = reference.n_marks  # which is what no mark means under "min even"
            edges.add((pair, (ours, theirs), output, mark))
            # A finite task ends on the first marked edge.
            if (ours, theirs) not in seen and (endless or mark is None):
                seen.add((ours, theirs))
                pairs.append((ours, theirs))
    return list(edges)


def same_cycles(edges: list) -> bool:
    """Whether the two least priorities of every cycle are both even or both odd."""
    for ours, theirs in itertools.product({e[2] for e in edges}, {e[3] for e in edges}):
        if ours % 2 != theirs % 2:
            kept = [edge for edge in edges if edge[2] >= ours and edge[3] >= theirs]
            found = nx.strongly_connected_components(
                nx.from_edgelist([e[:2] for e in kept], nx.DiGraph)
            )
            component = {state: number for number, states in enumerate(found) for state in states}
            inside = [edge for edge in kept if component[edge[0]] == component[edge[1]]]
            with_ours = {component[edge[0]] for edge in inside if edge[2] == ours}
            if any(component[edge[0]] in with_ours for edge in inside if edge[3] == theirs):
                return False
    return True


def agreement(cases: dict[str, Task | str], exclusive: bool, endless: bool) -> dict[str, bool]:
    """Whether Spot bears out each task, and each refusal as valid or unsatisfiable."""
    claims = ("valid", "unsatisfiable")
    judged = {f: task for f, task in cases.items() if isinstance(task, Task) or task in claims}
    program = ("ltl2tgba", "-D", "-C", "--parity=min even", "-Ht") if endless else ("ltlf2dfa",)
    automata = spot(*program, "-F-", stdin="\n".join(judged)).split("--END--\n")[:-1]
    agrees = {}
    for (formula, task), hoa in zip(judged.items(), automata, strict=True):
        edges = run_together(task, Reference(hoa), exclusive, endless)
        if endless:
            agrees[formula] = same_cycles(edges)
        else:
            agrees[formula] = all(achieved == (mark is not None) for *_, achieved, mark in edges)
    return agrees


def report(formulas: list[str], endless: bool, option: str) -> int:
    """Prints the tally of one reading, and gives the number of disagreements."""
    seconds: list[float] = []
    cases = {f: attempt(f, seconds, endless=endless, **{option: NAMES}) for f in formulas}
    agrees = agreement(cases, option == "alphabet", endless)
    sizes = sorted(task.n_states for task in cases.values() if isinstance(task, Task))
    print(
        f"{'Endless' if endless else 'Finite'}, {option}=: "
        f"{1000 * sum(seconds) / len(seconds):.1f} ms a formula, at most {max(seconds):.2f} s; "
        f"the median task has {sizes[len(sizes) // 2]} states, and the largest {sizes[-1]}"
    )
    tally: Counter[str] = Counter()
    for formula, task in cases.items():
        outcome = "compiled" if isinstance(task, Task) else f"refused: {task}"
        verdict = {True: "agrees", False: "DISAGREES", None: "not compared"}[agrees.get(formula)]
        tally[f"{outcome}; {verdict}"] += 1
        if verdict == "DISAGREES":
            print("disagreement:", formula)
    for outcome, count in sorted(tally.items()):
        print(f"{count:6}  {outcome}", flush=True)
    return list(agrees.values()).count(False)


def main() -> None:
    """Prints the tallies, and exits with 1 if anything disagrees."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--formulas", type=int, default=2000)
    parser.add_argument("--operators", type=int, default=12, help="the most in one formula")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    formulas = draw(args.formulas, args.operators, args.seed)
    mean = sum(len(OPERATOR.findall(formula)) for formula in formulas) / len(formulas)
    print(spot("ltl2tgba", "--version").splitlines()[0])
    print(f"{len(formulas)} formulas, with {mean:.1f} operators on average")
    for warm_up in ("F a", "G F a"):
        Task.from_formula(warm_up)
    readings = itertools.product((True, False), ("propositions", "alphabet"))
    sys.exit(1 if sum(report(formulas, *reading) for reading in readings) else 0)


if __name__ == "__main__":
    main()
