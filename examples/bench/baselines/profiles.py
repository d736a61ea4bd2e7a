"""Key finding by the Krumhansl-Schmuckler algorithm, with music21's profiles. Keys 0 to 11 are major, from C."""

import numpy as np
from music21.analysis import discrete


def unit(rows: np.ndarray) -> np.ndarray:
    """Scale each row to a length of 1, unless it is all zeros."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-30)


def transposed(*shapes: list[float]) -> np.ndarray:
    """Return each shape on all twelve pitch classes."""
    return np.array([np.roll(shape, tonic) for shape in shapes for tonic in range(12)])


AARDEN = transposed(*map(discrete.AardenEssen().getWeights, ("major", "minor")))
KRUMHANSL = transposed(*map(discrete.KrumhanslSchmuckler().getWeights, ("major", "minor")))


def chroma(notes: np.ndarray) -> np.ndarray:
    """Sum the seconds of each pitch class."""
    return np.bincount(notes["pitch"] % 12, notes["end"] - notes["start"], 12)


def key_fits(histograms: np.ndarray, profiles: np.ndarray) -> np.ndarray:
    """Correlate histograms of pitch classes with each key's profile."""
    centred, keys = (unit(rows - rows.mean(axis=-1, keepdims=True)) for rows in (histograms, profiles))
    return centred @ keys.T
