"""A class that plays with the cards face up."""

from puzzles_widgets.server.classroom.counting import why_not
from tests.memory.test_face_up import FACE_UP, next_try
from tests.server.lesson import School


def try_a_pair(page, *, is_right=True):
    page.settle()
    for card in next_try(page.match, is_right=is_right):
        assert page.click(card)


def set_a_race(school):
    form = school.form("memory")
    form.fill("Deck", "Animals in Spanish")
    form.fill(FACE_UP, True)
    form.fill("The same first deal for everyone", True)
    form.press("Start the lesson")
    return f"lesson={school.records.lesson.id}"


def test_a_class_has_one_deal_and_a_game_outlives_the_server(start):
    school = start(School)
    address = set_a_race(school)
    school.arrive("Ann", "Bo")
    ann = school.open("ann", address)
    bo = school.open("bo", address)
    assert (ann.match.game.face_up, ann.match.game.pairs) == (True, 12)
    assert ann.match.state == bo.match.state
    try_a_pair(ann, is_right=False)
    assert ann.pupil["void"] == ""
    assert start(School).open("ann", address).match.state == ann.match.state


def test_a_pair_race_in_a_room_and_their_game_counts(start):
    school = start(School)
    set_a_race(school)
    school.arrive("Ann", "Bo")
    [room] = school.pair_off().rooms
    pages = [school.open(device, f"room={room.code}") for device in room.devices]
    assert pages[0].scene.shapes == pages[1].scene.shapes
    untouched = pages[1].scene
    try_a_pair(pages[0], is_right=False)
    assert pages[1].scene == untouched
    while not pages[0].match.is_over:
        try_a_pair(pages[pages[0].match.state.to_move])
    pages[1].settle()
    assert pages[1].status == "You win"
    served = school.lobby.games["memory"]
    assert why_not(room.game, pages[0].match, served, school.records.lesson.link) is None
