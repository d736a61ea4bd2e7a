"""The four regions that tutti learns from tunes, from statistics of the notes."""

from collections.abc import Iterator

from .classify import deal_sources, known_and_new_sources, read_examples
from .data import Data, grouped
from .features import describe
from .table import Row

REGIONS = ["East Asia", "Europe", "North America", "Western Asia"]


def run(data: Data) -> Iterator[Row]:
    tunes = data.pieces("world")
    folds = deal_sources(tunes, list(grouped(tunes, "label")))
    pieces = [tune for tune in tunes if tune["label"] in REGIONS]
    for examples in read_examples(pieces, "label", describe, windows=2):
        yield from known_and_new_sources(examples, [piece for piece in pieces if piece["split"] != "test"], folds)
