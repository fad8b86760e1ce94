"""English to `Task`."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from radzoo.formalizer.adapted_t5 import AdaptedT5
from radzoo.formalizer.decoding import Beliefs, decode
from radzoo.formalizer.mentions import Masked, mask
from radzoo.formalizer.plan_head import PlanHead, PlanLogits, TextBatch
from radzoo.formalizer.refusal import RefusalError
from radzoo.tasks import Task, english
from radzoo.tasks.alphabet import Alphabet, AlphabetLike, make_alphabet
from radzoo.tasks.formats.steps import given_names
from radzoo.tasks.prose.guarded.parser import speaks_of_for_ever
from radzoo.tasks.prose.lexicon import GroupingError

_TEXTS_AT_ONCE = 16
_EXACT_ONLY = "this formalizer reads {} only in the wordings of the exact reader"


class Formalizer(nn.Module):
    """Reads an English instruction as a task, or refuses it.

    The exact reader goes first. Only for a wording that it does not know is the pretrained language
    model loaded; a head on it then labels each mention of a symbol and each pair of mentions, and
    the labels are checked and compiled. The weights are the adapters and the head alone.

    Args:
        base: A T5 v1.1 or Flan-T5 model: a name on the Hugging Face Hub, or a folder.
        base_widths: Its `d_model`, `num_heads * d_kv` and `d_ff`.
        adapted_layers: How many of its encoder's layers, from the top, get adapters.
        rank: The adapters' rank.
        head_width: The width of the head's layers.
        min_confidence: A reading is refused if any decision in it is less likely than this.

    Attributes:
        operations: The dotted name of the class that evaluates, plays and pins it.
    """

    operations = "radzoo.formalizer.operations.FormalizerOperations"

    def __init__(
        self,
        base: str = "google/flan-t5-base",
        base_widths: Sequence[int] = (768, 768, 2048),
        adapted_layers: int = 10,
        rank: int = 4,
        head_width: int = 128,
        min_confidence: float = 0.8,
    ) -> None:
        super().__init__()
        if not 0 <= min_confidence <= 1:
            raise ValueError(f"min_confidence must be between 0 and 1, not {min_confidence}")
        self.base, self.base_widths = base, list(base_widths)
        self.adapted_layers, self.rank = adapted_layers, rank
        self.head_width, self.min_confidence = head_width, min_confidence
        self.language_model = AdaptedT5(base, self.base_widths, adapted_layers, rank)
        self.head = PlanHead(base_widths[0], head_width)

    def forward(
        self,
        text: str,
        alphabet: AlphabetLike | None = None,
        propositions: AlphabetLike | None = None,
    ) -> Task:
        """The task of one instruction, over `alphabet`, `propositions`, or else "0" to "9".

        The network knows only finite tasks over an alphabet. Any other kind is read if the exact
        reader knows its wording.

        Raises:
            RefusalError: The text cannot be read with confidence. The message says why.
        """
        (reading,) = self.read_all([text], alphabet, propositions)
        if isinstance(reading, RefusalError):
            raise reading
        return reading

    def read_all(
        self,
        texts: Sequence[str],
        alphabet: AlphabetLike | None = None,
        propositions: AlphabetLike | None = None,
    ) -> list[Task | RefusalError]:
        """Each instruction's task, or its refusal. Batches make this faster than one at a time."""
        if isinstance(texts, str):
            raise ValueError("read_all takes a list of instructions; for one, call the formalizer")
        given, exclusive = given_names(alphabet, propositions)
        names = given or make_alphabet(10)
        if exclusive is False:
            return [_read_exactly(text, names) for text in texts]
        first_tries = [_read_or_mask(text, names) for text in texts]
        unread = sorted((t for t in first_tries if isinstance(t, Masked)), key=attrgetter("length"))
        read = {
            masked: self._compile(masked, beliefs, names)
            for masked, beliefs in zip(unread, self.beliefs(unread), strict=True)
        }
        return [read[t] if isinstance(t, Masked) else t for t in first_tries]

    @torch.no_grad()
    def beliefs(self, texts: Sequence[Masked]) -> Iterator[Beliefs]:
        """The network's probabilities for each masked text."""
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = texts[start : start + _TEXTS_AT_ONCE]
            batched = [scores.float().softmax(-1).cpu().numpy() for scores in self.logits(part)]
            for text, verdict, roles, links, guards in zip(part, *batched, strict=True):
                n = len(text.mentions)
                yield Beliefs(verdict, roles[:n], links[:n, :n], guards[:n, :n])

    def logits(self, texts: Sequence[Masked]) -> PlanLogits:
        """The network's scores for a batch of masked texts."""
        batch = self._tokenize(texts)
        vectors = self.language_model(batch.tokens, batch.present)
        with torch.autocast(vectors.device.type, enabled=False):
            return self.head(vectors.to(next(self.head.parameters()).dtype), batch)

    def _tokenize(self, texts: Sequence[Masked]) -> TextBatch:
        encoded = self.language_model.tokenizer(
            [text.text for text in texts], padding=True, padding_side="right", return_tensors="pt"
        )
        positions, symbols = [], []
        for row, text in enumerate(texts):
            names = [mention.symbol for mention in text.mentions]
            symbols.append([names.index(name) for name in names])
            positions.append([encoded.char_to_token(row, m.end - 1) for m in text.mentions])
        parts = encoded.input_ids, encoded.attention_mask > 0, _pad(positions, 0), _pad(symbols, -1)
        return TextBatch(*(part.to(self.head.role.weight.device) for part in parts))

    def _compile(self, masked: Masked, beliefs: Beliefs, alphabet: Alphabet) -> Task | RefusalError:
        try:
            plan, confidence = decode(masked, beliefs)
            task = plan.compile(alphabet)
        except ValueError as error:
            return _refusal(error)
        if confidence < self.min_confidence:
            return RefusalError(f"it is unclear (confidence {confidence:.2f}); try plainer words")
        return task


def _read_or_mask(text: str, alphabet: Alphabet) -> Task | RefusalError | Masked:
    """All that can be done without the network."""
    try:
        try:
            return english.read(text, alphabet)
        except GroupingError:  # the network was not taught options of several stages
            raise
        except english.NotUnderstoodError as error:
            if speaks_of_for_ever(text, alphabet):
                raise RefusalError(f"{_EXACT_ONLY.format('an endless task')}: {error}") from None
            return mask(text, alphabet)
    except ValueError as error:
        return _refusal(error)


def _read_exactly(text: str, propositions: Alphabet) -> Task | RefusalError:
    try:
        return english.read(text, propositions=propositions)
    except english.NotUnderstoodError as error:
        return RefusalError(f"{_EXACT_ONLY.format('a task over propositions')}: {error}")
    except ValueError as error:
        return _refusal(error)


def _refusal(error: ValueError) -> RefusalError:
    return error if isinstance(error, RefusalError) else RefusalError(str(error))


def _pad(rows: list[list[int]], filler: int) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], True, filler)
