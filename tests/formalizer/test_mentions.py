from random import Random

import pytest

from radzoo.formalizer.mentions import mask
from radzoo.formalizer.refusal import RefusalError
from radzoo.tasks.alphabet import make_alphabet

DIGITS = make_alphabet(10)


@pytest.mark.parametrize(
    ("text", "alphabet", "masked", "symbols"),
    [
        ("Reach 3, then FIVE, then 3", DIGITS, "reach B, then C, then B", "3 5 3"),
        ('\ufeff"Get **token_3**"\r\n\r\nnot token4', DIGITS, "get token B | not token C", "3 4"),
        ("No 5s or sevens", DIGITS, "no B or C", "5 7"),
        ("Go to twenty-one or 12", make_alphabet(30), "go to B or C", "21 12"),
        ("Open the Front Door", ("door", "front_door"), "open the B", "front_door"),
        ("Visit the cafe\u0301, then 東京", ("café", "東京"), "visit the B, then C", "café 東京"),
        ("Take x, then X", ("x", "X"), "take B, then C", "x X"),
        ("Don't touch d, e.g. at c", tuple("cde"), "don't touch B, for example at C", "d c"),
        # These words may or may not be symbols, and so stay for the network to judge.
        ("Step 2: visit one of 4, 6", DIGITS, "step 2: visit one of B, C", "2 1 4 6"),
        ("Find a way to b", tuple("ab"), "find a way to B", "a b"),
        ("Reach 4 within 20 steps", DIGITS, "reach B within 20 steps", "4"),
    ],
)
def test_names_are_hidden(text, alphabet, masked, symbols):
    result = mask(text, alphabet)
    assert result.text == masked
    assert [mention.symbol for mention in result.mentions] == symbols.split()


@pytest.mark.parametrize(
    ("text", "alphabet", "message"),
    [
        ("Reach 3 and then 12", DIGITS, "unknown symbol '12'"),
        ("Reach 3 and then eleven", DIGITS, "unknown symbol 'eleven'"),
        ("Reach 3.5", DIGITS, "unknown symbol '3.5'"),
        ("Reach -3", DIGITS, "unknown symbol '-3'"),
        ("Reach b and then z", tuple("abc"), "unknown symbol 'z'"),
        ("Make me a sandwich", DIGITS, "names no symbol"),
        ("", DIGITS, "names no symbol"),
        ("3 ✅ 5 ❌", DIGITS, "does not know '✅'"),
        ("Reach 4 3x", DIGITS, "does not know '3x'"),
        ("Reach 3 " * 200, DIGITS, "1,000 characters"),
        ("3 " * 49, DIGITS, "more than 48 times"),
        (" ".join(map(str, range(25))), make_alphabet(30), "more than 24 symbols"),
    ],
)
def test_refusals_name_the_cause(text, alphabet, message):
    with pytest.raises(RefusalError, match=message):
        mask(text, alphabet)


def test_any_text_is_masked_or_refused():
    pieces = [*"35aİß'_().-|\n\0ﬁ²+  ", "else", "one"]
    rng, masked = Random(0), 0
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=rng.randrange(8)))
        try:
            result = mask(text, rng.choice([DIGITS, ("a", "i", "s"), ("_", "(", "+", "ß")]))
        except RefusalError:
            continue
        masked += 1
        assert all(result.text[mention.end - 1] != " " for mention in result.mentions)
    assert masked > 100


def test_a_state_may_be_named_unless_the_name_could_be_a_symbol():
    assert mask("Reach 3, since 4 leads to state S2", make_alphabet(10)).text.endswith("state s2")
    with pytest.raises(RefusalError, match="unknown symbol '12'"):
        mask("Go to state 3, then state 12", make_alphabet(10))
    with pytest.raises(RefusalError, match="does not know 's3'"):
        mask("Go to state s1, then state s3", make_alphabet(["s1", "s2"]))
