from itertools import combinations

import pytest

import puzzles_widgets as pw


@pytest.mark.parametrize("pairs", range(1, 33))
def test_every_size_has_a_tidy_grid(pairs):
    match = pw.Match(pw.MemoryGame(pairs))
    scene = match.game.draw(match.state.view(0), match.players)
    cards = [target.area.bounds for target in scene.targets]
    rows, columns = len({card.top for card in cards}), round(scene.width)
    assert rows <= columns <= min(8, 2.5 * rows)
    assert all(card.right < scene.width and card.bottom < scene.height for card in cards)
    for a, b in combinations(cards, 2):
        assert a.right < b.left or a.bottom < b.top
