"""General statistics of notes, which neither transposition nor tempo changes. Histograms are square-rooted."""

import numpy as np

from .profiles import KRUMHANSL, chroma, key_fits

CHORD_SPREAD = 0.035  # seconds: a note that follows another sooner is of the same onset
CHORDS = [(0,), (0, 3), (0, 4), (0, 7), (0, 2), (0, 6), (0, 4, 7), (0, 3, 7), (0, 3, 6), (0, 4, 8), (0, 5, 7)]
CHORDS += [(0, 4, 10), (0, 7, 10), (0, 4, 7, 10), (0, 3, 7, 10), (0, 4, 7, 11), (0, 3, 6, 10), (0, 3, 6, 9)]
# The chord type of each mask of pitch classes. The last type is for all the other sets.
CHORD_TYPES = np.full(4096, len(CHORDS))
for number, chord in enumerate(CHORDS):
    CHORD_TYPES[[sum(1 << (root + step) % 12 for step in chord) for root in range(12)]] = number


def histogram(values: np.ndarray, low: int, high: int) -> np.ndarray:
    counts = np.bincount(np.clip(np.rint(values), low, high).astype(int) - low, minlength=high - low + 1)
    return np.sqrt(counts / max(len(values), 1))


def mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else 0.0


def repetition(symbols: np.ndarray, length: int) -> float:
    """Return the share of the n-grams that have come before."""
    grams = list(zip(*(symbols[i:].tolist() for i in range(length)), strict=False))
    return 1 - len(set(grams)) / len(grams) if grams else 0.0


def tonal(notes: np.ndarray, top: np.ndarray, bass: np.ndarray) -> list[np.ndarray]:
    """Describe the pitch classes, relative to the key and by their Fourier magnitudes."""
    shares = chroma(notes) / max(chroma(notes).sum(), 1e-9)
    fits = key_fits(shares, KRUMHANSL)
    tonic = fits.argmax() % 12
    blocks = np.add.reduceat(np.eye(12)[notes["pitch"] % 12], np.arange(0, len(notes), 16))
    local = np.abs(np.fft.rfft(blocks))[:, 1:] / blocks.sum(axis=1, keepdims=True)
    return [
        np.sqrt(np.roll(shares, -tonic)),
        np.sqrt(np.sort(shares)),
        np.abs(np.fft.rfft(shares))[1:],
        local.mean(axis=0),
        local.std(axis=0),
        np.array([fits[:12].max(), fits[12:].max(), fits.argmax() >= 12]),
        histogram((top - tonic) % 12, 0, 11),
        histogram((bass - tonic) % 12, 0, 11),
    ]


def melodic(line: np.ndarray) -> list[np.ndarray]:
    intervals = np.diff(line)
    moves = np.sign(intervals[intervals != 0])
    shape = [line.std(), np.ptp(line), mean(np.abs(intervals)), mean(moves), mean(moves[1:] != moves[:-1])]
    return [histogram(intervals, -13, 13), np.array(shape + [repetition(intervals, n) for n in (2, 4, 8)])]


def harmonic(notes: np.ndarray, onset_of: np.ndarray, onsets: np.ndarray) -> list[np.ndarray]:
    """Describe what sounds at each onset."""
    after = np.maximum(np.searchsorted(onsets, notes["end"] - CHORD_SPREAD), onset_of + 1)
    steps = np.zeros((len(onsets) + 1, 132), np.int16)
    np.add.at(steps, (onset_of, notes["pitch"]), 1)
    np.add.at(steps, (after, notes["pitch"]), -1)
    roll = steps.cumsum(axis=0, dtype=np.int16)[:-1] > 0
    classes = roll.reshape(len(roll), -1, 12).any(axis=1)
    onset, pitch = np.nonzero(roll)
    above = pitch - roll.argmax(axis=1)[onset]
    pairs = np.array([(classes & np.roll(classes, step, axis=1)).sum() for step in range(1, 7)])
    return [
        histogram(CHORD_TYPES[classes @ (1 << np.arange(12))], 0, len(CHORDS)),
        histogram(above[above > 0] % 12, 0, 11),
        histogram(above // 12, 0, 4),
        histogram(np.diff(pitch)[np.diff(onset) == 0], 1, 13),
        np.sqrt(pairs / max(pairs.sum(), 1)),
        histogram(classes.sum(axis=1), 1, 6),
        histogram(roll.sum(axis=1), 1, 8),
        histogram(np.bincount(onset_of), 1, 6),
    ]


def rhythmic(notes: np.ndarray, onset_of: np.ndarray, onsets: np.ndarray) -> list[np.ndarray]:
    """Describe the gaps between onsets and the notes' lengths, by the logarithms of their ratios."""
    gaps = np.log2(np.diff(onsets)) if len(onsets) > 1 else np.zeros(1)
    lengths = np.log2(np.maximum(notes["end"] - notes["start"], 0.01))
    ratios = np.rint(2 * np.diff(gaps))
    return [
        histogram(ratios, -6, 6),
        histogram(2 * (gaps - np.median(gaps)), -4, 6),
        histogram(lengths - np.median(gaps), -2, 4),
        histogram(2 * (lengths - gaps[np.minimum(onset_of, len(gaps) - 1)]), -4, 5),
        np.array([gaps.std(), lengths.std(), *(repetition(ratios, n) for n in (2, 4, 8))]),
        np.array([mean(np.abs(gaps[lag:] - gaps[:-lag]) < 0.2) for lag in (1, 2, 3, 4, 6, 8)]),
    ]


def describe(notes: np.ndarray) -> np.ndarray:
    begins = np.diff(notes["start"], prepend=-np.inf) > CHORD_SPREAD
    onset_of, onsets = begins.cumsum() - 1, notes["start"][begins]
    top, bass = (outer.reduceat(notes["pitch"], np.flatnonzero(begins)) for outer in (np.maximum, np.minimum))
    parts = tonal(notes, top, bass) + melodic(top) + melodic(bass)
    parts += harmonic(notes, onset_of, onsets) + rhythmic(notes, onset_of, onsets)
    return np.hstack([*parts, notes["pitch"].std(), np.ptp(notes["pitch"])])
