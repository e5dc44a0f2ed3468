"""Places and their lifetimes, on a manual clock and with stand-ins for kernels."""

import asyncio

import pytest

from puzzles_widgets.app._links import Link
from puzzles_widgets.app._visits import KERNEL_KEPT, MATCH_KEPT, PLACE_KEPT, Full, Visits

LINK = Link("memory", {})


class Kernel:
    is_dead = False

    def show(self, order):
        self.order = order

    async def has_failed(self):
        return self.is_dead


class Connection:
    is_open = True

    def close(self):
        self.is_open = False


class Room(Visits):
    """Two places. It is its own pool and its own clock."""

    def __init__(self, folder):
        super().__init__(self, folder, 2, lambda: self.now)
        self.now, self.running, self.spares = 0, set(), None

    def take(self):
        self.running.add(kernel := Kernel())
        return kernel

    def discard(self, kernel):
        self.running.remove(kernel)

    async def top_up(self, room):
        self.spares = room

    def enter(self, visit_id="new"):
        self.connect(visit := self.admit(visit_id, LINK), Connection())
        return visit

    def close_tab(self, visit):
        self.disconnect(visit, visit.connection)

    def wait(self, seconds):
        self.now += seconds
        asyncio.run(self.tidy())


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path)


def test_the_server_chooses_ids(room):
    first, second = room.enter("mine"), room.enter("mine")
    assert len({"mine", first.id, second.id}) == 3
    assert first.kernel is not second.kernel


def test_a_long_think_keeps_the_kernel_and_the_place(room):
    kernels = {room.enter().kernel, room.enter().kernel}
    room.wait(10 * MATCH_KEPT)
    assert room.running == kernels
    with pytest.raises(Full):
        room.enter()


def test_a_reload_at_the_cap_keeps_its_place_and_its_kernel(room):
    visit, _ = room.enter(), room.enter()
    kernel = visit.kernel
    room.close_tab(visit)
    room.wait(PLACE_KEPT)
    with pytest.raises(Full):
        room.enter()
    assert room.enter(visit.id).kernel is kernel


def test_a_full_server_gives_away_the_place_that_has_been_empty_longest(room):
    early, late = room.enter(), room.enter()
    for visit in (early, late):
        room.close_tab(visit)
        room.wait(PLACE_KEPT + 1)
    assert room.running == {room.enter().kernel, late.kernel}


def test_a_slow_page_keeps_its_place_but_not_for_ever(room):
    room.enter(), room.admit("new", LINK)
    room.wait(KERNEL_KEPT)
    with pytest.raises(Full):
        room.enter()
    room.wait(1)
    assert len(room.running) == 1


def test_a_closed_tab_loses_its_kernel_and_later_its_match(room, tmp_path):
    visit = room.enter()
    (saved := tmp_path / visit.kernel.order.save_file).touch()
    room.close_tab(visit)
    room.wait(KERNEL_KEPT + 1)
    assert not room.running
    assert room.enter(visit.id).kernel.order.save_file == saved.name
    assert saved.exists()
    room.close_tab(visit)
    room.wait(MATCH_KEPT + 1)
    assert not saved.exists()
    assert room.find(visit.id) is None


def test_a_newer_connection_takes_over(room):
    visit = room.enter()
    old = visit.connection
    room.enter(visit.id)
    assert not old.is_open
    room.disconnect(visit, old)  # news of its end comes late
    room.wait(KERNEL_KEPT + 1)
    assert visit.connection.is_open


def test_a_dead_kernel_ends_its_connection(room):
    visit = room.enter()
    connection, visit.kernel.is_dead = visit.connection, True
    room.wait(0)
    assert not connection.is_open
    assert not room.running


def test_exit_frees_the_place_and_forgets_the_match(room, tmp_path):
    visit, _ = room.enter(), room.enter()
    (saved := tmp_path / visit.kernel.order.save_file).touch()
    room.wait(0)
    assert room.spares == 0
    room.leave(visit, "memory")
    room.wait(0)
    assert room.spares == 1
    assert not saved.exists()
