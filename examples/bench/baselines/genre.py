"""Eight genres, from statistics of the notes."""

from collections.abc import Iterator

from .classify import deal_sources, known_and_new_sources, read_examples
from .data import Data, where
from .features import describe
from .table import Row

GENRES = ["classical", "early", "jazz", "ragtime", "pop", "folk", "hymn", "game"]  # in tutti's order, for its folds


def run(data: Data) -> Iterator[Row]:
    pieces = [piece for piece in data.pieces("genre") if piece["label"] in GENRES]
    for examples in read_examples(pieces, "label", describe, windows=2):
        yield from known_and_new_sources(examples, where(pieces, split="train"), deal_sources(pieces, GENRES))
