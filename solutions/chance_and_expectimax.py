"""Answers to notebooks/chance-and-expectimax.ipynb."""

import puzzles_widgets as pw


def lead(state, seat):
    return state.scores[seat] - state.scores[1 - seat]


def gain_of_a_roll(stake):
    return (2 + 3 + 4 + 5 + 6 - stake) / 6


def worth_of_a_turn(stake):
    if gain_of_a_roll(stake) <= 0:
        return stake
    return sum(worth_of_a_turn(stake + pips) for pips in range(2, 7)) / 6


def expectimax(state, depth):
    return best_move(state, depth, lead)


def expectimax_with(state, depth, utility):
    return best_move(state, depth, utility)


def best_move(state, depth, utility):
    searcher = state.to_move

    def value(state, depth):
        if state.to_move is pw.CHANCE:
            chances = state.chances().items()
            mean = sum(chance * value(state.play(outcome), depth) for outcome, chance in chances)
            return pw.show_value(state, mean)
        if depth == 0 or state.to_move is None:
            return pw.show_value(state, utility(state, searcher))
        choose = max if state.to_move == searcher else min
        values = [value(state.play(move), depth - 1) for move in state.moves()]
        return pw.show_value(state, choose(values))

    return max(state.moves(), key=lambda move: value(state.play(move), depth - 1))
