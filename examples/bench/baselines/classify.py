"""Logistic regression and LightGBM on statistics of notes, for whole pieces and for their openings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .data import Piece, grouped, read_notes, where
from .table import Row, percent

OPENING = 64  # notes
FOLDS = 3
MEASURE = "balanced accuracy, %"


def logistic(c: float = 0.02) -> Any:
    return make_pipeline(StandardScaler(), LogisticRegression(C=c, class_weight="balanced", max_iter=1000))


def boosted(trees: int = 100) -> Any:
    return LGBMClassifier(
        n_estimators=trees,
        learning_rate=15 / trees,
        num_leaves=15,
        colsample_bytree=0.3,
        max_bin=63,
        class_weight="balanced",
        random_state=0,
        n_jobs=1,
        verbose=-1,
    )


@dataclass
class Examples:
    """The features of each piece's excerpts. All are learnt from, and the first is scored."""

    name: str
    column: str  # that has the labels
    rows: dict[Piece, list[np.ndarray]]

    def fit(self, model: Any, pieces: list[Piece]) -> Any:
        labels = [piece[self.column] for piece in pieces for _ in self.rows[piece]]
        return model.fit(np.vstack([self.rows[piece] for piece in pieces]), labels)

    def answer(self, model: Any, pieces: list[Piece], without: str = "") -> dict[Piece, str]:
        """Give each piece its likeliest label, other than the one to go without."""
        probabilities = model.predict_proba(np.array([self.rows[piece][0] for piece in pieces]))
        probabilities[:, model.classes_ == without] = -1
        return dict(zip(pieces, model.classes_[probabilities.argmax(axis=1)], strict=True))

    def balanced_accuracy(self, answers: dict[Piece, str]) -> float:
        labels = [piece[self.column] for piece in answers]
        return float(recall_score(labels, list(answers.values()), labels=sorted(set(labels)), average="macro"))


def read_examples(
    pieces: list[Piece], column: str, describe: Callable[[np.ndarray], np.ndarray], windows: int
) -> Iterator[Examples]:
    """Yield the whole pieces. Then yield their openings, each with some random windows that are as long."""
    notes, random = read_notes(pieces), np.random.default_rng(0)
    yield Examples("whole piece", column, {piece: [describe(notes[piece])] for piece in pieces})
    rows = {}
    for piece in pieces:
        starts = [0, *random.integers(max(len(notes[piece]) - OPENING, 0) + 1, size=windows)]
        rows[piece] = [describe(notes[piece][start : start + OPENING]) for start in starts]
    yield Examples(f"first {OPENING} notes", column, rows)


def deal_sources(pieces: list[Piece], labels: list[str]) -> dict[Piece, int]:
    """Deal each label's sources to the folds as tutti does: the largest first, and each label from the next fold."""
    folds: dict[Piece, int] = {}
    for first, label in enumerate(labels):
        sources = sorted(grouped(where(pieces, label=label), "source").values(), key=len, reverse=True)
        for rank, source in enumerate(sources):
            folds |= dict.fromkeys(source, (first + rank) % FOLDS)
    return folds


def known_and_new_sources(examples: Examples, train: list[Piece], folds: dict[Piece, int]) -> Iterator[Row]:
    """Score both classifiers on test, and by cross-validation over the sources with all splits pooled."""
    pieces = list(examples.rows)
    for name, model in ("logistic regression", logistic()), ("LightGBM", boosted()):
        known = examples.answer(examples.fit(model, train), where(pieces, split="test"))
        new: dict[Piece, str] = {}
        for fold in range(FOLDS):
            examples.fit(model, [piece for piece in pieces if folds[piece] != fold])
            new |= examples.answer(model, [piece for piece in pieces if folds[piece] == fold])
        figure = percent(examples.balanced_accuracy(known), examples.balanced_accuracy(new))
        yield Row(f"{examples.name}: test / sources left out", name, MEASURE, figure)
