"""Places and their lifetimes, on a manual clock and with stand-ins for kernels."""

import asyncio

import pytest

from puzzles_widgets.app._links import Link
from puzzles_widgets.app._visits import KERNEL_KEPT, PLACE_KEPT, Full, Visits

LINK = Link("memory", {})


class Kernel:
    is_dead = False

    def show(self, link):
        self.link = link

    async def has_failed(self):
        return self.is_dead


class Connection:
    is_open = True

    def send(self, channel, parts):
        self.heard = channel, parts

    def hang_up(self):
        self.is_open = False


class Room(Visits):
    """Two places. It is its own pool and its own clock."""

    def __init__(self):
        super().__init__(self, 2, lambda: self.now)
        self.now, self.running, self.spares = 0, set(), None

    def take(self):
        self.running.add(kernel := Kernel())
        return kernel

    def discard(self, kernel):
        self.running.remove(kernel)

    async def top_up(self, room):
        self.spares = room

    def enter(self, visit_id="new", page_number=None):
        self.connect(visit := self.admit(visit_id, LINK, page_number), Connection())
        return visit

    def close_tab(self, visit):
        self.disconnect(visit, visit.connection)

    def wait(self, seconds):
        self.now += seconds
        asyncio.run(self.tidy())


@pytest.fixture
def room():
    return Room()


def test_the_server_chooses_ids(room):
    first, second = room.enter("mine"), room.enter("mine")
    assert len({"mine", first.id, second.id}) == 3
    assert first.kernel is not second.kernel


def test_a_long_think_keeps_the_kernel_and_the_place(room):
    kernels = {room.enter().kernel, room.enter().kernel}
    room.wait(1000 * KERNEL_KEPT)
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


def test_a_closed_tab_loses_its_kernel(room):
    visit = room.enter()
    room.close_tab(visit)
    room.wait(KERNEL_KEPT + 1)
    assert not room.running
    assert room.find(visit.id) is None


def test_a_tabs_next_page_takes_over_even_if_the_last_seems_connected(room):
    visit = room.enter(page_number=0)
    assert room.enter(visit.id, page_number=1) is visit


@pytest.mark.parametrize("is_loading", [False, True])
def test_a_duplicated_tab_gets_a_visit_of_its_own(room, is_loading):
    original = room.admit("new", LINK, 3) if is_loading else room.enter(page_number=3)
    copy = room.enter(original.id, page_number=3)
    assert room.running == {original.kernel, copy.kernel}
    assert is_loading or original.connection.is_open
    with pytest.raises(Full):
        room.enter(original.id, page_number=3)


def test_a_tab_that_left_unannounced_finds_room_on_a_full_server(room):
    visit, other = room.enter(page_number=3), room.enter()
    room.close_tab(visit)
    again = room.enter(visit.id, page_number=3)
    assert room.running == {again.kernel, other.kernel}


def test_a_newer_connection_takes_over(room):
    visit = room.enter()
    old = visit.connection
    room.enter(visit.id)
    assert not old.is_open
    room.disconnect(visit, old)  # news of its end comes late
    room.wait(KERNEL_KEPT + 1)
    assert visit.connection.is_open
    visit.kernel.listener("iopub", [])
    assert visit.connection.heard == ("iopub", [])


def test_a_dead_kernel_ends_its_connection(room):
    visit = room.enter()
    connection, visit.kernel.is_dead = visit.connection, True
    room.wait(0)
    assert not connection.is_open
    assert not room.running


def test_exit_frees_the_place(room):
    visit, _ = room.enter(), room.enter()
    room.wait(0)
    assert room.spares == 0
    room.release(visit)
    room.wait(0)
    assert room.spares == 1
