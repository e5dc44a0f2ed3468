"""A page reaches only its own widgets, and whatever it does ends only its own session."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles_widgets.server.messages import MOST_BYTES, FrameError, read_frame
from tests.browser import harness
from tests.server import last_stone
from tests.server.visitor import SERVE, TOKEN, Visitor, frame_of, run

TWO_PEOPLE = "game=dots-and-boxes&opponent=human"
FAULTY = """
from dataclasses import dataclass
import puzzles_widgets as pw
from last_stone import LastStone

@dataclass(frozen=True)
class Faulty(LastStone):
    def describe(self, step, players):
        if self.stones == 13:
            return 1 / 0
        while self.stones == 17:
            pass
        return "Taken."
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    shutil.copy(last_stone.__file__, folder)
    (folder / "faulty.py").write_text(FAULTY)
    with harness.serving(folder, *SERVE, f"--token={TOKEN}", "--game=faulty.py") as running:
        yield running


@pytest.fixture
def beside_a_pupil(server):
    """Runs `act(other, pupil)`, and sees that the pupil's game is untouched and goes on."""

    async def both(act, link):
        pupil = await Visitor.arrive(server, TWO_PEOPLE)
        other = await Visitor.arrive(server, link)
        before = json.dumps([pupil.models, pupil.board])
        await act(other, pupil)
        await pupil.sync()
        assert json.dumps([pupil.models, pupil.board]) == before
        await pupil.play()
        assert (pupil.is_open, len(pupil.moves)) == (True, 59)
        pupil.close()
        other.close()
        return other

    return lambda act, link=TWO_PEOPLE: run(both(act, link))


def test_a_page_cannot_reach_anothers_widgets_even_by_their_ids(beside_a_pupil):
    async def act(other, pupil):
        own = dict(other.models)
        assert own.keys().isdisjoint(pupil.models)
        other.send_to(pupil.layer, kind="click", game=1, move=0, id=1)
        other.send_to(pupil.model("ButtonModel", description="Exit"), event="click")
        await other.set(pupil.model("HTMLModel"), value="Hello")
        for model in pupil.models:
            other.send({"kind": "comm_msg", "id": model, "data": {"method": "request_state"}})
        # A box of its own that held the other's widget would close that, or press its buttons.
        stolen = f"IPY_MODEL_{pupil.received['Opened']['id']}"
        for model, state in own.items():
            if "children" in state:
                await other.set(model, children=[stolen], layout=stolen)
        assert other.models.keys() == own.keys()
        await other.press("Exit")

    assert "GoTo" in beside_a_pupil(act).received


def test_a_controls_input_reaches_its_own_widget(beside_a_pupil):
    async def act(other, _):
        await other.press("New Game")
        await other.set(other.model("BoundedIntTextModel", description="Rows"), value=1)
        await other.press("New Game")
        assert len(other.moves) == 16

    beside_a_pupil(act)


@pytest.mark.parametrize(
    "frame",
    [
        "text",
        b"",
        b"\xff\xff\xff\xff[",
        b"\0\0\xff\xff" + b"[" * 60_000,
        frame_of({"kind": "comm_open", "id": "mine", "data": {"state": {}}}),
        frame_of({"kind": "execute_request", "code": "1"}),
        frame_of({"kind": "Heartbeat"}, bytes(MOST_BYTES)),
    ],
    ids=lambda frame: repr(frame[:24]),
)
def test_a_frame_that_no_page_would_send_ends_its_session(beside_a_pupil, frame):
    async def act(other, _):
        sent = other.socket.write_message(frame, binary=isinstance(frame, bytes))
        sent.add_done_callback(lambda sent: sent.exception())
        await other.until(lambda: False)

    beside_a_pupil(act)


def test_a_flood_ends_its_session(beside_a_pupil):
    async def act(other, pupil):
        for _ in range(5000):
            other.send_to(other.layer, kind="gone")
        await other.sync()

    assert not beside_a_pupil(act).is_open


def test_nonsense_for_a_widget_tells_a_page_nothing_of_the_host(beside_a_pupil):
    async def act(other, _):
        for model in list(other.models):
            other.send_to(model, kind="confirm", typed={"a": []}, event=7)
            await other.set(model, value=[], index="x")
        assert ".py" not in json.dumps([other.received, other.board])

    beside_a_pupil(act)


def test_a_fault_in_a_games_rules_stops_only_that_game(beside_a_pupil):
    async def act(other, _):
        await other.play()
        assert "ZeroDivisionError" in json.dumps(other.models)

    beside_a_pupil(act, "game=faulty&stones=13&opponent=human")


def test_an_endless_loop_in_a_games_rules_ends_only_that_session(beside_a_pupil, server):
    other = beside_a_pupil(lambda other, _: other.play(), "game=faulty&stones=17&opponent=human")
    assert not other.is_open
    assert "kept the server busy" in (server.folder / ".server.log").read_text()


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from(["comm_msg", "UndoAnswer", "Visibility"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["kind", "id", "data", "sizes", "ticket"]), inner)
    ),
)


@given(
    st.binary(max_size=12)
    | JSON.map(
        lambda value: frame_of(
            {"kind": "comm_msg", "id": "a", "data": value, "sizes": value, "ticket": value}
        )
    )
    | JSON.map(lambda value: b"\0\0\1\0" + json.dumps(value).encode())
)
def test_any_frame_is_a_message_or_is_refused(frame):
    try:
        message = read_frame(frame)
    except FrameError:
        assert b'"id": "a"' not in frame
    else:
        assert message.id == "a"
        assert message.ticket is None or type(message.ticket) is int
