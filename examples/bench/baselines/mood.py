"""The emotion's quadrant from MIDI, by a logistic regression for each source on 11 features of the notes."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .data import Data, grouped, read_notes
from .features import CHORD_SPREAD
from .profiles import KRUMHANSL, chroma, key_fits
from .table import Row, percent

INVERSE_PENALTIES = (0.01, 0.1, 1, 10)


def describe(notes: np.ndarray) -> np.ndarray:
    """Return the rates of notes and onsets, the polyphony, the fit of each mode, and the notes' means and spreads."""
    seconds, lengths = notes["end"].max() - notes["start"].min(), np.maximum(notes["end"] - notes["start"], 0.01)
    onsets = 1 + (np.diff(notes["start"]) > CHORD_SPREAD).sum()
    columns = np.array([np.log(lengths), notes["pitch"], notes["velocity"]])
    modes = key_fits(chroma(notes), KRUMHANSL).reshape(2, 12).max(axis=1)
    rates = np.log(np.array([len(notes), onsets, lengths.sum()]) / seconds)
    return np.hstack([rates, modes, columns.mean(axis=1), columns.std(axis=1)])


def run(data: Data) -> Iterator[Row]:
    for source, pieces in grouped(data.pieces("emotion"), "source").items():
        # A piece with drums alone has no notes, and gets the features' medians.
        x = np.array([describe(notes) if len(notes) else [np.nan] * 11 for notes in read_notes(pieces).values()])
        x = np.where(np.isnan(x), np.nanmedian(x, axis=0), x)
        y, songs, splits = (np.array([piece[column] for piece in pieces]) for column in ("quadrant", "song", "split"))
        train, valid, test = (splits == split for split in ("train", "valid", "test"))
        models = [make_pipeline(StandardScaler(), LogisticRegression(C=c, max_iter=1000)) for c in INVERSE_PENALTIES]
        model = max(models, key=lambda model: model.fit(x[train], y[train]).score(x[valid], y[valid]))
        by_song = cross_val_score(model, x[~test], y[~test], groups=songs[~test], cv=GroupKFold(10)).mean()
        figure = percent(model.score(x[test], y[test]), model.score(x[valid], y[valid]), by_song)
        yield Row(f"{source}: test / valid / ten folds by song", "logistic regression", "quadrant, %", figure)
        # The test splits are so small that the penalty moves the figure by more than valid can tell.
        on_test = [model.score(x[test], y[test]) for model in models]
        figure = percent(min(on_test), max(on_test))
        yield Row(f"{source}: test, worst / best penalty", "logistic regression", "quadrant, %", figure)
