"""A client for any game, written from docs/wire.md and wire.fbs. A game's payloads and states are bytes."""

import asyncio
import contextlib
import importlib
import secrets
from collections import Counter
from typing import Any, Callable

import flatbuffers
import websockets
from patchlight.Body import Body
from patchlight.Call import Call
from patchlight.Refusal import Refusal

PATIENCE = 60
ACK_PERIOD = 0.25


class Refused(Exception):
    def __init__(self, refusal: int, detail: bytes | None) -> None:
        super().__init__(refusal, detail)
        self.refusal = refusal


def make(table: str, /, **fields: Any) -> Any:
    """Builds a table or struct by its full name, since flatc's classes take no arguments."""
    value = getattr(importlib.import_module(table), table.rpartition(".")[2] + "T")()
    assert fields.keys() <= vars(value).keys(), fields
    vars(value).update(fields)
    return value


def pack(table: str, /, **fields: Any) -> bytes:
    builder = flatbuffers.Builder(256)
    builder.Finish(make(table, **fields).Pack(builder))
    return bytes(builder.Output())


def unpack(table: str, data: bytes) -> Any:
    return make(table).InitFromBuf(data, int.from_bytes(data[:4], "little"))


def items(vector: Any) -> list[Any]:
    """A vector comes as None, a list or, where NumPy is installed, an array."""
    return [] if vector is None else list(vector)


def patched(state: bytes, patch: bytes) -> bytes:
    values = iter(patch[(len(state) + 7) // 8:])
    result = bytes(next(values) if patch[i // 8] >> i % 8 & 1 else old for i, old in enumerate(state))
    assert next(values, None) is None, "the patch is longer than its mask says"
    return result


class Client:
    """For one task at a time: a send in the middle of a resume would overtake what is sent again."""

    def __init__(self, url: str, game: str) -> None:
        self.url, self.game = url, game
        self.device = secrets.token_hex(32)
        self._news = asyncio.Event()
        self._begin_stay(None)

    def _begin_stay(self, login: Any) -> None:
        self.login = login
        self.entities: dict[int, bytes] = {}
        self.patches: Counter[int] = Counter()
        self.avatar = 0
        self._sent = self._received = self._input_sent = self._input_done = 0
        self._unacked: dict[int, dict[str, Any]] = {}
        self._inbox: list[bytes] = []
        self._replies: dict[int, bytes] = {}

    async def connect(self) -> None:
        self._is_playing = False
        self._answers: list[tuple[str, Any]] = []
        self._pongs: dict[int, Any] = {}
        self._reason: int | None = None
        self.socket = await websockets.connect(self.url, open_timeout=PATIENCE, ping_interval=None)
        self._reader = asyncio.create_task(self._read())
        await self._write("Hello", protocol=1, game=self.game)
        self.welcome = await self._answer("Welcome")
        self._acker = asyncio.create_task(self._acknowledge())

    async def ask(self, call: str, answer: str = "LoggedIn", **fields: Any) -> Any:
        """Makes an account call, and gives its answer or raises Refused."""
        async with asyncio.timeout(PATIENCE):
            while True:
                value = make(f"patchlight.{call}", **fields)
                await self._write("Ask", callType=getattr(Call, call), call=value)
                try:
                    return await self._answer(answer)
                except Refused as error:
                    if error.refusal != Refusal.Busy:
                        raise
                await asyncio.sleep(0.5)

    async def resume(self) -> None:
        await self.connect()
        await self._write("Resume", resume=self.login.resume)
        await self._answer("Resumed")
        for data in list(self._unacked.values()):
            await self._write("Data", **data)

    async def ping(self, number: int) -> Any:
        await self._write("Ping", sent=number)
        await self.until(lambda: number in self._pongs)
        return self._pongs.pop(number)

    async def send(self, payload: bytes, request: int = 0) -> None:
        """With no connection, the message waits for the resume."""
        self._sent += 1
        data = self._unacked[self._sent] = dict(sequence=self._sent, request=request, payload=payload)
        if self._is_playing:
            await self._write("Data", **data)

    async def receive(self) -> bytes:
        await self.until(lambda: self._inbox)
        return self._inbox.pop(0)

    async def request(self, payload: bytes) -> bytes:
        number = self._sent + 1
        await self.send(payload, number)
        await self.until(lambda: number in self._replies)
        return self._replies.pop(number)

    async def steer(self, payload: bytes) -> None:
        """Sends an input and waits it out, so that no two fall in one tick and get dropped."""
        self._input_sent += 1
        await self._write("Input", sequence=self._input_sent, payload=payload)
        await self.until(lambda: self._input_done >= self._input_sent)
        await asyncio.sleep(self.welcome.tickMicros / 1e6)

    async def until(self, is_done: Callable[[], object]) -> None:
        async with asyncio.timeout(PATIENCE):
            while not is_done():
                if self._reader.done():
                    raise ConnectionError(f"closed with reason {self._reader.result()}")
                self._news.clear()
                await self._news.wait()

    async def closed(self) -> int | None:
        """Waits for the connection to end, and gives the server's Reason if it named one."""
        return await asyncio.wait_for(self._reader, PATIENCE)

    async def leave(self) -> None:
        await self.socket.close()
        await self.closed()

    async def drop(self) -> None:
        """Cuts the connection with no close, so the player stays."""
        self.socket.transport.abort()
        await self.closed()

    async def _write(self, kind: str, **fields: Any) -> None:
        body = make(f"patchlight.{kind}", **fields)
        ack = self._received if self._is_playing or kind == "Resume" else 0
        frame = pack("patchlight.Envelope", ack=ack, bodyType=getattr(Body, kind), body=body)
        # The reader reports a broken connection, and knows the reason.
        with contextlib.suppress(websockets.ConnectionClosed):
            await asyncio.wait_for(self.socket.send(frame), PATIENCE)

    async def _answer(self, expected: str) -> Any:
        await self.until(lambda: self._answers)
        kind, body = self._answers.pop(0)
        if kind == "Refused":
            raise Refused(body.refusal, body.detail)
        assert kind == expected, (kind, vars(body))
        return body

    async def _acknowledge(self) -> None:
        # A Ping, because an envelope with no body is a BadMessage before the login.
        socket = self.socket
        while socket.open:
            await self._write("Ping")
            await asyncio.sleep(ACK_PERIOD)

    async def _read(self) -> int | None:
        try:
            with contextlib.suppress(websockets.ConnectionClosed):
                async for frame in self.socket:
                    self._take(unpack("patchlight.Envelope", frame))
                    self._news.set()
            return self._reason
        finally:
            self._is_playing = False
            self._news.set()

    def _take(self, envelope: Any) -> None:
        self._unacked = {number: data for number, data in self._unacked.items() if number > envelope.ack}
        body = envelope.body
        match envelope.bodyType:
            case Body.NONE:
                return
            case Body.Data:
                return self._take_data(body)
            case Body.Snapshot:
                return self._take_snapshot(body)
            case Body.Pong:
                self._pongs[body.sent] = body
                return
            case Body.LoggedIn:
                self._begin_stay(body)
                self._is_playing = True
            case Body.Resumed:
                self._is_playing = True
            case Body.Close:
                self._reason = body.reason
        self._answers.append((type(body).__name__.removesuffix("T"), body))

    def _take_data(self, data: Any) -> None:
        if data.sequence <= self._received:
            return
        assert data.sequence == self._received + 1, "a message was lost"
        self._received = data.sequence
        if data.request:
            self._replies[data.request] = bytes(items(data.payload))
        else:
            self._inbox.append(bytes(items(data.payload)))

    def _take_snapshot(self, snapshot: Any) -> None:
        self.avatar, self._input_done = snapshot.avatar, snapshot.input
        if snapshot.isWhole:
            self.entities.clear()
        for entity in items(snapshot.removed):
            self.entities.pop(entity, None)
        data, start = bytes(items(snapshot.data)), 0
        for change in items(snapshot.changes):
            state = data[start:start + change.length]
            start += change.length
            if change.isPatch:
                state = patched(self.entities[change.entity], state)
                self.patches[change.entity] += 1
            self.entities[change.entity] = state
