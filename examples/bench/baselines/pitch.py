"""The pitch of a singer by librosa's pYIN, in steps of 20 cents over the range of the f0 feature."""

from collections.abc import Iterator

import librosa
import numpy as np
from mir_eval import melody

from .data import RATE, Data, Piece, read_audio, where
from .table import Row, percent

HOP = 220  # samples, about 10 ms
LOWEST, HIGHEST = 55, 2093  # Hz: A1 and C7


def frames(piece: Piece) -> np.ndarray:
    """Return the labelled voicing and cents of each frame, then pYIN's."""
    labels = np.loadtxt(piece.beside(".f0.csv"), delimiter=",", skiprows=1)
    hertz, voiced, _ = librosa.pyin(
        read_audio(piece), fmin=LOWEST, fmax=HIGHEST, sr=RATE, hop_length=HOP, resolution=0.2, fill_na=None
    )
    times = librosa.times_like(hertz, sr=RATE, hop_length=HOP)
    return np.array(melody.to_cent_voicing(*labels.T, times, np.where(voiced, hertz, -hertz)))


def run(data: Data) -> Iterator[Row]:
    pooled = np.hstack([frames(piece) for piece in where(data.pieces("recordings"), source="voice", split="test")])
    figure = percent(melody.raw_pitch_accuracy(*pooled), melody.overall_accuracy(*pooled))
    yield Row("voice", "pYIN", "within 50 cents / right with voicing, %", figure)
