import contextlib
import random

import pytest
from oracle_notation import write_machine

from radzoo.language.chat import make_chat
from radzoo.language.synthesis import ChatLearner, ChatOracle, Describer, Loop, Reader, prompts
from radzoo.language.synthesis.notation import read_machine
from radzoo.language.synthesis.outline import trace, write_outline
from radzoo.language.synthesis.replies import instruction_of, objection_to
from radzoo.tasks import RADSampler, Task, english

MACHINE = '{"start": "s0", "moves": {"s0": {"2": "done", "5": "failed"}}}'
TASK = read_machine(MACHINE, tuple("0123456789"))
WRONG, RIGHT = "Go to token 2.", "Go to token 2 while avoiding token 5."


def test_a_wrong_instruction_is_repaired_because_of_its_counterexample(server):
    hint = "token 5 (stage 1, hazard), then token 2 does not complete the task"
    server.answer = lambda body: RIGHT if hint in body["messages"][-1]["content"] else WRONG
    row = Loop(ChatLearner(make_chat("m", server.url)), Reader()).run(TASK).row
    assert row.instruction == RIGHT
    assert row.extras["generated"]["rounds"] == 2
    assert row.extras["generated"]["history"] == [
        {"instruction": WRONG, "counterexample": ["5", "2"], "achieves": False}
    ]


def test_repairs_and_fresh_starts_take_turns_until_the_cap_and_give_no_row(server):
    replies = [WRONG, "Go to token 3 while avoiding token 5.", "Go to state s1.", WRONG]
    server.answer = lambda body: replies[len(server.requests) - 1]
    outcome = Loop(ChatLearner(make_chat("m", server.url)), Reader(), rounds=4).run(TASK)
    assert outcome.row is None
    assert [attempt.achieves for attempt in outcome.failures] == [False, True, None, False]
    first, repair, afresh, last = (body["messages"] for body in server.requests)
    assert afresh == first == repair[:-2] == last[:-2]
    assert server.requests[0]["seed"] != server.requests[2]["seed"]
    assert [repair[-2]["content"], last[-2]["content"]] == [replies[0], replies[2]]
    assert "speaks of the machine" in last[-1]["content"]
    missed = prompts.learner_messages(TASK, outcome.failures[1:2])[-1]["content"]
    assert "token 2 (stage 1, goal) completes the task" in missed


def test_a_non_instruction_is_sent_back_even_if_the_oracle_would_pass_it(server):
    server.answer = lambda body: "Ve al token 2 evitando el token 5."
    oracle = Reader(lambda text, alphabet: TASK, "lenient")
    assert Loop(ChatLearner(make_chat("m", server.url)), oracle, rounds=2).run(TASK).row is None


def test_the_chat_oracle_sees_only_the_instruction_and_may_fix_its_format(server):
    script = ["Sure!", f"<think>{{hm}}</think>Here:\n```json\n{MACHINE}\n```"]
    server.answer = lambda body: script.pop(0)
    row = Loop(Describer(), ChatOracle(make_chat("m", server.url))).run(TASK).row
    assert row.extras["generated"]["rounds"] == 1
    said = [message["content"] for message in server.requests[-1]["messages"]]
    assert said[-3].endswith(TASK.describe())
    assert "no JSON" in said[-1]
    assert not any(write_machine(TASK) in text for text in said)


def test_a_prompt_that_is_too_long_fails_only_its_task(tiny_qwen3):
    outcome = Loop(ChatLearner(make_chat(str(tiny_qwen3))), Reader()).run(TASK)
    assert outcome.row is None
    assert "128" in outcome.failures[-1].objection


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "2, 5",
        MACHINE,
        "Reach the accepting state with token 2.",
        "前往2。避开5。",
        "Gehe zu Token 2 und meide Token 5.",
        "Allez au jeton 2 en évitant le jeton 5.",
        f"I think the answer is: {RIGHT}",
        f"{RIGHT}\n\nThat is all.",
        f"{RIGHT} " * 20,
        "Go to token 2\0.",
    ],
)
def test_replies_that_are_no_instructions(reply):
    assert objection_to(instruction_of(reply), TASK)


def test_instructions_are_unwrapped_and_let_through():
    for reply in (f'"{RIGHT}"\n', f"**Instruction:** {RIGHT}", f"<think>s0?</think>\n{RIGHT}"):
        assert instruction_of(reply) == RIGHT
    named = Task.from_table([[1, 2], [1, 1], [2, 2]], [1], alphabet=["café", "State house"])
    assert objection_to("Go to the café, but don't touch the state house.", named) is None


def test_the_examples_are_right_and_never_give_a_task_away():
    for alphabet, outline, text in prompts.LEARNER_EXAMPLES:
        task = english.read(text, alphabet)
        assert write_outline(task) == outline
        assert objection_to(text, task) is None
        assert text not in str(prompts.learner_messages(task, []))


def test_the_learner_is_not_told_the_readings_that_a_refusal_offers(server):
    def refuse(text, alphabet):
        raise ValueError(f"did you mean: {TASK.describe()}")

    server.answer = lambda body: WRONG
    outcome = Loop(ChatLearner(make_chat("m", server.url)), Reader(refuse), rounds=2).run(TASK)
    assert TASK.describe() in outcome.failures[0].objection
    assert "could not follow" in str(server.requests[-1])
    assert TASK.describe() not in str(server.requests)


def test_an_outline_shows_what_an_idle_step_does():
    strict = Task.from_table([[0, 1], [1, 1], [2, 2]], [1], 0, ["a, b", "c"], no_symbol=[2, 1, 2])
    assert write_outline(strict) == 'stage 1 | goal: c | stay: "a, b" | hazard: anything else'
    assert trace(strict, ["a, b", None, "c"]) == [
        'token "a, b" (stage 1, stay)',
        "nothing (stage 1, hazard)",
        "token c",
    ]


def test_the_notation_keeps_every_task():
    strict = Task.from_table([[0, 1], [1, 1], [2, 2]], [1], 0, ["é", "done"], no_symbol=[2, 1, 2])
    for task in [strict, *TASK.remainders(), *RADSampler().sample(100, seed=0)]:
        assert read_machine(write_machine(task), task.alphabet) == task


def test_mangled_machines_raise_only_value_errors():
    rng, refused = random.Random(0), 0
    pieces = ["null", "[]", "{}", "1", "1.5", "true", '"s0"', '"x"', '"otherwise"', "{", "[" * 5000]
    for _ in range(500):
        parts = MACHINE.replace(":", " :").replace(",", " ,").replace("}", " }").split()
        parts[rng.randrange(len(parts))] = rng.choice(pieces)
        refused += 1
        with contextlib.suppress(ValueError):
            read_machine("".join(parts), TASK.alphabet)
            refused -= 1
    assert 400 < refused < 500


def test_any_reply_is_an_instruction_or_gets_an_objection():
    rng, task = random.Random(0), Task.from_formula('F "a(b" & G !é')
    pieces = ["Go to", "a(b", "é", "</think>", "Instruction:", "**", *"\"'`“”\n{\0\\\ud800"]
    replies = [" ".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(1000)]
    passed = [text for text in map(instruction_of, replies) if objection_to(text, task) is None]
    assert 10 < len(passed) < 500
    assert all(
        "Go to" in text and text.isprintable() for text in map(" ".join, map(str.split, passed))
    )
