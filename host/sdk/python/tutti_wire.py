"""The handshake, the server and the encoding behind tutti.py.

Messages are few and flat, so they are encoded here. Generated code would tie a
plugin to one version of the protobuf package.
"""

from __future__ import annotations

import contextlib
import hmac
import io
import os
import struct
import sys
import traceback
from array import array
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Protocol

HOSTED = os.environ.get("TUTTI_PLUGIN") == "listen"
MAX_MESSAGE_BYTES = 256 << 20

if HOSTED:
    # Standard output is for the handshake alone, so whatever the plugin prints goes to standard error.
    _handshake = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if isinstance(sys.stderr, io.TextIOWrapper):  # on Windows, a pipe has the local code page
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Standard input is read under another number. On Windows, numpy and scipy look at it as they load, and would
    # wait for ever behind our read.
    _lifeline = os.dup(0)
    with open(os.devnull, "rb") as _nothing:
        os.dup2(_nothing.fileno(), 0)


class Error(Exception):
    """Refuses a piece or an option, with a message for the user."""


def explain(error: Exception) -> str:
    """Words an exception for the user. One that was not meant also prints its traceback."""
    if isinstance(error, Error):
        return str(error) or "refused"
    traceback.print_exc()
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"panic: {type(error).__name__}: {error} ({place.filename}:{place.lineno})"


class Message:
    """A decoded message, read by field number."""

    def __init__(self, data: bytes) -> None:
        self.fields: dict[int, list[Any]] = {}
        at = 0
        while at < len(data):
            key, at = _read_varint(data, at)
            value: int | bytes
            if key & 7 == 0:
                value, at = _read_varint(data, at)
            else:
                size, at = _read_varint(data, at) if key & 7 == 2 else ({1: 8, 5: 4}[key & 7], at)
                value, at = data[at : at + size], at + size
            self.fields.setdefault(key >> 3, []).append(value)

    def integer(self, number: int) -> int:
        return int(self.fields.get(number, [0])[-1])

    def data(self, number: int) -> bytes:
        return bytes(self.fields.get(number, [b""])[-1])

    def double(self, number: int) -> float:
        return float(struct.unpack("<d", self.data(number) or bytes(8))[0])

    def text(self, number: int) -> str:
        return self.data(number).decode()

    def texts(self, number: int) -> list[str]:
        return [item.decode() for item in self.fields.get(number, [])]

    def signed(self, number: int) -> list[int]:
        data, at, values = self.data(number), 0, []
        while at < len(data):
            zigzag, at = _read_varint(data, at)
            values.append(zigzag >> 1 ^ -(zigzag & 1))
        return values

    def messages(self, number: int) -> list[Message]:
        return [Message(item) for item in self.fields.get(number, [])]


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while data[at] & 0x80:
        value, shift, at = value | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


def _varint(value: int) -> bytes:
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def integer(number: int, value: int) -> bytes:
    return _varint(number << 3) + _varint(value)


def double(number: int, value: float) -> bytes:
    return _varint(number << 3 | 1) + struct.pack("<d", value) if value else b""


def nested(number: int, data: bytes) -> bytes:
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def text(number: int, value: str) -> bytes:
    return texts(number, [value]) if value != "" else b""


def texts(number: int, values: Iterable[str]) -> bytes:
    return b"".join(nested(number, str(value).encode(errors="replace")) for value in values)


def floats(number: int, values: Iterable[float]) -> bytes:
    return nested(number, array("f", values).tobytes())


def signed(number: int, values: Iterable[int]) -> bytes:
    return nested(number, b"".join(_varint(2 * n if n >= 0 else -2 * n - 1) for n in map(int, values)))


class Service(Protocol):
    def describe(self) -> bytes: ...
    def load(self, request: Message) -> bytes: ...
    def listen(self, frames: Iterator[Message]) -> Iterator[bytes]: ...


def _server(service: Service, token: str = "") -> Any:
    import grpc  # a plugin's tests and training scripts import this module without serving

    def load(request: bytes, context: Any) -> Any:
        try:
            return service.load(Message(request))
        except Exception as error:
            return context.abort(grpc.StatusCode.UNKNOWN, explain(error))

    methods = {
        "Describe": grpc.unary_unary_rpc_method_handler(lambda *_: service.describe()),
        "Load": grpc.unary_unary_rpc_method_handler(load),
        "Listen": grpc.stream_stream_rpc_method_handler(lambda frames, _: service.listen(map(Message, frames))),
    }
    handler = grpc.method_handlers_generic_handler("tutti.v1.Plugin", methods)

    def route(call: Any) -> Any:
        """Finds no method for a caller without the token."""
        given = dict(call.invocation_metadata).get("tutti-token", "")
        return handler.service(call) if not token or hmac.compare_digest(given.encode(), token.encode()) else None

    return grpc.server(
        ThreadPoolExecutor(max_workers=4),
        handlers=[SimpleNamespace(service=route)],
        options=[("grpc.max_receive_message_length", MAX_MESSAGE_BYTES), ("grpc.so_reuseport", 0)],
    )


def serve_host(service: Service) -> None:
    """Answers the tutti that started this process, and exits with it."""
    server = _server(service, os.environ.pop("TUTTI_PLUGIN_TOKEN", ""))
    if os.name == "nt":
        address = f"tcp|127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    else:
        socket = Path(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin")
        server.add_insecure_port(f"unix:{socket}")
        address = f"unix|{socket}"
    server.start()
    os.write(_handshake, f"1|1|{address}|grpc\n".encode())
    while os.read(_lifeline, 4096):
        pass
    sys.stderr.flush()
    os._exit(0)  # without waiting for a listener that is busy


def serve_by_hand(service: Service, name: str, args: list[str]) -> None:
    """Answers one tutti after another on the socket that args names, until Ctrl-C."""
    if len(args) != 1:
        sys.exit("--debug takes the path of a socket to make, such as debug.sock")
    socket = Path(args[0]).absolute()
    if socket.exists() and not socket.is_socket():
        sys.exit(f"{socket} already exists")
    server = _server(service)
    server.add_insecure_port(f"unix:{socket}")
    socket.chmod(0o600)
    server.start()
    print(f"waiting for tutti: run it with --attach {name}={socket}", file=sys.stderr)
    with contextlib.suppress(KeyboardInterrupt):
        server.wait_for_termination()
    server.stop(0).wait()
