import gc
import pickle
from collections import Counter
from itertools import permutations
from random import Random
from types import ModuleType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puzzles_widgets as pw
from puzzles_widgets.decks.cards.pairs import can_share_a_board, kinds_of
from puzzles_widgets.memory.rules import Table

quick = settings(derandomize=True, deadline=None, max_examples=100)

# So few faces that answers repeat, and that faces turn up on both sides.
tangles = st.lists(st.tuples(*[st.sampled_from("abcdef")] * 2), min_size=1, max_size=5)
boards = tangles.filter(can_share_a_board)
seeds = st.integers(0, 10**6)


def table(cards, pairs=None, seats=1):
    kinds = kinds_of(pairs or [(face, face) for face in cards])
    return Table.dealt(tuple(cards), tuple(kinds[face] for face in cards), seats)


def after(state, *moves):
    for move in moves:
        state = state.play(move)
    return state


def random_game(pairs, seats, seed):
    rng = Random(seed)
    states = [pw.MemoryGame(len(pairs), seats, faces=pairs).start(rng)]
    while states[-1].to_move is not None:
        assert len(states) < 2000, "some cards match nothing"
        states.append(states[-1].play(rng.choice(states[-1].moves())))
    return states


def test_a_pair_scores_and_moves_again_and_a_miss_hands_over():
    state = after(table("aabcbc", seats=2), 0, 1)
    assert (state.scores, state.to_move, state.moves()) == ((1, 0), 0, (2, 3, 4, 5))
    state = after(state, 2, 3)
    assert (state.scores, state.to_move, state.moves()) == ((1, 0), 1, (2, 3, 4, 5))
    state = after(state, 2, 4, 5, 3)
    assert (state.scores, state.to_move, state.moves(), state.turns) == ((1, 2), None, (), 4)


@pytest.mark.parametrize("move", [0, 1, 2, -1, 6, True, "3", None])
def test_only_a_face_down_card_can_be_flipped(move):
    with pytest.raises(pw.IllegalMoveError):
        after(table("aabcbc"), 0, 1, 2, move)


def test_either_six_matches_either_product_but_not_the_other_six():
    state = table(["6", "6", "2×3", "1×6"], [("2×3", "6"), ("1×6", "6")])
    assert after(state, 0, 1).scores == after(state, 2, 3).scores == (0,)
    assert after(state, 0, 2, 1, 3).scores == after(state, 0, 3, 1, 2).scores == (2,)


def test_pairs_that_could_strand_cards_are_refused():
    with pytest.raises(ValueError, match="cannot share a board"):
        pw.MemoryGame(3, faces=[("big", "grand"), ("tall", "grand"), ("big", "gros")])


@quick
@given(boards, st.sampled_from([1, 2]), seeds)
def test_every_deal_finishes_and_cards_match_exactly_as_paired(pairs, seats, seed):
    states = random_game(pairs, seats, seed)
    for before, then in zip(states[::2], states[2::2], strict=False):
        faces = tuple(then.faces[position] for position in then.view(0).flips[-2:])
        is_pair = faces in pairs or faces[::-1] in pairs
        assert sum(then.scores) - sum(before.scores) == is_pair
        assert then.to_move in (None, (before.to_move + (not is_pair)) % seats)
    assert sum(states[-1].scores) == len(pairs)
    assert Counter(states[-1].view(0).owners) == {
        seat: 2 * score for seat, score in enumerate(states[-1].scores) if score
    }


@quick
@given(boards)
def test_no_order_of_matches_strands_a_card(pairs):
    def always_clears(cards):
        options = [pair for pair in set(pairs) if Counter(pair) <= cards]
        return all(always_clears(cards - Counter(pair)) for pair in options) and (
            bool(options) or not cards
        )

    assert always_clears(Counter(face for pair in pairs for face in pair))


@quick
@given(boards, seeds, st.integers(0, 8))
def test_a_view_is_the_same_however_the_unseen_cards_lie(pairs, seed, flips):
    state = random_game(pairs, 2, seed)[: flips + 1][-1]
    moves = state.view(0).flips
    rng = Random(seed)
    unseen = [face for position, face in enumerate(state.faces) if position not in moves]
    rng.shuffle(unseen)
    cards = [face if p in moves else unseen.pop() for p, face in enumerate(state.faces)]
    relisted = [pair[::-1] for pair in reversed(pairs)]
    twin = after(table(cards, relisted, seats=2), *moves)
    assert [twin.view(seat) for seat in (0, 1)] == [state.view(seat) for seat in (0, 1)]


def test_nothing_unseen_can_be_reached_from_a_view():
    pairs = [(f"front {n}", f"back {n}") for n in range(6)]
    state = after(pw.MemoryGame(6, faces=pairs).start(Random(1)), 0, 1, 2)
    reached = {}
    pending = [state.view(0)]
    while pending:
        thing = pending.pop()
        if id(thing) not in reached and not isinstance(thing, type | ModuleType):
            reached[id(thing)] = thing
            pending += gc.get_referents(thing)
    assert {face for face in state.faces if id(face) in reached} == set(state.faces[:3])
    assert not any(isinstance(thing, Table | pw.Game | Random) for thing in reached.values())
    assert state.faces[3].encode() not in pickle.dumps(state.view(0))
    assert state.faces[3] not in repr(state)
    with pytest.raises(ValueError, match="not been turned up"):
        state.view(0).face(3)


def test_only_the_seat_to_move_is_offered_moves():
    state = table("abab", seats=2)
    assert (state.view(0).moves(), state.view(1).moves()) == ((0, 1, 2, 3), ())


def test_keys_tell_partners_and_leave_out_matched_cards():
    view = after(table("abcabc"), 0, 1, 3, 2, 1, 4).view(0)
    assert view.keys == {0: 0, 3: 0, 2: 2}
    assert (view.partners(0), view.partners(2), view.partners(5)) == ((3,), (), ())


def test_the_shuffle_reaches_every_deal_about_equally():
    game = pw.MemoryGame(2, faces=[("a", "b"), ("c", "d")])
    deals = Counter(pw.Match(game, seed=seed).state.faces for seed in range(2400))
    assert set(deals) == set(permutations("abcd"))
    assert all(60 < count < 140 for count in deals.values())
