"""Chords by matching 24 triad templates, with a bonus for a root in the bass.

A file is given its labelled beats, and is decoded by Viterbi. Live play has no beats and no look-ahead, and smooths the
notes that keys and pedals hold. Each source's constants are chosen on valid.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import mir_eval
import numpy as np
from scipy.signal import lfilter

from .data import Data, Piece, grouped, read_beats, read_lab, read_notes, read_stream, where
from .profiles import transposed, unit
from .table import Row, percent

FRAME = 0.02  # seconds
QUARTER = 0.6  # seconds, in the scores that have no labelled beats
TRIADS = [f"{root}:{quality}" for quality in ("maj", "min") for root in "C C# D Eb E F F# G Ab A Bb B".split()]
TEMPLATES = unit(transposed([1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0]))
BASS_BONUSES = (0.1, 0.2, 0.4)
CHANGE_PENALTIES = (0.05, 0.1, 0.25)
TIME_CONSTANTS = (0.03, 0.1, 0.3)  # seconds


@dataclass
class Frames:
    """A piece, with a row for each frame."""

    keys: np.ndarray  # chroma, then bass chroma, of the keys that are down
    sounding: np.ndarray  # the same with the pedals
    beats: np.ndarray  # the first frame of each beat
    marks: np.ndarray  # see marks()


@cache
def marks(label: str) -> np.ndarray:
    """Mark each triad's root and major-minor against a label, as 1 if right, 0 if wrong or -1 if it is not scored."""
    references = ["X" if label == "N" else label] * len(TRIADS)
    return np.transpose([mir_eval.chord.root(references, TRIADS), mir_eval.chord.majmin(references, TRIADS)])


def frame(seconds: np.ndarray) -> np.ndarray:
    return np.ceil(np.divide(seconds, FRAME) - 1e-6).astype(int)


def chromas(times: np.ndarray, pitches: np.ndarray, changes: np.ndarray, length: int) -> np.ndarray:
    """Turn the starts (+1) and ends (-1) of notes into chroma, and a bass chroma that halves every four semitones."""
    steps = np.zeros((length + 1, 128))
    np.add.at(steps, (np.minimum(frame(times), length), pitches), changes)
    roll, classes = steps.cumsum(axis=0)[:-1], np.eye(12)[np.arange(128) % 12]
    return roll @ np.hstack([classes, classes * 0.5 ** (np.arange(128)[:, None] / 4)])


def to_frames(piece: Piece, notes: np.ndarray, stream: np.ndarray) -> Frames:
    labels = read_lab(piece.beside(".chords.lab"))
    end = labels[-1][1]
    length = int(frame(end))
    marked = np.full((length, len(TRIADS), 2), -1, np.int8)
    for start, stop, label in labels:
        marked[frame(start) : frame(stop)] = marks(label)
    beats = frame(read_beats(piece) if "beats" in piece["labels"] else np.arange(0, end, QUARTER))
    times, changes = np.append(notes["start"], notes["end"]), np.repeat([1, -1], len(notes))
    time, change, pitch = stream[stream[:, 1] != 1, :3].T  # struck is 0, and silent 2
    return Frames(
        keys=chromas(times, np.tile(notes["pitch"], 2), changes, length),
        sounding=chromas(time, pitch.astype(int), 1 - change, length),
        beats=np.union1d([0], beats[(beats > 0) & (beats < length)]),
        marks=marked,
    )


def match(rows: np.ndarray, bonus: float) -> np.ndarray:
    """Score each triad by its cosine with the chroma, and its root's share of the bass chroma."""
    chroma, bass = np.hsplit(rows, 2)
    return unit(chroma) @ TEMPLATES.T + bonus * np.tile(bass / np.maximum(bass.sum(axis=1, keepdims=True), 1e-30), 2)


def viterbi(scores: np.ndarray, penalty: float) -> np.ndarray:
    totals = scores.copy()
    for i in range(1, len(totals)):
        totals[i] += np.maximum(totals[i - 1], totals[i - 1].max() - penalty)
    path = totals.argmax(axis=1)
    for i in reversed(range(len(path) - 1)):
        if totals[i, path[i + 1]] >= totals[i, path[i]] - penalty:
            path[i] = path[i + 1]
    return path


def decode_file(piece: Frames, bonus: float, penalty: float) -> np.ndarray:
    path = viterbi(match(np.add.reduceat(piece.keys, piece.beats), bonus), penalty)
    return np.repeat(path, np.diff(piece.beats, append=len(piece.keys)))


def decode_live(piece: Frames, bonus: float, time_constant: float) -> np.ndarray:
    smoothed = lfilter([1], [1, -np.exp(-FRAME / time_constant)], piece.sounding, axis=0)
    return match(smoothed, bonus).argmax(axis=1)


def accuracy(pieces: list[Frames], decode: Callable[..., np.ndarray], constants: tuple[float, float]) -> np.ndarray:
    """Return the root and major-minor accuracy over all the pieces' frames. A measure that scores none is NaN."""
    marked = np.vstack([piece.marks[np.arange(len(piece.marks)), decode(piece, *constants)] for piece in pieces])
    return np.ma.masked_less(marked, 0).mean(axis=0).filled(np.nan)


def read_frames(pieces: list[Piece]) -> list[Frames]:
    notes, streams = read_notes(pieces), read_stream(pieces, "notes")
    return [to_frames(piece, notes[piece], streams[piece]) for piece in pieces]


def run(data: Data) -> Iterator[Row]:
    labelled = [piece for piece in data.pieces("chord") + data.pieces("band") if "chords" in piece["labels"]]
    for source, pieces in grouped(labelled, "source").items():
        valid, test = (read_frames(where(pieces, split=split)) for split in ("valid", "test"))
        for name, decode, choices in ("file", decode_file, CHANGE_PENALTIES), ("live", decode_live, TIME_CONSTANTS):
            tried = {c: np.nanmean(accuracy(valid, decode, c)) for c in itertools.product(BASS_BONUSES, choices)}
            figure = percent(*accuracy(test, decode, max(tried, key=tried.__getitem__))).replace("nan", "-")
            yield Row(source, f"templates, {name}", "root / major-minor, %", figure)
