import random
import re
from itertools import product
from pathlib import Path

import pytest

from radzoo import Task
from radzoo.tasks.formats.hoa import parse_hoa, to_hoa


def automata(stem):
    text = (Path(__file__).parent / "spot" / f"{stem}.hoa").read_text()
    return re.findall(r"HOA:.*?--END--\n", text, re.DOTALL)


def formula_of(text):
    return re.search(r'name: "(.*?)"', text)[1]


def without(header, text):
    return re.sub(rf"(?m)^{header}:.*\n", "", text)


def read(text, alphabet=None, **options):
    return Task(parse_hoa(text, alphabet, **options))


def hoa(body, header="", acceptance="1 Inf(0)"):
    return (
        f'HOA: v1\nStart: 0\nAP: 2 "a" "b"\nAcceptance: {acceptance}\n{header}\n'
        f"--BODY--\n{body}\n--END--\n"
    )


# Spot 2.16 wrote these files, with `ltl2tgba -BD`, `ltlf2dfa`, `ltl2tgba -D`, `-BDC -Hi` and
# `-BD -H1.1bklv`. Each holds several automata, named by their formulas.
STEMS = ["states", "transitions", "generalised", "implicit-labels", "aliases-one-line"]
FINITE = [text for stem in STEMS for text in automata(stem)]
# These came from `ltl2tgba -D`, with Büchi, co-Büchi, parity and generic acceptance.
ENDLESS = automata("endless")
# `ltlfilt --from-ltlf | ltl2tgba -BD | autfilt --to-finite`, which leaves no name.
TO_FINITE = dict(
    zip(
        ["F (d W e)", "F a & G !b", "a & X b", "F c & G (a -> F b)", "F (a & G b)"],
        automata("to-finite"),
        strict=True,
    )
)
# `ltl2tgba` gives these names to other finite tasks too: `F (a & !X b)` becomes `F(a & X!b)`.
TWO_READINGS = {"a & Xb", "F(a & X!b)", "Fa & G(!a | Xb)"}
NAMES = list("fedcba")
OWLS_GOAL = "State: 0 [!0] 0 [0] 1 State: 1 [t] 1 {0}"


@pytest.fixture
def other_tools(paper_data):
    if not (paper_data.parent / "hoa").is_dir():
        pytest.skip("other tools' automata are absent from beside the paper's task sets")
    return paper_data.parent


@pytest.mark.parametrize("text", FINITE, ids=formula_of)
def test_spots_automata_are_their_formulas(text):
    formula = formula_of(text)
    endless = False if formula in TWO_READINGS else None
    for names in ({}, {"alphabet": NAMES}, {"propositions": NAMES}):
        assert read(text, endless=endless, **names) == Task.from_formula(formula, **names)
    if formula in TWO_READINGS:
        with pytest.raises(ValueError, match="endless=False or endless=True"):
            read(text)


@pytest.mark.parametrize("text", ENDLESS, ids=range(len(ENDLESS)))
def test_any_acceptance_gives_an_endless_task(text):
    expected = Task.from_formula(formula_of(text), propositions=NAMES)
    task = read(text, propositions=NAMES)
    assert task.endless
    assert task.counterexample(expected) is None
    assert read(without("name", text), propositions=NAMES, endless=True) == task
    assert read(text).exclusive == Task.from_formula(formula_of(text)).exclusive


@pytest.mark.parametrize("text", FINITE + ENDLESS, ids=range(len(FINITE + ENDLESS)))
def test_with_no_name_a_file_is_the_same_task_or_is_refused(text):
    try:
        task = read(re.sub(r'name: ".*?"', "", text), propositions=NAMES)
    except ValueError as error:
        assert "endless=" in str(error)
    else:
        assert task == read(text, propositions=NAMES, endless=text in ENDLESS)


def test_properties_change_no_meaning():
    def outcome(text):
        try:
            return read(text)
        except ValueError as error:
            return str(error)

    samples = [*automata("states"), *automata("transitions"), *TO_FINITE.values(), hoa(OWLS_GOAL)]
    for text in samples:
        bare = without("properties", text)
        claimed = bare.replace("--BODY--", "properties: weak terminal stutter-invariant\n--BODY--")
        assert outcome(text) == outcome(bare) == outcome(claimed)


@pytest.mark.parametrize("header", ["", 'tool: "owl ltl2ldba" "21.0"\nname: "Automaton for F(a)"'])
@pytest.mark.parametrize("endless", [None, False])
def test_a_mark_on_the_goals_loop_asks_for_no_further_step(header, endless):
    assert read(hoa(OWLS_GOAL, header), endless=endless) == Task.from_formula("F a", ["a", "b"])


def test_the_name_can_ask_for_that_further_step():
    task = read(hoa(OWLS_GOAL, 'name: "F(a & X[!]1)"'))
    assert (task.accepts(["a"]), task.accepts(["a", None])) == (False, True)


@pytest.mark.parametrize("formula", TO_FINITE)
def test_a_dfa_is_its_finite_task_or_is_refused(formula):
    expected = Task.from_formula(formula, propositions=NAMES, endless=False)
    text = TO_FINITE[formula]
    assert read(text, propositions=NAMES, endless=False) == expected
    declared = text.replace("--BODY--", "radzoo-task: finite\n--BODY--")
    assert read(declared, propositions=NAMES) == expected
    if formula in ("F (d W e)", "F (a & G b)"):
        with pytest.raises(ValueError, match="endless=False or endless=True"):
            read(text, propositions=NAMES)
    else:
        assert read(text, propositions=NAMES) == expected


def test_a_clause_that_begins_at_the_goal_is_never_dropped():
    body = "State: 0 [!0] 0 [0&!1] 1 State: 1 {0} [!1] 1"
    with pytest.raises(ValueError, match="endless=False or endless=True"):
        read(hoa(body))
    for header in ('tool: "owl"', 'name: "!a U (a & G!b)"', "radzoo-task: endless"):
        assert read(hoa(body, header)).advance("a").advance("b").failed


def test_a_dfa_named_after_an_endless_formula_is_not_another_endless_task():
    text = hoa("State: 0 [!0] 0 [0] 0 {0}", 'name: "FGa"')  # what ltlf2dfa writes
    with pytest.raises(ValueError, match="endless=False"):
        read(text)
    assert read(text, endless=False) == Task.from_formula("F a", ["a", "b"])
    with pytest.raises(ValueError, match="endless=False"):
        read(hoa("State: 0 [0&!1] 0 [!0|1] 0 {0}", 'name: "FG(a -> b)"'), ["a", "b"])


def test_the_files_that_were_misread(other_tools):
    assert Task.read(other_tools / "hoa/owl-f-goal.hoa") == Task.from_formula("F goal")
    dfa = other_tools / "hoa/to-finite-f-c-weak-until-b.hoa"
    buchi = other_tools / "hoa/ltl2tgba-xa-implies-xb.hoa"
    for path in (dfa, buchi):
        with pytest.raises(ValueError, match="endless=False or endless=True"):
            Task.read(path)
    assert Task.read(dfa, endless=False) == Task.from_formula("F (b | c)")
    meant = Task.from_formula("X a -> X b", propositions=["a", "b"], endless=True)
    assert Task.read(buchi, propositions=["a", "b"], endless=True).counterexample(meant) is None


def test_rabinizers_accepting_transitions_are_kept(other_tools):
    refused = 0
    for path in sorted(other_tools.glob("benchmarks/rabinizer/*/*.hoa")):
        text = path.read_text()
        if re.search(r"(?m)^\d+$", text):
            with pytest.raises(ValueError, match="jump"):
                Task.read(path)
            refused += 1
            continue
        names = re.findall(r'"(\w+)"', re.search("AP:.*", text)[0])
        task = Task.read(path, propositions=names)
        assert task.endless
        assert Task.read(path).endless
        edges = {
            int(part.split()[0]): re.findall(r"\[(.*)\] (\d+)( \{0\})?", part)
            for part in text.split("State:")[1:]
        }
        pairs = [(0, 0)]
        for theirs, ours in pairs:
            for values in product([False, True], repeat=len(names)):
                holding = {index for index, value in enumerate(values) if value}
                target, priority = task.machine.step(ours, holding)
                taken = [edge for edge in edges[theirs] if satisfies(holding, edge[0])]
                assert bool(taken) == (task.outcomes[target] == 0), path
                for _, after, mark in taken:
                    assert bool(mark) == (priority % 2 == 0), path
                    if (int(after), target) not in pairs:
                        pairs.append((int(after), target))
    assert refused == 26


def satisfies(holding, label):
    """Evaluates a label by rewriting its text, apart from the code under test."""
    text = re.sub(r"\d+", lambda n: "t" if int(n[0]) in holding else "f", label).replace(" ", "")
    while len(text) > 1:
        rules = {"!t": "f", "!f": "t", "(t)": "t", "(f)": "f"}
        rules |= {"t&t": "t", "t&f": "f", "f&t": "f", "f&f": "f"}
        old = next((old for old in rules if old in text), None)
        if old:
            text = text.replace(old, rules[old])
        else:
            either = r"(?<![&!])[tf](\|[tf])+(?!&)"
            text = re.sub(either, lambda part: "t" if "t" in part[0] else "f", text)
    return text == "t"


@pytest.mark.parametrize(
    ("acceptance", "formula"),
    [
        ("1 Inf(!0)", "G F !a"),
        ("1 Fin(!0)", "F G a"),
        ("2 Fin(0) & Inf(1)", "F G !a & G F b"),
        ("2 Fin(0) | Inf(1)", "G F a -> G F b"),
        ("3 Inf(1) & (t | Fin(2))", "G F b"),
    ],
)
def test_acceptance_conditions(acceptance, formula):
    body = "State: 0 [0&1] 0 {0 1} [0&!1] 0 {0} [!0&1] 0 {1} [!0&!1] 0"
    if acceptance.startswith("1"):
        body = "State: 0 [0] 0 {0} [!0] 0"
    task = read(hoa(body, acceptance=acceptance), propositions=["a", "b"])
    assert task.counterexample(Task.from_formula(formula, propositions=["a", "b"])) is None


@pytest.mark.parametrize(
    ("body", "exclusive"),
    [
        ("State: 0 [0&1] 1 [!0|!1] 0 State: 1 {0} [t] 1", False),
        ("State: 0 [!0|!1] 0 {0}", False),
        ("State: 0 [!0|1] 0 {0}", False),
        ("State: 0 [0&1] 0 {0} [!0|!1] 0", False),
        ("State: 0 [0] 1 [1] 2 [!0&!1] 0 State: 1 {0}", True),
        ("State: 0 [!0] 0 [0&!1] 1 [0&1] 2 State: 1 [!1] 1 [1] 2 State: 2 {0} [t] 2", True),
    ],
)
def test_names_are_propositions_where_two_on_a_step_matter(body, exclusive):
    assert read(hoa(body)).exclusive == exclusive


def test_cost_follows_the_guards_and_not_the_number_of_propositions():
    names = [f"p{index}" for index in range(60)]
    every = "&".join(map(str, range(60)))
    quoted = " ".join(f'"{name}"' for name in names)
    text = hoa(f"State: 0 [{every}] 1 [!({every})] 0 State: 1 {{0}} [t] 1")
    task = read(text.replace('2 "a" "b"', f"60 {quoted}"))
    assert (task.accepts([set(names[1:])]), task.accepts([set(names)])) == (False, True)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff/* a note */\n" + text.replace("\n", " \r\n\r\n"),
        lambda text: text.replace("State: 1", '/* a /* nested "*/ ] --END-- */ State: 1'),
        lambda text: text.replace("[!0]", "[! /* ] /* ( */ */ 0]"),
        lambda text: text.replace("\n--BODY--", '\nmy-: odd- x--y- "/* no comment"\n--BODY--'),
        lambda text: text.replace("\n--BODY--", "\nproperties: weak--BODY--"),
        lambda text: text.replace("[0]", "[@a-]").replace("\n--BODY", "\nAlias: @a- 0\n--BODY"),
        lambda text: "HOA: v1 States: 9 --ABORT--\n" + text + "/* the end */",
        lambda text: text.replace("\n", " "),
    ],
)
def test_valid_hoa_however_it_is_written(tmp_path, change):
    text = hoa("State: 0 [!0] 0 [0] 1 State: 1 {0} [t] 1").replace('"a"', '"clé"')
    (path := tmp_path / "my task.hoa").write_bytes(change(text).encode())
    assert Task.read(path) == Task.from_formula("F clé", ["b", "clé"])


def test_a_name_that_is_not_the_automatons_formula_says_nothing():
    body = "State: 0 [0&!1] 0 [1] 1 State: 1 {0} [t] 1"
    for name in ("a U b", "a", "Reach b", "F a", "G F (a & b)"):
        assert read(hoa(body, f'name: "{name}"')) == Task.from_formula("a U b")


def test_a_plain_dfa_needs_no_edges_after_its_final_state():
    for body in ("[0] 1 State: 1 {0}", "[0] 1 {0}"):
        assert read(hoa(f"State: 0 [!(0 | 1)] 0 {body}")) == Task.from_formula("!b U a")


@pytest.mark.parametrize("text", FINITE[:12] + ENDLESS, ids=range(12 + len(ENDLESS)))
def test_written_files_read_back(text):
    for names in ({"alphabet": [*NAMES, 'a "b" \\']}, {"propositions": NAMES}):
        try:
            task = read(text, endless=text in ENDLESS, **names)
        except ValueError as error:
            assert "at most one symbol" in str(error)
            continue
        for remainder in task.remainders():
            assert read(to_hoa(remainder.machine)) == remainder


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (hoa("State: 0 [t] 0 [0] 1 State: 1 {0} [t] 1"), "non-deterministic: line 7.* 'a'"),
        (hoa("State: 0 [0] 0", "Start: 1"), "non-deterministic"),
        (hoa("State: 0 [0] 0&1"), "alternating"),
        (hoa("State: 0 {0} [0&1] 1 State: 1 {0} [t] 1"), "no trace"),
        (hoa("State: 0 [t] 0 1 State: 1 [0] 1 {0}"), "line 7: the bare number 1 is a jump"),
        (hoa("State: 0 [0] 1 [!0] 0 State: 1 {0} [0] 1 [!0] 0"), "endless=True"),
        (hoa("State: [0] 0 [1] 0"), "has a label"),
        (hoa("", acceptance="1 !Inf(0)"), "acceptance condition joins"),
        (hoa("", acceptance="1 Inf(1)"), "no mark 1"),
        (hoa("", "Alias: @x @y"), "no proposition or alias @y"),
        (hoa("", "radzoo-task: finite endless"), "takes finite or endless"),
        (hoa("/* /* */"), "line 7: this comment is never closed"),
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
        (hoa(f"State: 0 [{'!' * 1_000_000}0] 0"), "guard is too long"),
        (hoa("State: 0 " + "0 " * 1_000_000), "1,000,000 words"),
    ],
    ids=lambda value: value[-25:],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        read(text, NAMES)


def test_a_finite_reading_cannot_be_forced_where_there_is_none():
    with pytest.raises(ValueError, match=r"no finite reading.*no goal"):
        read(hoa("State: 0 {0} [!1] 0"), endless=False)
    with pytest.raises(ValueError, match=r"no finite reading.*not Büchi's"):
        read(hoa("State: 0 [0] 0 [!0] 0 {0}", acceptance="1 Fin(0)"), endless=False)


def test_only_value_errors_come_out():
    rng = random.Random(0)
    accepted = 0
    samples = [re.findall(r'"[^"]*"|[\w:@.-]+|\S', text) for text in FINITE + ENDLESS]
    extras = ["Fin", "(", ")", "9" * 30, "/*", '"', "Alias:", "@9", "f", "\0", "AP:", "States:"]
    extras += ["*/", "--ABORT--", "radzoo-task:", "finite", "endless", "tool:", '"owl"', "!"]
    for _ in range(800):
        tokens = rng.choice(samples).copy()
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(tokens))
            tokens[at : at + rng.randrange(3)] = rng.choices(tokens + extras, k=rng.randrange(2))
        try:
            accepted += not read(" ".join(tokens)).trivial
        except ValueError as error:
            assert str(error)
    assert 50 < accepted < 700
