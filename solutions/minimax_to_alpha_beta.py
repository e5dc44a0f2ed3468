"""Answers to notebooks/minimax-to-alpha-beta.ipynb."""

import math

import puzzles_widgets as pw


def lead(state, seat):
    return state.scores[seat] - state.scores[1 - seat]


def minimax(state, depth):
    searcher = state.to_move

    def value(state, depth):
        if depth == 0 or state.to_move is None:
            return pw.show_value(state, lead(state, searcher))
        choose = max if state.to_move == searcher else min
        values = [value(state.play(move), depth - 1) for move in state.moves()]
        return pw.show_value(state, choose(values))

    return max(state.moves(), key=lambda move: value(state.play(move), depth - 1))


def remembering_minimax(state, depth):
    searcher = state.to_move
    known = {}

    def value(state, depth):
        if depth == 0 or state.to_move is None:
            return lead(state, searcher)
        if (state, depth) not in known:
            choose = max if state.to_move == searcher else min
            values = [value(state.play(move), depth - 1) for move in state.moves()]
            known[state, depth] = choose(values)
        return known[state, depth]

    return max(state.moves(), key=lambda move: value(state.play(move), depth - 1))


def alpha_beta(state, depth):
    searcher = state.to_move

    def best_of(state, depth, alpha, beta):
        """The value of a state, and the move that gives it."""
        if depth == 0 or state.to_move is None:
            return pw.show_value(state, lead(state, searcher)), None
        is_mine = state.to_move == searcher
        best = -math.inf if is_mine else math.inf
        best_move = None
        for move in state.moves():
            value, _ = best_of(state.play(move), depth - 1, alpha, beta)
            if value > best if is_mine else value < best:
                best = value
                best_move = move
            if is_mine:
                alpha = max(alpha, best)
            else:
                beta = min(beta, best)
            if alpha >= beta:
                break
        return pw.show_value(state, best), best_move

    _, move = best_of(state, depth, -math.inf, math.inf)
    return move


def bot(board):
    lines_left = len(board.moves())
    return alpha_beta(board, depth=lines_left if lines_left <= 8 else 4)
