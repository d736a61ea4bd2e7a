"""Reads the data sets. MIDI is read by tutti, which is fast and gives the baselines the notes that the models get."""

import csv
import json
import subprocess
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

TUTTI = Path(__file__).resolve().parents[3] / "bin" / "tutti"
RATE = 22050
NOTE = np.dtype([("start", float), ("end", float), ("pitch", int), ("velocity", int)])


@dataclass(frozen=True, eq=False)
class Piece:
    """A file, with its row of the manifest."""

    path: Path
    row: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.row[column]

    def beside(self, suffix: str) -> Path:
        return self.path.with_suffix(suffix)


@dataclass
class Data:
    """The folder of data sets, and one to unpack their archives in."""

    root: Path
    scratch: Path

    def folder(self, name: str) -> Path:
        """Return the folder that holds a set's files."""
        unpacked = self.scratch / name.replace("/", "-")
        if not unpacked.exists():
            archives = list((self.root / name).glob("*.tar.gz"))
            if not archives:
                return self.root / name
            with tarfile.open(archives[0]) as files:
                files.extractall(unpacked, filter="data")
        return unpacked

    def pieces(self, name: str) -> list[Piece]:
        """List a set's pieces. The manifest's set column may name another set that holds a file."""
        rows = read_csv(self.folder(name) / "manifest.csv")
        return [Piece(self.folder(row.get("set", name)) / row["path"], row) for row in rows]


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_lab(path: Path) -> list[tuple[float, float, str]]:
    """Read the start, end and label of each span of a .lab file."""
    return [(float(start), float(end), label) for start, end, label in map(str.split, path.read_text().splitlines())]


def read_beats(piece: Piece) -> np.ndarray:
    return np.loadtxt(piece.beside(".beats.txt"), usecols=0)


def read_audio(piece: Piece) -> np.ndarray:
    """Decode a recording to mono samples at RATE."""
    command = ["ffmpeg", "-nostdin", "-v", "error", "-i", str(piece.path), "-ac", "1", "-ar", str(RATE), "-f", "f32le"]
    return np.frombuffer(subprocess.check_output([*command, "-"]), "<f4")


def where(pieces: Iterable[Piece], **cells: str) -> list[Piece]:
    return [piece for piece in pieces if all(piece[column] == cell for column, cell in cells.items())]


def grouped(pieces: Iterable[Piece], column: str) -> dict[str, list[Piece]]:
    """Group pieces by a column, in the order of its values."""
    groups = defaultdict(list)
    for piece in pieces:
        groups[piece[column]].append(piece)
    return dict(sorted(groups.items()))


def tutti_lines(pieces: list[Piece], *args: str) -> Iterator[str]:
    """Run a command of tutti on some pieces, and yield the lines of its output. Its warnings are dropped."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        paths = "\n".join(str(piece.path) for piece in pieces)
        command = [str(TUTTI), *args, "--files-from", "-"]
        done = subprocess.run(command, input=paths, stdout=output, stderr=subprocess.PIPE, encoding="utf-8")
        if done.returncode:
            raise SystemExit(done.stderr)
        output.seek(0)
        yield from output


def read_notes(pieces: list[Piece]) -> dict[Piece, np.ndarray]:
    """Read each piece's pitched notes, in the order of their starts. A note ends when its key is released."""
    by_path = {}
    for file in map(json.loads, tutti_lines(pieces, "notes", "--format", "jsonl")):
        notes = [(n["start"], n["end"], n["pitch"], n["velocity"]) for n in file["notes"] if not n["drum"]]
        by_path[file["file"]] = np.array(notes, NOTE)
    return {piece: by_path[str(piece.path)] for piece in pieces}


def read_stream(pieces: list[Piece], feature: str) -> dict[Piece, np.ndarray]:
    """Read one of tutti's feature streams for each piece. A row has its time, then the feature's columns."""
    rows = csv.reader(tutti_lines(pieces, "features", "--features", feature))
    columns = len(next(rows)) - 1
    by_path = defaultdict(list)
    for path, *cells in rows:
        by_path[path].append([float(cell) for cell in cells])
    return {piece: np.reshape(by_path[str(piece.path)], (-1, columns)) for piece in pieces}
