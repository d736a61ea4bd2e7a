"""Beats: librosa's beat_track for recordings, and the host's beat feature for MIDI."""

from collections.abc import Iterator

import librosa
import mir_eval
import numpy as np

from .data import RATE, Data, Piece, grouped, read_audio, read_beats, read_stream, where
from .table import Row, decimal


def row(music: str, baseline: str, found: dict[Piece, np.ndarray]) -> Row:
    scores = [mir_eval.beat.f_measure(read_beats(piece), beats) for piece, beats in found.items()]
    return Row(f"{music} ({len(scores)} files)", baseline, "mean F at 70 ms", decimal(np.mean(scores), places=3))


def run(data: Data) -> Iterator[Row]:
    for music, pieces in {
        "asap": where(data.pieces("chord"), split="test", source="asap"),
        "band, free grid": where(data.pieces("band"), split="test", grid="free"),
    }.items():
        streams = read_stream(pieces, "beat")  # a row's time, then how long ago the beat fell
        yield row(music, "the beat feature", {p: np.sort(rows[:, 0] - rows[:, 1]) for p, rows in streams.items()})
    recordings = [piece for piece in data.pieces("recordings") if "beats" in piece["labels"]]
    for source, pieces in grouped(recordings, "source").items():
        found = {p: librosa.beat.beat_track(y=read_audio(p), sr=RATE, units="time")[1] for p in pieces}
        yield row(f"recorded {source}, test", "beat_track", {p: found[p] for p in where(pieces, split="test")})
        yield row(f"recorded {source}, all", "beat_track", found)
