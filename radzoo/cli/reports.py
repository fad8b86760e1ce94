"""A figure in words."""

from typing import Any


def describe_figure(figure: dict[str, Any]) -> str:
    """What was measured, then the results on indented lines."""
    settings = ", ".join(f"{k} {v}" for k, v in figure.items() if k not in ("tasks", "results"))
    results = figure.get("results") or {}
    if "optimal_success" in results:
        lines = _episode_lines({name: _number(value) for name, value in results.items()})
    else:
        lines = [f"{name.replace('_', ' ')}: {_number(value)}" for name, value in results.items()]
    return "\n  ".join([f"{figure['tasks']} ({settings})" if settings else figure["tasks"], *lines])


def _episode_lines(shown: dict[str, str]) -> list[str]:
    lines = [
        "success {success} (95%: {success_low} to {success_high}), optimum {optimal_success}",
        "violation {violation}, time-out {timeout}",
        "steps to succeed {mean_steps}, optimum {optimal_steps}",
    ]
    if "steps_ratio" in shown:
        lines.append(
            "when solvable: success {success_when_solvable} in {steps_ratio} x the fewest steps"
        )
    if "equivalent" in shown:
        lines.append("missions read as an equivalent expression {equivalent}, refused {refused}")
    return [line.format_map(shown) for line in lines]


def _number(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_number, value))
    if isinstance(value, float):
        return f"{value:.3f}" if value < 2 else f"{value:.2f}"
    return "-" if value is None else str(value)
