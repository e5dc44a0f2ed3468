"""Pairing off a class, and leading a paired pupil back to the room."""

import random
from dataclasses import dataclass, field

from puzzles_widgets.hosting.served_game import FRIEND
from puzzles_widgets.server.tables.rooms import Room, TooManyRooms

from .classroom import Classroom

_PATIENCE_SECONDS = 180


@dataclass
class Pairing:
    """What came of pairing off the class."""

    rooms: list[Room] = field(default_factory=list)
    left_over: list[str] = field(default_factory=list)
    is_full: bool = False
    """Whether the server ran out of rooms."""


async def pair_off(classroom: Classroom) -> Pairing | None:
    """Give rooms to the pupils who are here and in no shared game. None if two cannot play."""
    link = classroom.lesson_link()
    if link is None:
        return None
    served = classroom.games[link.game]
    if FRIEND not in served.choices().get("opponent", ()):
        return None
    numbers = {name: link.options[name] for name in served.number_options() if name in link.options}
    size = max(2, served.rules(**numbers).seats)
    here = classroom.pupils_here()
    busy = _busy_rooms(classroom, here)
    free = sorted(here - busy.keys())
    pairing = Pairing(left_over=random.sample(free, len(free)))
    while len(pairing.left_over) >= size and not pairing.is_full:
        devices = pairing.left_over[:size]
        try:
            pairing.rooms.append(classroom.rooms.open(link, devices, awaited=devices))
        except TooManyRooms:
            pairing.is_full = True
        else:
            del pairing.left_over[:size]
    await classroom.refresh_pages()
    return pairing


def room_of(classroom: Classroom, device: str) -> Room | None:
    """The room of this lesson in which a pupil's partner is waiting for them."""
    lesson = classroom.records.lesson
    room = _busy_rooms(classroom, {device, *classroom.pupils_here()}).get(device)
    return room if room and lesson and room.lesson == lesson.id else None


def _busy_rooms(classroom: Classroom, here: set[str]) -> dict[str, Room]:
    """Each busy pupil's room. Once one of its players has been given another, it is nobody's."""
    shared = [room for room in classroom.rooms if len(room.devices) > 1]
    latest = {device: room for room in shared for device in room.devices}
    busy = {}
    for device, room in latest.items():
        is_intact = all(latest[player] is room for player in room.devices)
        if is_intact and _is_busy(classroom, room, here):
            busy[device] = room
    return busy


def _is_busy(classroom: Classroom, room: Room, here: set[str]) -> bool:
    """Whether its game is of this lesson, and can go on. Its players may be on any page."""
    game = room.game
    lesson = classroom.records.lesson
    if lesson is None or (game and game.is_over):
        return False
    if room.lesson != lesson.id and not (game and game.changed >= lesson.began):
        return False
    # A phone may have gone to sleep while the other player thinks.
    if game and game.moves and classroom.storage.clock() - game.changed < _PATIENCE_SECONDS:
        return True
    return here.issuperset(room.devices)
