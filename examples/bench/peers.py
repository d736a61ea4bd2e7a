"""The same jobs, done by other tools. Importing them is never timed."""

import subprocess
import warnings
from pathlib import Path

import librosa
import mido
import music21
import numpy as np
import pretty_midi
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

warnings.simplefilter("ignore")
vars(np)["int"] = int  # pretty_midi 0.2.9 uses this removed alias


def pretty_midi_load(paths: list[Path]) -> int:
    """Load files, and count their notes."""
    return sum(len(part.notes) for path in paths for part in pretty_midi.PrettyMIDI(str(path)).instruments)


def pretty_midi_chroma(paths: list[Path]) -> list[np.ndarray]:
    """Load files, and take one feature of each."""
    return [pretty_midi.PrettyMIDI(str(path)).get_pitch_class_histogram(use_duration=True) for path in paths]


def mido_load(paths: list[Path]) -> None:
    """Parse files into messages."""
    for path in paths:
        mido.MidiFile(path, clip=True)


def music21_key_and_chords(paths: list[Path]) -> None:
    """Find each file's key, and the root and quality of each of its chords."""
    for path in paths:
        score = music21.converter.parseFile(path, forceSource=True, storePickle=False)
        score.analyze("key")
        for chord in score.chordify().recurse().getElementsByClass(music21.chord.Chord):
            _ = chord.root(), chord.quality


def librosa_mel(samples: np.ndarray) -> None:
    """Compute what the mel feature computes."""
    power = librosa.feature.melspectrogram(y=samples, sr=22050, n_fft=1024, hop_length=441, n_mels=64)
    librosa.power_to_db(power, top_db=None)


def librosa_features(path: Path) -> None:
    """Load a recording, and compute its mel spectrogram and chroma, with no model."""
    samples, rate = librosa.load(path, sr=22050)
    librosa_mel(samples)
    librosa.feature.chroma_stft(y=samples, sr=rate, n_fft=4096, hop_length=1102, tuning=0.0)


def librosa_beats(path: Path) -> None:
    """Load a recording, and track its beats."""
    samples, rate = librosa.load(path, sr=22050)
    librosa.beat.beat_track(y=samples, sr=rate)


def librosa_pitch(path: Path) -> None:
    """Load a recording, and track its pitch with pYIN, every 10 ms in steps of 20 cents."""
    samples, rate = librosa.load(path, sr=22050)
    librosa.pyin(samples, sr=rate, fmin=65, fmax=1047, hop_length=220, resolution=0.2)


def scikit_learn_classifier(paths: list[Path]) -> None:
    """Cross-validate and fit the simplest classifier of a folder for each label."""
    rows, labels = pretty_midi_chroma(paths), [path.parent.name for path in paths]
    model = make_pipeline(StandardScaler(), LogisticRegression())
    cross_val_score(model, rows, labels)
    model.fit(rows, labels)


def tonal_names(folder: Path, fingerings: bytes) -> None:
    """Name ukulele fingerings, one a line, with the tonal that is installed in a folder."""
    script = """
        const { Chord, Note } = require("tonal");
        const names = require("fs").readFileSync(0, "utf8").trim().split("\\n").map((line) => {
          const pitches = line.split(" ").map((fret, string) => [67, 60, 64, 69][string] + Number(fret));
          return Chord.detect(pitches.sort().map(Note.fromMidi));
        });
        console.log(JSON.stringify(names));
    """
    subprocess.run(["node", "-e", script], cwd=folder, input=fingerings, stdout=subprocess.DEVNULL, check=True)
