"""Write a tutti plugin in Python: fill in a Plugin and call serve.

The types are those of the Go SDK, and docs/protocol.md in tutti gives their
meaning. Needs Python 3.9 and grpcio.
"""

from __future__ import annotations

import dataclasses
import json
import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

import tutti_wire as wire
from tutti_wire import Error

__all__ = [
    "Answers", "Cadence", "Change", "Error", "Frame", "Hint", "Input", "Listener", "Model", "Note",
    "Option", "Output", "Plugin", "Prediction", "Record", "Row", "Series", "Session", "serve", "shares",
]  # fmt: skip

Medium = Literal["midi", "audio", "table"]


@dataclass
class Plugin:
    """What can be said before the model is loaded. Load gets a value for every option."""

    name: str
    title: str
    version: str
    load: Callable[[dict[str, str]], Model]
    options: Sequence[Option] = ()
    env: Sequence[str] = ()  # variables that it reads, beyond those that every plugin gets


@dataclass
class Option:
    """A setting that users change with --set plugin.option=value."""

    name: str
    help: str
    default: str = ""
    choices: Sequence[str] = ()
    file: bool = False  # the value is a path
    changeable: bool = False  # while playing; the listener then has a method change(change, answers)
    suggestions: Sequence[str] = ()  # values that a view offers where any text is allowed


@dataclass
class Model:
    """A loaded plugin. Start is called for each piece."""

    inputs: Sequence[Input]
    outputs: Sequence[Output]
    start: Callable[[Session], Listener]
    version: str = ""  # names the weights, so that a study can be repeated


@dataclass
class Cadence:
    """How often measures give a row. The default is on each note."""

    every: float = 0.0  # seconds
    at_end: bool = False
    window: bool = False  # a row covers the time since the row before, not the piece so far


@dataclass
class Input:
    """Asks for features, such as "notes@1" (see tutti features --list), and outputs, such as "chord.chord"."""

    medium: Medium
    features: Sequence[str] = ()
    cadence: Cadence = field(default_factory=Cadence)
    rate: int = 0  # in hertz, of the feature samples@1; 0 means 22,050


@dataclass
class Hint:
    """Suggests how to draw an output, and carries what the drawing needs."""

    show: Literal["headline", "pitches", "note", "fretboard", "history", "map", "plane", "pulse", "detail"]
    tuning: Sequence[int] = ()
    places: Sequence[dict[str, float]] = ()  # a latitude and a longitude for each label
    x: str = ""
    y: str = ""
    corners: Sequence[str] = ()
    target: Sequence[float] = ()
    option: str = ""  # that sets the target
    key: str = ""  # the output that gives a headline's key


@dataclass
class Output:
    """One kind of answer."""

    id: str
    title: str
    kind: Literal["class", "number", "point", "text", "vector"]
    labels: Sequence[str] = ()
    names: Sequence[str] = ()  # the labels as people read them
    scope: Literal["", "timeline", "summary"] = ""
    min: float = 0.0
    max: float = 0.0
    unit: str = ""
    hint: Hint | None = None
    size: int = 0  # of a vector
    help: str = ""


class Session(NamedTuple):
    """Describes one piece."""

    medium: str
    live: bool  # each answer is wanted at once
    timeline: bool  # answers over time are wanted, not only the summary


class Change(NamedTuple):
    """A new value for a changeable option. The listener's change method raises Error to refuse it."""

    time: float
    option: str
    value: str


class Listener(Protocol):
    """Hears one piece. Raise Error to refuse it."""

    def hear(self, frame: Frame, answers: Answers) -> None: ...


@dataclass
class Series:
    """A feature's new rows. numpy.asarray(values).reshape(-1, width) makes a matrix without a copy."""

    width: int
    times: Sequence[float]
    values: Sequence[float]  # row after row

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[tuple[float, Sequence[float]]]:
        """Yields each row's time and values."""
        for i, time in enumerate(self.times):
            yield time, self.values[i * self.width : (i + 1) * self.width]


class Note(NamedTuple):
    """A row of the feature notes@1."""

    time: float
    change: str  # struck, released or silent
    pitch: int
    velocity: int
    length: float  # seconds since it was struck


class Row(NamedTuple):
    """A row of a table."""

    line: int
    cells: list[str]


@dataclass
class Frame:
    """What has happened since the frame before, which may be nothing."""

    time: float  # the piece has been heard up to here
    end: bool
    features: dict[str, Series]  # in the order that the Input lists them
    rows: list[Row]
    # The new predictions of each output that the Input lists. Each also has a row in features, with its value.
    outputs: dict[str, list[Prediction]] = field(default_factory=dict)

    def notes(self) -> Iterator[Note]:
        """Yields the new rows of notes@1."""
        for time, (change, pitch, velocity, length) in self.features["notes@1"]:
            yield Note(time, ("struck", "released", "silent")[int(change)], int(pitch), int(velocity), length)


@dataclass
class Prediction:
    """One answer. Set the fields that the output's kind and hint use."""

    output: str
    time: float = 0.0
    end: float = 0.0
    label: str = ""  # tutti fills in the most probable one
    display: str = ""
    probabilities: Sequence[float] = ()
    labels: Sequence[str] = ()  # if the output lists none
    value: float = 0.0
    x: float = 0.0
    y: float = 0.0
    pitches: Sequence[int] = ()
    frets: Sequence[int] = ()
    evidence: Sequence[tuple[str, float]] = ()  # reasons and their weights
    remark: str = ""
    abstain: str = ""  # why there is no answer
    names: Sequence[str] = ()  # the labels as people read them
    vector: Sequence[float] = ()


@dataclass
class Record:
    """The answer for one item of a table."""

    id: str
    summary: Sequence[Prediction] = ()
    warnings: Sequence[str] = ()
    error: str = ""


class Answers:
    """Collects what a listener says about a frame. Each call copies what it is given."""

    def __init__(self, session: Session) -> None:
        self._timeline = session.timeline
        self._reply = bytearray()

    def add(self, prediction: Prediction) -> None:
        """Gives a prediction for a moment."""
        if self._timeline:
            self._reply += wire.nested(3, _encode(prediction))

    def summarise(self, prediction: Prediction) -> None:
        """Gives a prediction for the whole piece, on the frame that ends it."""
        self._reply += wire.nested(4, _encode(prediction))

    def record(self, record: Record) -> None:
        """Gives the answer for an item of a table."""
        summary = b"".join(wire.nested(2, _encode(p)) for p in record.summary)
        warnings = wire.texts(3, record.warnings)
        self._reply += wire.nested(5, wire.text(1, record.id) + summary + warnings + wire.text(4, record.error))

    def set_hint(self, output: str, hint: Hint | None) -> None:
        """Replaces an output's hint for the rest of the session."""
        self._reply += wire.nested(7, wire.text(1, output) + wire.text(2, _document(hint)))

    def warn(self, warning: str) -> None:
        """Tells the user something about the piece."""
        self._reply += wire.texts(6, [warning])


def shares(scores: Sequence[float]) -> list[float]:
    """Scales counts or scores, none negative, to probabilities. If all are 0 they share alike."""
    total = sum(scores)
    return [score / total if total else 1 / len(scores) for score in scores]


def serve(plugin: Plugin) -> None:
    """Runs the plugin until tutti is done with it.

    Started by hand it prints its description or, with --debug SOCKET, waits there for tutti --attach.
    """
    service = _Service(plugin)
    if sys.argv[1:2] == ["--debug"]:
        wire.serve_by_hand(service, plugin.name, sys.argv[2:])
    elif wire.HOSTED:
        wire.serve_host(service)
    else:
        print(_document(plugin))


class _Service:
    """The plugin's end of plugin.proto, whose field numbers these are."""

    model: Model

    def __init__(self, plugin: Plugin) -> None:
        self.plugin = plugin

    def describe(self) -> bytes:
        return wire.text(1, _document(self.plugin))

    def load(self, request: wire.Message) -> bytes:
        given = {entry.text(1): entry.text(2) for entry in request.messages(1)}
        options = {}
        for option in self.plugin.options:
            value = given.get(option.name, option.default)
            options[option.name] = next((c for c in option.choices if c.casefold() == value.casefold()), value)
        self.model = self.plugin.load(options)
        return wire.text(1, _document(self.model))

    def listen(self, frames: Iterator[wire.Message]) -> Iterator[bytes]:
        model = self.model
        sessions: dict[int, tuple[Session, Listener]] = {}
        for message in frames:
            number = message.integer(1)
            if message.integer(5):
                sessions.pop(number, None)
                continue
            try:
                for start in message.messages(2):
                    session = Session(start.text(1), bool(start.integer(2)), bool(start.integer(3)))
                    sessions[number] = session, model.start(session)
                session, listener = sessions.pop(number)
                frame, answers = _decode(message), Answers(session)
                listener.hear(frame, answers)
                _change(listener, message.messages(8), answers)
                if not frame.end:
                    sessions[number] = session, listener
                reply = bytes(answers._reply)
            except Exception as error:
                reply = wire.text(2, wire.explain(error))
            yield wire.integer(1, number) + reply


def _change(listener: Any, changes: list[wire.Message], answers: Answers) -> None:
    for index, change in enumerate(changes):
        try:
            listener.change(Change(change.double(1), change.text(2), change.text(3)), answers)
        except Error as error:
            answers._reply += wire.nested(8, wire.integer(1, index) + wire.text(2, wire.explain(error)))


def _document(value: Plugin | Model | Hint | None) -> str:
    def plain(item: Any) -> Any:
        if dataclasses.is_dataclass(item):
            return {name: member for name, member in vars(item).items() if not callable(member)}
        return item.tolist() if hasattr(item, "tolist") else list(item)  # such as numpy's arrays and numbers

    return json.dumps(value, default=plain, indent=2)


def _decode(frame: wire.Message) -> Frame:
    features = {
        s.text(1): Series(s.integer(2), array("d", s.data(3)), array("f", s.data(4))) for s in frame.messages(6)
    }
    rows = [Row(row.integer(1), row.texts(2)) for row in frame.messages(7)]
    outputs = {s.text(1): [_prediction(p) for p in s.messages(5)] for s in frame.messages(6) if "." in s.text(1)}
    return Frame(frame.double(3), bool(frame.integer(4)), features, rows, outputs)


def _prediction(m: wire.Message) -> Prediction:
    return Prediction(
        m.text(1), m.double(2), m.double(3), m.text(4), m.text(5), array("f", m.data(6)), m.texts(7),
        m.double(8), m.double(9), m.double(10), m.signed(11), m.signed(12),
        [(e.text(1), e.double(2)) for e in m.messages(13)], m.text(14), m.text(15), m.texts(16),
        array("f", m.data(17)),
    )  # fmt: skip


def _encode(p: Prediction) -> bytes:
    return b"".join([
        wire.text(1, p.output), wire.double(2, p.time), wire.double(3, p.end),
        wire.text(4, p.label), wire.text(5, p.display),
        wire.floats(6, p.probabilities), wire.texts(7, p.labels),
        wire.double(8, p.value), wire.double(9, p.x), wire.double(10, p.y),
        wire.signed(11, p.pitches), wire.signed(12, p.frets),
        *(wire.nested(13, wire.text(1, text) + wire.double(2, weight)) for text, weight in p.evidence),
        wire.text(14, p.remark), wire.text(15, p.abstain), wire.texts(16, p.names), wire.floats(17, p.vector),
    ])  # fmt: skip
