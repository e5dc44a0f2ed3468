import functools
import sys

import pytest

import puzzles_widgets as pw
from puzzles_widgets.engine.bots.calling import SeatedBot, name_of
from puzzles_widgets.engine.bots.errors import describe_error
from tests.engine.toy_games import Pile


def choose(bot, number=0, seat=0):
    return SeatedBot(bot, seat=seat, seed=1).choose(Pile(10), number, 0.5)


def complaint(bot):
    with pytest.raises(pw.BotError) as caught:
        choose(bot)
    return describe_error(caught.value)


def test_an_illegal_move_is_shown_with_some_legal_ones():
    assert complaint(lambda view: 7) == (
        "bot returned an illegal move. 7 is not a legal move. The legal moves are 1, 2, 3."
    )


async def awaits(view):
    return 1


@pytest.mark.parametrize(
    ("bot", "advice"),
    [
        (lambda view: None, "Does every path through it end in `return`?"),
        (lambda view: view.play(1), "Return the move that leads to it."),
        (awaits, "without `async`"),
        (lambda view: sys.exit(), "raised SystemExit"),
        (lambda view: eval("1 +"), "raised SyntaxError"),
    ],
)
def test_common_mistakes_get_advice(bot, advice):
    assert advice in complaint(bot).splitlines()[0]


def test_a_huge_answer_is_cut_short():
    assert len(complaint(lambda view: list(range(10**5)))) < 200


def test_a_traceback_starts_in_the_students_code():
    def careless(view):
        return view.moves()[9]

    summary, _, _, frame, line, *_ = complaint(careless).splitlines()
    assert summary == "careless raised IndexError: tuple index out of range"
    assert frame.endswith("in careless")
    assert line.strip() == "return view.moves()[9]"


def test_an_interrupt_is_not_the_bots_mistake():
    def interrupted(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        choose(interrupted)


def test_a_context_goes_only_where_it_is_wanted():
    assert choose(lambda view, depth=3: depth) == 3
    assert choose(lambda view, anything: anything.seat + 1, seat=1) == 2
    assert choose(lambda view, context=None: int(context.seconds * 4)) == 2
    with pytest.raises(TypeError, match=r"A bot takes \(view\) or \(view, context\)"):
        choose(lambda: 1)


def test_each_move_and_seat_has_repeatable_randomness_of_its_own():
    draws = []
    for number, seat in [(0, 0), (1, 0), (0, 1), (0, 0)]:
        choose(lambda view, context: draws.append(context.rng.random()) or 1, number, seat)
    assert len(set(draws)) == 3
    assert draws[0] == draws[3]


def test_memory_lasts_for_one_game():
    def counting(view, context):
        context.memory["calls"] = context.memory.get("calls", 0) + 1
        return context.memory["calls"]

    thinker = SeatedBot(counting, seat=0, seed=1)
    assert [thinker.choose(Pile(10), number, 1) for number in range(3)] == [1, 2, 3]
    assert choose(counting) == 1


def test_an_unknown_level_lists_the_known_ones():
    with pytest.raises(ValueError, match="must be 'easy', or a bot function, not 'esay'"):
        SeatedBot("esay", seat=0, seed=1, levels={"easy": pw.random_bot})


def test_a_partial_is_named_after_its_function():
    assert name_of(functools.partial(pw.alpha_beta, depth=2)) == "alpha_beta"
