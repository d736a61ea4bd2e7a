"""Four periods, from statistics of the notes and their register. For three, Modern's files and output are ignored."""

from collections.abc import Iterator

import numpy as np

from .classify import MEASURE, boosted, logistic, read_examples
from .data import Data, where
from .features import describe
from .table import Row, percent


def with_register(notes: np.ndarray) -> np.ndarray:
    return np.append(describe(notes), np.percentile(notes["pitch"], [0, 10, 50, 90, 100]))


def run(data: Data) -> Iterator[Row]:
    pieces = [piece for piece in data.pieces("style") if piece["split"] in ("train", "test", "unseen")]
    test = where(pieces, split="test")
    scored = [test, where(pieces, split="unseen"), where(test, kind="performance")]
    for examples in read_examples(pieces, "period", with_register, windows=5):
        for name, model in ("logistic regression", logistic()), ("LightGBM", boosted(trees=300)):
            examples.fit(model, where(pieces, split="train"))
            for periods, without in ("three", "modern"), ("four", ""):
                answers = [examples.answer(model, [p for p in s if p["period"] != without], without) for s in scored]
                music = f"{periods} periods, {examples.name}: test / unseen / performances in test"
                yield Row(music, name, MEASURE, percent(*map(examples.balanced_accuracy, answers)))
