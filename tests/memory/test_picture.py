import re
from itertools import combinations

import pytest

import puzzles_widgets as pw
from puzzles_widgets.decks.cards.pairs import kinds_of
from puzzles_widgets.memory.rules import Table


@pytest.mark.parametrize("pairs", range(1, 33))
def test_every_size_has_a_tidy_grid(pairs):
    match = pw.Match(pw.MemoryGame(pairs))
    scene = match.game.draw(match.state.view(0), match.players)
    cards = [target.area.bounds for target in scene.targets]
    rows = len({card.top for card in cards})
    columns = round(scene.width)
    assert rows <= columns <= min(8, 2.5 * rows)
    assert all(card.right < scene.width and card.bottom < scene.height for card in cards)
    for a, b in combinations(cards, 2):
        assert a.right < b.left or a.bottom < b.top


@pytest.mark.parametrize("space", [(292, 400), (362, 520), (740, 240), (1200, 560)])
@pytest.mark.parametrize("has_text", [False, True])
def test_no_grid_is_wider_than_its_space(space, has_text):
    for pairs in range(1, 33):
        faces = [(str(n), str(n)) for n in range(pairs)] if has_text else []
        match = pw.Match(pw.MemoryGame(pairs, faces=faces).laid_out_for(*space))
        scene = match.game.draw(match.state.view(0), match.players)
        assert scene.width * scene.unit_pixels[0] <= space[0]


def test_a_table_that_scrolls_follows_the_last_flip():
    match = pw.Match(pw.MemoryGame(32), moves=[0, 63])
    scene = match.game.draw(match.state.view(0), match.players)
    card = scene.targets[63].area.bounds
    assert card.left < scene.focus[0] < card.right
    assert card.top < scene.focus[1] < card.bottom


def test_each_of_four_seats_marks_its_cards_in_a_way_that_needs_no_colour():
    kinds = kinds_of([(face, face) for face in "abc"])
    state = Table.dealt(tuple("abcabc"), tuple(kinds[face] for face in "abcabc"), seats=4)
    pictures = set()
    for seat in range(4):
        won = state.play(0).play(3)
        assert won.scores[seat] == 1
        pictures.add(re.sub(r"#[0-9a-f]{6}", "", won._repr_svg_()))
        state = state.play(0).play(1)
    assert len(pictures) == 4
