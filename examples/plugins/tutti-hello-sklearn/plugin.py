#!/usr/bin/env python3
"""Classifies music with the scikit-learn model that train.py fits."""

import hashlib
import pickle
from pathlib import Path
from typing import Any

import numpy as np

import tutti

# The measures that the model sees. train.py takes their columns from the output of tutti features.
FEATURES = ["intervals@1", "rhythm@1", "texture@1"]
MODEL = Path(__file__).with_name("model.pickle")


class Listener:
    """Answers each row of the measures, which sum up the piece so far."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier
        self.answer = tutti.Prediction("label", abstain="no notes")

    def hear(self, frame: tutti.Frame, answers: tutti.Answers) -> None:
        if times := frame.features[FEATURES[0]].times:
            rows = np.hstack([np.reshape(series.values, (-1, series.width)) for series in frame.features.values()])
            for time, row, probabilities in zip(times, rows, self.classifier.predict_proba(rows)):
                if row.any():
                    self.answer = tutti.Prediction("label", time, probabilities=probabilities)
                    answers.add(self.answer)
        if frame.end:
            answers.summarise(self.answer)


def load(options: dict[str, str]) -> tutti.Model:
    try:
        weights = Path(options["model"]).read_bytes()
    except OSError as error:
        raise tutti.Error(f"{error}: train.py makes the model") from error
    classifier = pickle.loads(weights)  # which can run any code: load only models that you trust
    return tutti.Model(
        inputs=[tutti.Input("midi", FEATURES, tutti.Cadence(every=1))],
        outputs=[tutti.Output("label", "Label", "class", labels=[str(label) for label in classifier.classes_])],
        start=lambda session: Listener(classifier),
        version=hashlib.sha256(weights).hexdigest()[:8],
    )


if __name__ == "__main__":
    model = tutti.Option("model", "a model made by train.py", default=str(MODEL), file=True)
    tutti.serve(tutti.Plugin("hello-sklearn", "A scikit-learn classifier", "0.1.0", load, [model]))
