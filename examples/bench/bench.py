"""Times tutti beside its peers, and prints the tables of docs/performance.md. Run it with make bench."""

import argparse
import csv
import gc
import os
import sys
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import soundfile
import torch

import networks
import peers
from measure import ROOT, TUTTI, cores, go_benchmarks, key_to_line, peak_megabytes, run, seconds, tutti

SMALL = ROOT / "examples" / "tunes" / "minuet.mid"
PLUGINS = sorted(path.name.removeprefix("tutti-") for path in (ROOT / "plugins").glob("tutti-*"))


@dataclass
class Bench:
    """The inputs, which are unpacked or made when first needed."""

    data: Path
    scratch: Path

    def unpack(self, archive: str) -> Path:
        folder = self.scratch / Path(archive).parent
        with tarfile.open(self.data / archive) as files:
            files.extractall(folder, filter="data")
        return folder

    @cached_property
    def style(self) -> Path:
        return self.unpack("style/style.tar.gz")

    @cached_property
    def sample(self) -> list[Path]:
        """Every tenth file of the style corpus."""
        return sorted(self.style.rglob("*.mid"))[::10]

    @cached_property
    def bands(self) -> list[Path]:
        """Every other arrangement that people made."""
        folder = self.unpack("band/band.tar.gz")
        return sorted(path for kind in ["pop", "genre", "jazz"] for path in folder.rglob(f"rwc-{kind}/*.mid"))[::2]

    @cached_property
    def songs(self) -> list[Path]:
        return sorted(self.unpack("chord/chords.tar.gz").rglob("pop909/*.mid"))[::100]

    @cached_property
    def tunes(self) -> list[Path]:
        return sorted(self.unpack("melody/melody.tar.gz").rglob("*.mid"))

    def recording(self, length: int, kind: str) -> Path:
        """Some seconds of the emotion set's clips, end to end, in 44.1 kHz stereo."""
        clips = sorted((self.data / "emotion" / "audio").rglob("*.ogg"))[: length // 10 + 1]
        joined, path = self.scratch / "joined.wav", self.scratch / f"{length}.{kind}"
        soundfile.write(joined, np.concatenate([soundfile.read(clip)[0] for clip in clips])[: length * 22050], 22050)
        run("ffmpeg", "-y", "-i", joined, "-ar", "44100", "-ac", "2", path)
        return path


def duration(value: float) -> str:
    scale, unit = next(
        (scale, unit) for scale, unit in [(1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")] if value * scale >= 1
    )
    return f"{value * scale:.3g} {unit}"


def row(what: str, ours: float, peer: str = "", theirs: float = 0) -> None:
    beside = f"{peer} | {duration(theirs)} | {theirs / ours:.{0 if theirs > 20 * ours else 2}f}" if peer else " | | "
    print(f"| {what} | {duration(ours)} | {beside} |", flush=True)


def folder(name: str, paths: list[Path]) -> None:
    load = seconds(lambda: peers.pretty_midi_load(paths), runs=1)
    jobs = [
        "classify --format=jsonl",
        *(f"classify --format=jsonl --plugins={plugin}" for plugin in PLUGINS),
        "classify --format=jsonl --timeline",
        "classify --format=jsonl --timeline --outputs=chord.chord,melody.surprise",
        "features",
    ]
    for job in jobs:
        ours = tutti(*job.split(), *paths, runs=1 if job.endswith("--timeline") else 3)
        row(f"{len(paths)} {name} files: {job}", ours, "pretty_midi loads", load)


def folders(b: Bench) -> None:
    with cores(1):
        folder("style", b.sample)
        folder("band", b.bands)
        row(
            "notes --format jsonl",
            tutti("notes", "--format=jsonl", *b.sample),
            "mido parses",
            seconds(lambda: peers.mido_load(b.sample), 1),
        )
        one_core = tutti("classify", "--format=jsonl", b.style, runs=1)
    with cores(2):
        row(
            "classify the whole corpus, two cores",
            tutti("classify", "--format=jsonl", b.style, runs=1),
            "tutti, one core",
            one_core,
        )


def files(b: Bench) -> None:
    script = "import numpy, pretty_midi, sys; numpy.int = int; pretty_midi.PrettyMIDI(sys.argv[1])"
    python = seconds(lambda: run(sys.executable, "-c", script, SMALL), 5)
    row(
        "classify one small file, all plugins",
        tutti("classify", SMALL, runs=21),
        "Python starts, pretty_midi loads",
        python,
    )
    row("notes of one small file", tutti("notes", SMALL, runs=21), "the same", python)
    row("features of one small file", tutti("features", SMALL, runs=21), "the same", python)
    with cores(1):
        for name, songs in [("one song", b.songs[:1]), (f"{len(b.songs)} songs", b.songs)]:
            ours = tutti("classify", "--format=jsonl", "--timeline", "--plugins=chord", *songs, runs=11)
            row(f"key and chords of {name}", ours, "music21", seconds(lambda: peers.music21_key_and_chords(songs), 1))  # noqa: B023
    for name, figures in go_benchmarks("./host/midifile", "DataSets", "5x").items():
        theirs = figures["gomidi-ns/note"] / 1e9
        row(
            f"decode a note, {name.split('/')[1]} set",
            theirs / figures["times-gomidi-recycling"],
            "gomidi's ReadFrom",
            theirs,
        )


def live(b: Bench) -> None:
    for name, figures in go_benchmarks("./host/internal/supervisor", "KeyPress", "600x").items():
        for quantile in ["p50", "p99"]:
            what = f"key to answers, {'all plugins' if name.endswith('all') else 'chord alone'}, {quantile}"
            row(
                what,
                figures[f"key-{quantile}-µs"] / 1e6,
                "echo to as many empty plugins",
                figures[f"echo-{quantile}-µs"] / 1e6,
            )
    tune = [60 + 7 * i % 12 for i in range(201)]
    keys = [bytes([0x80, before, 0, 0x90, pitch, 80]) for before, pitch in pairwise(tune)]
    ours = key_to_line([TUTTI, "live", "--stdin", "--format=jsonl"], keys, b'"next_pitch"')
    theirs = key_to_line(["sh", "-c", "cat | cat | cat"], [b"key\n"] * len(keys), b"key")
    for name, place in [("p50", len(keys) // 2), ("p95", len(keys) * 95 // 100)]:
        row(f"key on a pipe to the melody's JSON line, {name}", ours[place], "three cats in a pipe", theirs[place])
    row("live --replay --speed max, one song", tutti("live", "--replay", b.songs[0], "--speed=max", "--format=jsonl"))


def views(_: Bench) -> None:
    for package, view in [("./host/cmd/tutti", "dashboard"), ("./host/internal/web", "web")]:
        for name, figures in go_benchmarks(package, "KeyTo|Upload", "200x").items():
            for unit, value in figures.items():
                scale = {"ms": 1e3, "µs": 1e6, "ns/op": 1e9}.get(unit.rsplit("-", 1)[-1])
                if scale and value:
                    row(f"{view}: {name} {unit.rpartition('-')[0]}".strip(), value / scale)


def audio(b: Bench) -> None:
    with cores(1):
        for length, kind in [(10, "wav"), (600, "wav"), (600, "flac"), (600, "mp3")]:
            path = b.recording(length, kind)
            theirs = seconds(lambda: peers.librosa_features(path))  # noqa: B023
            for plugins in ["chord,emotion", ",".join(PLUGINS)]:
                ours = tutti("classify", "--plugins", plugins, path)
                row(f"{length} s of {kind.upper()}: {plugins}", ours, "librosa: load, mel, chroma", theirs)
        song, short = b.recording(180, "wav"), b.recording(60, "wav")
        theirs = seconds(lambda: peers.librosa_beats(song))
        row("beats of 180 s", tutti("classify", "--timeline", "--plugins=rhythm", song), "librosa", theirs)
        row("chart of 180 s", tutti("chord", "sheet", song))
        row("features of 180 s", tutti("features", song))
        peers.librosa_pitch(short)  # it is compiled on its first call
        theirs = seconds(lambda: peers.librosa_pitch(short), 1)
        row("pitch of 60 s", tutti("features", "--features=f0", short), "librosa's pYIN", theirs)
        noise = np.random.default_rng(1).uniform(-1, 1, 60 * 22050).astype(np.float32)
        theirs = seconds(lambda: peers.librosa_mel(noise), 9) / 60
    row(
        "mel spectrogram of a second",
        go_benchmarks("./host/features", "Audio/mel", cpus=1)["Audio/mel"]["ns/op"] / 1e9,
        "librosa",
        theirs,
    )


def verbs(b: Bench) -> None:
    out = b.scratch / "out"
    row("melody compose", tutti("melody", "compose", "--seed=1", "--out", out, "--force"))
    for name, path in [("a small file", SMALL), ("a band", max(b.bands, key=lambda path: path.stat().st_size))]:
        row(f"chord sheet of {name}", tutti("chord", "sheet", path, runs=11))
        for kind in ["lab", "jams"]:
            row(f"classify {name} to .{kind}", tutti("classify", "--timeline", "--format", kind, path, runs=11))
        row(f"classify --report of {name}", tutti("classify", "--report", b.scratch / "a.html", "--force", path))
    with (b.data / "chord" / "ukulele.csv").open() as dictionary:
        fingerings = [entry["frets"] for entry in csv.DictReader(dictionary)]
    for some in [fingerings[:1], fingerings]:
        feed = "\n".join(some).encode()
        theirs = seconds(lambda: peers.tonal_names(Path(sys.prefix), feed))  # noqa: B023
        row(f"chord lookup of {len(some)}", tutti("chord", "lookup", "--format=jsonl", feed=feed), "tonal", theirs)
    row("classify 5,335 coded songs", tutti("classify", "--format=jsonl", b.data / "cantometrics" / "data.csv"))

    labelled = [b.scratch / "labelled" / str(i % 3) / f"{i}.mid" for i in range(len(b.sample))]
    for link, path in zip(labelled, b.sample, strict=True):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.hardlink_to(path)
    ours = tutti("style", "train", "--no-bars", b.scratch / "labelled", "--out", out, "--force", runs=1)
    row(
        f"style train --no-bars on {len(labelled)} files",
        ours,
        "pretty_midi and scikit-learn",
        seconds(lambda: peers.scikit_learn_classifier(labelled), 1),
    )


def network_steps(_: Bench) -> None:
    ours = go_benchmarks("./models/nn", "LiveStep|TrainingStep", cpus=1)
    with cores(1):
        for name, (live_step, training_step) in networks.steps().items():
            with torch.inference_mode():
                row(
                    f"{name} network, a live step",
                    ours[f"LiveStep/{name}"]["ns/op"] / 1e9,
                    "PyTorch",
                    seconds(live_step, 2001),
                )
            row(
                f"{name} network, a training step",
                ours[f"TrainingStep/{name}"]["ns/op"] / 1e9,
                "PyTorch",
                seconds(training_step, 31),
            )


def memory(b: Bench) -> None:
    many = b.scratch / "many.txt"
    many.write_text("".join(f"{b.tunes[i % len(b.tunes)]}\n" for i in range(100_000)))
    print("\n| host and all plugins | peak resident memory | of that, files |\n| --- | --- | --- |")
    jobs: dict[str, list[str | Path]] = {
        "live, one song": ["live", "--replay", b.songs[0], "--speed=20", "--format=jsonl"],
        "classify the style corpus": ["classify", "--format=jsonl", b.style],
        "the same with --timeline": ["classify", "--format=jsonl", "--timeline", b.style],
        "classify 100,000 tunes": ["classify", "--format=jsonl", "--files-from", many],
    }
    for what, arguments in jobs.items():
        resident, mapped = peak_megabytes(*arguments)
        print(f"| {what} | {resident:.0f} MB | {mapped:.0f} MB |", flush=True)


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in [folders, files, live, views, audio, verbs, network_steps, memory]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("parts", nargs="*", help=f"some of: {' '.join(PARTS)}")
    arguments = parser.parse_args()
    gc.freeze()  # or the peers would pay for collecting among all that is imported here
    os.environ["DATA"] = str(arguments.data.resolve())
    print("| job | tutti | peer | its time | times as fast |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch  # no settings or plugins of the user's
        bench = Bench(arguments.data.resolve(), Path(scratch))
        for name in arguments.parts or PARTS:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
