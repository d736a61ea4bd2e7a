"""Valence and arousal of recordings, by ridge regression on statistics of 64 log-mel bands.

The penalty is chosen on valid. A rating at a moment is predicted from the sound before it. As in tutti, those
predictions are scaled to the mean and standard deviation of the ratings of valid, which suits CCC.
"""

from collections import defaultdict
from collections.abc import Iterator

import librosa
import numpy as np
import soundfile
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .data import Data, read_csv
from .table import Row, decimal

FRAME_RATE = 50
WINDOW = 5 * FRAME_RATE
PENALTIES = np.logspace(0, 5, 6)

# For each split, a row for each rating: its valence and arousal, then the features.
Splits = dict[str, list[np.ndarray]]


def example(rating: dict[str, str], mel: np.ndarray) -> np.ndarray:
    features = [mel.mean(axis=1), mel.std(axis=1), np.abs(np.diff(mel)).mean(axis=1)]
    return np.hstack([float(rating["valence"]), float(rating["arousal"]), *features])


def read_examples(data: Data) -> tuple[Splits, Splits]:
    """Return the examples for whole clips, and for moments."""
    ratings = defaultdict(list)
    for rating in read_csv(data.folder("emotion/audio") / "dynamic.csv"):
        ratings[rating["path"]].append(rating)
    clips: Splits = defaultdict(list)
    moments: Splits = defaultdict(list)
    for piece in data.pieces("emotion/audio"):
        samples, rate = soundfile.read(piece.path, dtype="float32")
        power = librosa.feature.melspectrogram(
            y=samples, sr=rate, n_fft=1024, hop_length=rate // FRAME_RATE, n_mels=64, center=False
        )
        mel = librosa.power_to_db(power, top_db=None)
        clips[piece["split"]].append(example(piece.row, mel))
        for rating in ratings[piece["path"]]:
            end = max(round(float(rating["time"]) * FRAME_RATE) - 2, 2)  # the last two frames reach past the time
            moments[piece["split"]].append(example(rating, mel[:, max(end - WINDOW, 0) : end]))
    return clips, moments


def score(splits: Splits, axis: int, rescale: bool) -> tuple[float, float, float]:
    """Return Pearson's r, the concordance correlation coefficient and the root mean squared error on test."""
    train, valid, test = (np.array(splits[split]) for split in ("train", "valid", "test"))
    models = [make_pipeline(StandardScaler(), Ridge(alpha)).fit(train[:, 2:], train[:, axis]) for alpha in PENALTIES]
    model = max(models, key=lambda model: model.score(valid[:, 2:], valid[:, axis]))
    found, rated = model.predict(test[:, 2:]), test[:, axis]
    if rescale:
        on_valid = model.predict(valid[:, 2:])
        found = (found - on_valid.mean()) / on_valid.std() * valid[:, axis].std() + valid[:, axis].mean()
    r = np.corrcoef(found, rated)[0, 1]
    ccc = 2 * r * found.std() * rated.std() / (found.var() + rated.var() + (found.mean() - rated.mean()) ** 2)
    return r, ccc, root_mean_squared_error(rated, found)


def run(data: Data) -> Iterator[Row]:
    clips, moments = read_examples(data)
    for music, splits in ("DEAM, each 0.5 s", moments), ("DEAM, whole clip", clips):
        scores = [score(splits, axis, rescale=splits is moments) for axis in (0, 1)]
        for measure, places, *pair in zip(("r", "CCC", "RMSE"), (2, 2, 3), *scores, strict=True):
            yield Row(music, "ridge", f"{measure} of valence / arousal", decimal(*pair, places=places))
