import json

import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Line
from puzzles_widgets.memory import Picture
from puzzles_widgets.ui.controls import walk


class Page:
    """Hears all that a widget sends, and can answer as its layer would."""

    def __init__(self, driver):
        self.driver = driver
        self.surface = driver.widget._surface
        self.messages = []
        mailbox = self.surface._layer.layout
        for widget in (*walk(driver.widget), self.surface._canvas._canvas_manager, mailbox):
            widget._send = self.hear

    def hear(self, message, buffers=None):
        text = b"".join(map(bytes, buffers or ())).decode()
        self.messages.append(json.dumps(message) + text)

    def say(self, **message):
        self.surface._layer._handle_custom_msg(message, [])

    @property
    def heard(self):
        return "".join(self.messages)


def test_a_face_down_card_never_reaches_the_page(drive):
    deck = {f"front{n}": f"back{n}" for n in range(4)}
    page = Page(drive(pw.Memory(deck=deck, seed=1)))
    faces = page.driver.match.state.faces
    page.say(kind="hello")
    page.driver.click(0)
    page.say(kind="hello")
    states = [widget.get_state() for widget in walk(page.driver.widget)]
    everything = page.heard + str(states) + str(page.driver.widget._repr_mimebundle_())
    assert [face for face in faces if face in everything] == [faces[0]]


def test_a_bots_card_is_secret_until_it_turns(drive):
    page = Page(drive(pw.Memory(deck=["aaa", "bbb"], opponent="easy", opponent_starts=True)))
    page.driver.advance(0.1)
    (move,) = page.driver.match.moves
    face = page.driver.match.state.faces[move]
    assert face not in page.heard
    page.driver.advance(0.7)
    assert face in page.heard


def test_a_picture_travels_once_when_it_is_first_turned(drive):
    photo = Picture("photo", b"pixels", "image/png")
    game = pw.MemoryGame(2, faces=[(photo, "a"), ("b", "c")])
    page = Page(drive(pw.GameWidget(game, seed=1)))
    faces = page.driver.match.state.faces
    page.say(kind="hello")
    assert "data:image/png" not in page.heard
    for _ in range(2):
        page.driver.click(faces.index(photo))
        page.driver.click(faces.index("b"))
        page.driver.settle()
    assert page.heard.count("data:image/png") == 1


def test_a_move_on_the_biggest_board_sends_little(drive):
    page = Page(drive(pw.DotsAndBoxes(50, 50, pw.HUMAN, quick_start=True, seed=1)))
    page.driver.click(page.driver.match.state.moves()[0])
    page.messages.clear()
    page.driver.click(page.driver.match.state.moves()[-1])
    assert len(page.messages) == 1
    assert len(page.heard) < 2000


@pytest.mark.parametrize("move", [-1, 10**9, "0", None, True, 1.0, [0], {"a": 1}])
def test_the_kernel_ignores_a_move_that_it_never_offered(drive, move):
    page = Page(drive(pw.DotsAndBoxes(2, 2, pw.HUMAN)))
    page.say(kind="click", game=page.surface.frame.game_id, move=move)
    assert page.driver.match.moves == ()
    assert page.driver.notice == ""


def test_a_click_from_the_page_counts_once_and_for_its_own_game(drive):
    page = Page(drive(pw.DotsAndBoxes(2, 2, pw.HUMAN)))
    click = {"kind": "click", "game": page.surface.frame.game_id, "move": 0}
    page.say(**click)
    page.say(**click)
    assert page.driver.match.moves == (Line("h", 0, 0),)
    page.driver.widget.new_game()
    page.say(**click)
    assert page.driver.match.moves == ()


@pytest.mark.parametrize(("scale", "pixels"), [(100, 290), (1e12, 4096), (-1, 232)])
def test_the_canvas_suits_the_page_within_reason(drive, scale, pixels):
    page = Page(drive(pw.DotsAndBoxes(2, 2)))
    page.say(kind="look", scale=scale, dark=False)
    assert page.surface._canvas.width == pixels


def test_a_burst_of_moves_is_painted_in_few_frames_and_ends_right(drive):
    page = Page(drive(pw.DotsAndBoxes(10, 10, pw.HUMAN)))
    for move in page.driver.match.state.moves():
        page.driver.widget.play(move)
    page.driver.advance(0.2)
    match = page.driver.match
    assert len(page.messages) < 40
    assert page.surface.frame.scene == match.game.draw(match.state, match.players)


def test_each_click_is_answered_once_and_a_move_with_its_frame(drive):
    page = Page(drive(pw.DotsAndBoxes(2, 2, pw.HUMAN)))
    for number in 7, 8:  # The second is refused.
        page.say(kind="click", game=page.surface.frame.game_id, move=0, id=number)
    answers = [message for message in page.messages if "answered" in message]
    assert ['"answered": [7]' in answer for answer in answers] == [True, False]
    assert ["Player 2" in answer for answer in answers] == [True, False]


def test_a_click_meant_for_a_card_does_not_end_a_miss(drive):
    page = Page(drive(pw.Memory(seed=1, flip_back="click")))
    click = {"kind": "click", "game": page.surface.frame.game_id}
    for move in range(3):
        page.say(**click, move=move)
    assert page.driver.status == "Click to go on"
    page.say(**click, move=None)
    assert page.driver.status == "Turns: 1"


def test_bots_rest_while_no_page_shows_them_unless_a_program_waits(drive):
    page = Page(drive(pw.GameWidget(pw.DotsAndBoxesGame(3, 3), ["easy", "easy"])))
    page.driver.advance(1)
    page.say(kind="gone")
    resting = page.driver.match
    page.driver.advance(60)
    assert page.driver.match is resting
    assert "rollCall" in page.heard
    page.say(kind="seen", space=[400, 400])
    page.driver.advance(2)
    assert len(page.driver.match.moves) > len(resting.moves)
    page.say(kind="gone")
    page.driver.widget.wait()
    assert page.driver.match.is_over


PHONE = [362, 520]
LAPTOP = [1200, 560]


@pytest.mark.parametrize("seconds", [0, 0.3, 5])
def test_the_first_page_settles_the_grid_for_the_whole_game(drive, seconds):
    options = {"opponent": "easy", "opponent_starts": True, "flip_back": "click", "seed": 1}
    page = Page(driver := drive(pw.Memory(16, deck="Capital cities", **options)))
    driver.advance(seconds)
    page.say(kind="seen", space=PHONE)
    driver.advance(0)
    places = [target.area for target in driver.scene.targets]
    assert len({place.x for place in places}) == 4

    page.say(kind="seen", space=LAPTOP)
    driver.settle()
    driver.click()
    reopened = drive(pw.Memory(match=pw.Match.from_json(driver.match.to_json())))
    Page(reopened).say(kind="seen", space=[PHONE[0] + 30, PHONE[1] - 60])
    for scene in driver.scene, reopened.scene:
        assert [target.area for target in scene.targets] == places
    driver.widget.new_game()
    assert driver.match.game.columns == 8


@pytest.mark.parametrize("pairs", [8, 16, 32])
def test_a_saved_game_suits_the_screen_that_opens_it(drive, pairs):
    def played_on(space):
        Page(driver := drive(pw.Memory(pairs, deck="Capital cities"))).say(kind="seen", space=space)
        driver.click()
        return driver

    saved = played_on([1600, 300]).match
    phone = played_on(PHONE)
    columns = phone.match.game.columns
    phone.upload("Open", {"memory.json": saved.to_json().encode()})
    assert phone.match == saved
    assert phone.match.game.columns == columns < 8 <= saved.game.columns
    replay = pw.Replay(saved)
    replay._surface._report_seen(PHONE)
    assert replay.match.game.columns == columns
    replay.close()


def test_columns_that_a_program_set_hold_on_any_screen(drive):
    saved = pw.Match(pw.MemoryGame(16, columns=16), moves=[0]).to_json()
    Page(driver := drive(pw.Memory(match=pw.Match.from_json(saved)))).say(kind="seen", space=PHONE)
    assert driver.match.game.columns == 16


def test_an_error_from_before_the_first_page_is_still_shown(drive):
    page = Page(drive(pw.Memory(opponent=lambda view: 1 / 0, opponent_starts=True)))
    page.driver.advance(1)
    page.say(kind="seen", space=PHONE)
    assert "ZeroDivisionError" in page.driver.notice
