import random
import re
from pathlib import Path

import pytest

from radzoo import Task
from radzoo.tasks.hoa import parse_hoa

# Spot 2.16 wrote these files, with `ltl2tgba -BD`, `ltlf2dfa`, `ltl2tgba -D`, `-BDC -Hi` and
# `-BD -H1.1bklv`. Each holds several automata, named by their formulas.
FROM_SPOT = {
    f"{path.stem}-{index}": text
    for path in sorted((Path(__file__).parent / "spot").glob("*.hoa"))
    for index, text in enumerate(re.findall(r"HOA:.*?--END--\n", path.read_text(), re.DOTALL))
}
ALPHABET = list("fedcba")


def hoa(body, header="", acceptance="1 Inf(0)"):
    return (
        f'HOA: v1\nStart: 0\nAP: 2 "a" "b"\nAcceptance: {acceptance}\n{header}\n'
        f"--BODY--\n{body}\n--END--\n"
    )


@pytest.mark.parametrize("name", FROM_SPOT)
def test_spots_automata_are_their_formulas(name):
    text = FROM_SPOT[name]
    # The files were made from `X[!]`, which `ltl2tgba` may print as `X`.
    formula = re.search(r'name: "(.*?)"', text)[1]
    assert parse_hoa(text, ALPHABET) == Task.from_formula(formula, ALPHABET)
    assert parse_hoa(text) == Task.from_formula(formula)


def test_files_as_people_save_them(tmp_path):
    text = FROM_SPOT["states-0"]
    path = tmp_path / "my task.hoa"
    saved = "\ufeff/* a note */\n" + text.replace("\n", " \r\n\r\n").replace('"a"', '"clé"')
    path.write_bytes(saved.encode())
    assert Task.read(path) == Task.from_formula("!b U (clé & F c)")


def test_an_automaton_is_held_to_the_formula_in_its_name():
    # Over infinite traces `G a` is not yet decided after a first `a`; over finite ones it is.
    body = "State: 0 [0] 0 [!0&1] 1 State: 1 {0} [t] 1"
    header = 'name: "{}"\nproperties: deterministic'
    with pytest.raises(ValueError, match=r"disagree about the steps \['a'\]"):
        parse_hoa(hoa(body, header.format("(a U b) | (a & Ga)")))
    for name in ("a U b", "a", "Reach b", "F a"):
        assert parse_hoa(hoa(body, header.format(name))) == Task.from_formula("a U b")


def test_a_plain_dfa_needs_no_edges_after_its_final_state():
    body = "State: 0 [!(0 | 1)] 0 [0] 1 State: 1 {0}"
    assert parse_hoa(hoa(body)) == Task.from_formula("!b U a")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (hoa("State: 0 [t] 0 [0] 1 State: 1 {0} [t] 1"), "line 7: .* non-deterministic.* 'a'"),
        (hoa("State: 0 [0] 0", "Start: 1"), "non-deterministic"),
        (hoa("State: 0 [0] 0&1"), "alternating"),
        (hoa("State: 0 [0] 0 {0} [!0] 0"), "no finite reading"),
        (hoa("State: 0 [0] 1 [!0] 0 State: 1 {0} [0] 1 [!0] 0"), "no finite reading"),
        (hoa("State: 0 [0] 0 [!0] 0 {0}", acceptance="1 Fin(0)"), "no finite reading"),
        (hoa("State: 0 {0} [!1] 0"), "no goal"),
        (hoa("State: 0 [!1] 0", acceptance="0 t"), "no goal"),
        (hoa("State: 0 {0} [0&1] 1 State: 1 {0} [t] 1"), "no trace"),
        (hoa("State: 0 [2] 0"), "no proposition or alias 2"),
        (hoa("State: 0 [0 &] 0"), "malformed"),
        (hoa("State: 0 [0] 0 {3}"), "no mark 3"),
        (hoa("State: 0 [0] 5", "States: 2"), "no state 5"),
        (hoa("State: 0 State: 0"), "twice"),
        (hoa("State: 0 0 0"), r"must number 2\^2"),
        (hoa("", "States: 999999999"), "too large"),
        (hoa("", "Colour: 3"), "unknown"),
        (hoa("State: 0 ?"), "line 7, column 10"),
        (hoa("") * 2, "several automata"),
        (hoa("")[:-8], "stops before"),
        (hoa("").replace("v1", "v2"), "HOA: v1"),
        (hoa("").replace('"b"', '"z"'), "unknown symbol 'z'"),
        ("", "empty"),
        (" " * 5_000_001, "too long"),
        (hoa("State: 0 " + "0 " * 1_000_000), "1,000,000 words"),
        (hoa(f"State: 0 [{'!' * 100_000}0] 0"), "label is too long"),
    ],
    ids=lambda value: value[-25:],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        parse_hoa(text, ALPHABET)


def test_only_value_errors_come_out():
    rng, read = random.Random(0), 0
    samples = [re.findall(r'"[^"]*"|[\w:@-]+|\S', text) for text in FROM_SPOT.values()]
    extras = ["Fin", "(", ")", "9" * 30, "/*", '"', "Alias:", "@9", "f", "\0", "AP:", "States:"]
    for _ in range(1500):
        tokens = rng.choice(samples).copy()
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(tokens))
            tokens[at : at + rng.randrange(3)] = rng.choices(tokens + extras, k=rng.randrange(2))
        try:
            read += not parse_hoa(" ".join(tokens)).trivial
        except ValueError as error:
            assert str(error)
    assert 100 < read < 1400
