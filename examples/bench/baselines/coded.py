"""The 13 regions of coded songs, by a support vector machine on their one-hot Cantometric states."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from .data import Data, read_csv
from .table import Row, percent

LINES = {"all lines": list(range(1, 38)), "the 17 lines of notes": [4, 11, *range(15, 27), 28, 32, 36]}


def one_hot(songs: list[dict[str, str]], lines: list[int]) -> np.ndarray:
    """Unpack each line's bit mask, and keep the states that occur."""
    masks = np.array([[int(song[f"line_{line}"]) for line in lines] for song in songs])
    states = (masks[:, :, None] >> np.arange(1, 14) & 1).reshape(len(songs), -1)
    return states[:, states.any(axis=0)]


def run(data: Data) -> Iterator[Row]:
    folder = data.folder("cantometrics")
    codings = {song["song_id"]: song for song in read_csv(folder / "data.csv")}
    songs = [codings[song["song_id"]] | song for song in read_csv(folder / "splits.csv") if song["region"]]
    regions = [song["region"] for song in songs]
    for name, lines in LINES.items():
        states = one_hot(songs, lines)
        kernel = rbf_kernel(states, gamma=1 / (states.shape[1] * states.var()))  # SVC's default, once for all folds
        for split in "fold", "society_fold":
            folds = PredefinedSplit([int(song[split]) for song in songs])
            answers = cross_val_predict(SVC(C=3, kernel="precomputed"), kernel, regions, cv=folds)
            figure = percent(accuracy_score(regions, answers), balanced_accuracy_score(regions, answers))
            yield Row(f"{split}, {name}", "RBF SVM", "accuracy / balanced, %", figure)
