"""The next pitch by prediction by partial matching (PPM), with multiple viewpoints as in IDyOM (Pearce, 2005).

The long-term models learn from train, and the short-term ones from the tune so far. All have interpolated smoothing and
update exclusion. Their predictions are merged by a geometric mean.
"""

from collections.abc import Callable, Iterator

import numpy as np

from .data import Data, grouped, read_notes, where
from .profiles import KRUMHANSL, key_fits
from .table import Row, decimal, percent

PITCHES = np.arange(36, 101)
LONG_ORDER, SHORT_ORDER = 4, 16

Counts = dict[int, int]
# What a viewpoint sees before a note: the pitch that it measures the note from, and the context, latest first.
View = tuple[int, tuple[int, ...]]


def escape_c(counts: Counts) -> int:
    return len(counts)


def escape_ax(counts: Counts) -> int:
    return 1 + list(counts.values()).count(1)


class PPM:
    def __init__(self, escape: Callable[[Counts], int]) -> None:
        self.escape = escape
        self.counts: dict[tuple[int, ...], Counts] = {}

    def learn(self, view: View, pitch: int) -> None:
        origin, context = view
        for order in range(len(context), -1, -1):
            counts = self.counts.setdefault(context[:order], {})
            counts[pitch - origin] = counts.get(pitch - origin, 0) + 1
            if counts[pitch - origin] > 1:
                break

    def predict(self, view: View) -> np.ndarray:
        """Return the probability of each of PITCHES."""
        origin, context = view
        probabilities, escaped = [0.0] * 256, 1.0  # with room for symbols that stand for no pitch here
        for order in range(len(context), -1, -1):
            if counts := self.counts.get(context[:order]):
                escape = self.escape(counts)
                share = escaped / (sum(counts.values()) + escape)
                for symbol, count in counts.items():
                    probabilities[origin + symbol] += share * count
                escaped = share * escape
        return np.array(probabilities[PITCHES[0] : PITCHES[-1] + 1]) + escaped / len(PITCHES)


def surface_views(past: list[int]) -> list[View]:
    """View the latest pitches as they are, and as intervals."""
    return [(0, tuple(past)), (past[0], tuple(a - b for a, b in zip(past, past[1:], strict=False)))]


def long_views(past: list[int], tonic: int, minor: int) -> list[View]:
    """Add the viewpoints of the scale degree with its octave, and of the interval given the degree."""
    pitch, (last, intervals) = surface_views(past)
    degrees = (minor, *(p - tonic for p in past))
    return [pitch, (last, intervals), (tonic, degrees), (last, ((last - tonic) % 12 + 12 * minor, *intervals))]


def steps(tune: np.ndarray) -> Iterator[tuple[list[int], list[View], int]]:
    """Yield each note but the first as the latest pitches before it, the long-term views, and its own pitch."""
    keys = key_fits(np.eye(12)[tune % 12].cumsum(axis=0), KRUMHANSL).argmax(axis=1)
    means = tune.cumsum() // np.arange(1, len(tune) + 1)
    tonics = means - (means - keys) % 12  # the one below the mean pitch so far
    past: list[int] = []
    for last, pitch, tonic, key in zip(tune.tolist(), tune[1:].tolist(), tonics.tolist(), keys.tolist(), strict=False):
        past = [last, *past[: SHORT_ORDER - 1]]
        yield past, long_views(past[:LONG_ORDER], tonic, key // 12), pitch


def predict(long_term: list[PPM], tune: np.ndarray) -> np.ndarray:
    """Return the probabilities of PITCHES for each note but the first."""
    short_term, predictions = [PPM(escape_ax), PPM(escape_ax)], []
    for past, views, pitch in steps(tune):
        short = list(zip(short_term, surface_views(past), strict=True))
        predictions.append([model.predict(view) for model, view in [*zip(long_term, views, strict=True), *short]])
        for model, view in short:
            model.learn(view, pitch)
    logs = np.log(predictions)
    merged = np.exp((logs[:, : len(long_term)].mean(axis=1) + logs[:, len(long_term) :].mean(axis=1)) / 2)
    return merged / merged.sum(axis=1, keepdims=True)


def score(probabilities: np.ndarray, last: np.ndarray, pitch: np.ndarray) -> list[float]:
    """Return the bits, and the accuracy of the pitch. Then that of its class and interval, where the pitch changes."""
    notes, index = np.arange(len(pitch)), pitch - PITCHES[0]
    scores = [-np.log2(probabilities[notes, index]).mean(), (probabilities.argmax(axis=1) == index).mean()]
    intervals = PITCHES - last[:, None]
    for classes in np.broadcast_to(PITCHES % 12, intervals.shape), np.digitize(intervals, [-6, -2, 0, 3, 7]):
        sums = [(probabilities * (intervals != 0) * (classes == c)).sum(axis=1) for c in range(classes.max() + 1)]
        scores.append((np.argmax(sums, axis=0) == classes[notes, index])[pitch != last].mean())
    return scores


def row(music: str, scores: list[float]) -> Row:
    figure = f"{decimal(scores[0], places=3)}; {percent(*scores[1:])}"
    return Row(music, "PPM", "bits; pitch / class / interval, %", figure)


def run(data: Data) -> Iterator[Row]:
    pieces = data.pieces("melody")
    long_term = [PPM(escape_c) for _ in range(4)]
    for notes in read_notes(where(pieces, split="train")).values():
        for _, views, pitch in steps(notes["pitch"]):
            for model, view in zip(long_term, views, strict=True):
                model.learn(view, pitch)
    scores = []
    for collection, test in grouped(where(pieces, split="test"), "collection").items():
        tunes = [notes["pitch"] for notes in read_notes(test).values()]
        probabilities = np.vstack([predict(long_term, tune) for tune in tunes])
        scores.append(score(probabilities, np.hstack([t[:-1] for t in tunes]), np.hstack([t[1:] for t in tunes])))
        yield row(collection, scores[-1])
    yield row("mean of collections", np.mean(scores, axis=0))
