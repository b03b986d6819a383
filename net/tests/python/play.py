"""Usage: play.py ws://HOST:PORT. Plays the tests' game on a fresh server, and is silent if all goes well."""

import asyncio
import sys
from typing import Any

from client import Client, Refused, make, pack, unpack
from meadow.ToServer import ToServer
from patchlight.Reason import Reason
from patchlight.Refusal import Refusal

PASSWORD = "correct horse"


def message(kind: str, **fields: Any) -> bytes:
    value = make(f"meadow.{kind}", **fields)
    return pack("meadow.ToServerRoot", valueType=getattr(ToServer, kind), value=value)


async def hear(client: Client, speaker: bytes, *texts: str) -> None:
    for text in texts:
        line = unpack("meadow.ToClientRoot", await client.receive()).value
        assert (line.from_, line.text.decode()) == (speaker, text), vars(line)


def walker(client: Client, entity: int) -> tuple[bytes, float, float] | None:
    if entity not in client.entities:
        return None
    state = unpack("meadow.Walker", client.entities[entity])
    return state.name, state.at.x, state.at.y


async def connect(url: str) -> Client:
    client = Client(url, "meadow 1")
    await client.connect()
    return client


async def play(url: str) -> None:
    ann = await connect(url)
    registered = await ann.ask("Register", name="Ann", email="", password=PASSWORD, device=ann.device)
    assert registered.name == b"Ann" and not registered.isGuest
    assert (await ann.ask("LogOut", answer="Close")).reason == Reason.LoggedOut
    await ann.closed()

    await ann.connect()
    try:
        await ann.ask("LogIn", login="Ann", password="wrong horse", device=ann.device)
        assert False, "a wrong password was taken"
    except Refused as error:
        assert error.refusal == Refusal.WrongLogin, error
    login = await ann.ask("LogIn", login="Ann", password=PASSWORD, device=ann.device)
    assert login.account == registered.account
    assert (await ann.ping(2**63 + 1)).serverMicros > 0

    guest = await connect(url)
    assert (await guest.ask("LogInAsGuest")).isGuest
    for speaker, text in (guest, "hello"), (ann, "grüß dich"):
        await speaker.send(message("Say", text=text))
        for client in ann, guest:
            await hear(client, speaker.login.name, text)

    reply = await ann.request(message("Echo", number=7, padding=b"\0\1\xff"))
    echo = unpack("meadow.ToClientRoot", reply).value
    assert (echo.number, list(echo.padding)) == (7, [0, 1, 255])

    await ann.until(lambda: ann.avatar)
    avatar = ann.avatar
    for client in ann, guest:
        await client.until(lambda: walker(client, avatar) == (b"Ann", 0, 0))
    for _ in range(4):
        await ann.steer(pack("meadow.Walk", step=make("meadow.Point", x=1.5, y=-0.25)))
    for client in ann, guest:
        await client.until(lambda: walker(client, avatar) == (b"Ann", 6, -1))
        assert client.patches[avatar] > 0

    await ann.send(message("Keep", key="hat", value="straw"))
    await hear(ann, b"storage", "saved hat=straw")

    # The server gets "before", but Ann reads neither its ack nor its Line. "during" is never written.
    ann.socket.transport.pause_reading()
    await ann.send(message("Say", text="before"))
    await hear(guest, b"Ann", "before")
    await ann.drop()
    await ann.send(message("Say", text="during"))
    await ann.resume()
    await ann.send(message("Say", text="after"))
    await hear(ann, b"Ann", "before", "during", "after")
    await hear(guest, b"Ann", "during", "after")
    await ann.steer(pack("meadow.Walk", step=make("meadow.Point", x=1, y=1)))
    assert walker(ann, ann.avatar) == (b"Ann", 7, 0)

    again = await connect(url)
    await again.ask("LogIn", login="Ann", password=PASSWORD)
    assert await ann.closed() == Reason.LoggedInElsewhere
    await again.leave()
    await guest.leave()


if __name__ == "__main__":
    asyncio.run(play(sys.argv[1]))
