"""The main key, which is the label that lasts longest, from a key profile over the whole piece."""

from collections import defaultdict
from collections.abc import Iterator

from mir_eval.chord import pitch_class_to_semitone

from .data import Data, Piece, grouped, read_lab, read_notes, where
from .profiles import AARDEN, KRUMHANSL, chroma, key_fits
from .table import Row


def main_key(piece: Piece) -> int:
    seconds: dict[str, float] = defaultdict(float)
    for start, end, label in read_lab(piece.beside(".keys.lab")):
        seconds[label] += end - start
    tonic, mode = max(seconds, key=seconds.__getitem__).split(":")
    return int(pitch_class_to_semitone(tonic)) + 12 * (mode == "min")


def run(data: Data) -> Iterator[Row]:
    test = [p for p in where(data.pieces("chord") + data.pieces("band"), split="test") if "keys" in p["labels"]]
    notes = read_notes(test)
    for source, pieces in grouped(test, "source").items():
        right = [
            sum(key_fits(chroma(notes[piece]), profiles).argmax() == main_key(piece) for piece in pieces)
            for profiles in (AARDEN, KRUMHANSL)
        ]
        yield Row(source, "Aarden-Essen / Krumhansl", "main keys right", f"{right[0]} / {right[1]} of {len(pieces)}")
