"""Compares compiled formulas with Spot's automata, on formulas from Spot's own generator.

Usage: python benchmarks/spot_agreement.py [--formulas 1000] [--seed 0]

Spot's programs must be on the PATH (`micromamba install -c conda-forge spot`). Agreement is exact
equality of languages, steps with no symbol included. Spot's automaton is read twice: by this
script alone, which checks the compiler, and by `parse_hoa`, which checks that.
"""

import argparse
import re
import subprocess
import sys
import time
from collections import Counter

from radzoo import Task
from radzoo.tasks.hoa import parse_hoa

ALPHABET = list("abcde")  # formulas use the first four
REASONS = ("endless", "no goal", "no trace", "too large", "no finite reading", "non-deterministic")


def spot(*command: str, stdin: str = "") -> str:
    """The output of one of Spot's programs."""
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def automata(program: list[str], formulas: list[str]) -> list[str]:
    """One HOA text for each formula."""
    output = spot(*program, "-F-", stdin="\n".join(formulas))
    return [text + "--END--" for text in output.split("--END--\n")[:-1]]


def reference(hoa: str) -> Task:
    """The task of an automaton from `ltlf2dfa`, read without radzoo's parser."""
    names = re.findall(r'"(\w+)"', re.search(r"^AP:.*", hoa, re.MULTILINE)[0])
    states = hoa.split("State: ")[1:]
    accept, reject = len(states), len(states) + 1

    def target(state: str, symbol: str | None) -> int:
        true = {"t"} | {f"{'!' * (name != symbol)}{i}" for i, name in enumerate(names)}
        for label, successor, mark in re.findall(r"\[(.*)\] (\d+)( \{0\})?", state):
            if any(set(term.split("&")) <= true for term in label.split(" | ")):
                return accept if mark else int(successor)
        return reject

    rows = [[target(state, symbol) for symbol in (*ALPHABET, None)] for state in states]
    rows += [[sink] * (len(ALPHABET) + 1) for sink in (accept, reject)]
    start = int(re.search(r"Start: (\d+)", hoa)[1])
    return Task.from_table(
        [row[:-1] for row in rows], [accept], start, ALPHABET, [row[-1] for row in rows]
    )


def attempt(read, text: str) -> Task | str:
    """The task, or the reason for refusing it."""
    try:
        return read(text, ALPHABET)
    except ValueError as error:
        return next(reason for reason in REASONS if reason in str(error))


def main() -> None:
    """Prints the tallies, and exits with 1 if any compiled formula disagrees."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--formulas", type=int, default=1000, help="how many must compile")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    drawn = spot(
        *("randltl", *ALPHABET[:4], f"-n{10 * args.formulas}", f"--seed={args.seed}"),
        *("--tree-size=8..30", "--simplify=0", "--ltl-priorities=strongX=1,true=0,false=0,F=3,U=3"),
    ).splitlines()

    tally: Counter[str] = Counter()
    cases: dict[str, Task | str] = {}
    began = time.process_time()
    for formula in drawn:
        # Spot's X is the weak next, and its 1 and 0 are constants.
        ours = re.sub(r"X(?!\[)", " WX ", formula).replace("1", " true").replace("0", " false")
        cases[formula] = task = attempt(Task.from_formula, ours)
        tally["compiled" if isinstance(task, Task) else f"refused: {task}"] += 1
        if tally["compiled"] == args.formulas:
            break
    seconds = time.process_time() - began

    for (formula, task), hoa in zip(cases.items(), automata(["ltlf2dfa"], [*cases]), strict=True):
        expected, read = reference(hoa), attempt(parse_hoa, hoa)
        if isinstance(task, Task) or task == "no trace":
            agrees = task == expected if isinstance(task, Task) else expected.failed
            tally["formula agrees" if agrees else "FORMULA DISAGREES"] += 1
            if not agrees:
                print("disagreement:", formula)
        if isinstance(read, Task):
            tally["parse_hoa agrees" if read == expected else "PARSE_HOA DISAGREES"] += 1
        elif isinstance(task, Task):
            tally[f"parse_hoa refuses a compiled formula's automaton: {read}"] += 1

    print(spot("ltlf2dfa", "--version").splitlines()[0])
    sizes = [task.n_states for task in cases.values() if isinstance(task, Task)]
    print(f"{len(cases)} formulas in {seconds:.2f} s; the largest task has {max(sizes)} states")
    for outcome, count in sorted(tally.items()):
        print(f"{count:6}  {outcome}")
    sys.exit(any("DISAGREES" in outcome for outcome in tally))


if __name__ == "__main__":
    main()
