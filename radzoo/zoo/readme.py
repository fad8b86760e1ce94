"""The README.md of a model's folder, whose metadata the Hugging Face Hub reads."""

from collections.abc import Sequence

import yaml

from radzoo.zoo.cards import CARD_FILE, WEIGHTS_FILE, Card

README_FILE = "README.md"


def readme(card: Card, own_code: Sequence[str]) -> str:
    """The file's text.

    Args:
        card: The model's card.
        own_code: The dotted names of the user's classes and functions that the model contains.
    """
    architecture = card.model["architecture"].rpartition(".")[2]
    metadata: dict[str, object] = {"library_name": "radzoo"}
    if card.action_mode is not None:
        metadata["pipeline_tag"] = "reinforcement-learning"
    metadata["tags"] = ["radzoo", "reinforcement-learning", "automata", "temporal-logic"]
    facts = [f"- Architecture: `{architecture}`, with {card.parameters:,} parameters"]
    if card.training.get("steps"):
        facts.append(f"- Training: {card.training['steps']:,} steps")
    if card.alphabet:
        facts.append(f"- Names: {', '.join(f'`{name}`' for name in card.alphabet)}")
    if card.credit:
        facts.append(f"- Credit: {card.credit}")
    trust = f", trust={list(own_code)}" if own_code else ""
    paragraphs = [
        f"---\n{yaml.safe_dump(metadata, sort_keys=False)}---",
        f"# {card.name}",
        card.summary,
        "\n".join(facts),
        "Load it with radzoo, by the path of this folder or by its address on the Hub:",
        f'```python\nimport radzoo\n\nmodel = radzoo.load("hf://OWNER/{card.name}"{trust})\n```',
        "The names under `trust` are code that this folder does not hold." if own_code else "",
        f"`{CARD_FILE}` has the architecture's arguments, the hash of `{WEIGHTS_FILE}` and any "
        "recorded evaluations. `radzoo info` prints it.",
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"
