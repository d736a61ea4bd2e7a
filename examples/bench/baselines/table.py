"""The rows of the table that make baselines prints."""

from typing import NamedTuple


class Row(NamedTuple):
    music: str
    baseline: str
    measure: str
    figure: str


def percent(*shares: float) -> str:
    return " / ".join(f"{100 * share:.1f}" for share in shares)


def decimal(*values: float, places: int) -> str:
    return " / ".join(f"{value:.{places}f}" for value in values)
