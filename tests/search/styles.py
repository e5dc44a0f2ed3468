"""Searches as students write them. Each maker's defaults are right, and a keyword adds a habit."""

import copy
import heapq
import itertools
import random
from collections import deque
from math import inf

import puzzles_widgets as pw


def lead(state, seat):
    return state.scores[seat] - state.scores[1 - seat]


def game_search(
    *,
    prunes="both",
    is_strict=False,
    fails_hard=False,
    new_window=False,
    successors="lazy",
    tie="first",
    deepens=False,
    alternates=False,
    extra_depth=0,
    fixed_depth=None,
    seat=None,
    worth=lead,
    opponent=min,
    keeps_bounds="all",
    is_over=lambda state: state.to_move is None,
):
    rng = random.Random(0)

    def children(state, me):
        moves = list(state.moves())
        if successors == "shuffled":
            rng.shuffle(moves)
        if successors == "reversed":
            moves.reverse()
        if successors == "copied":
            return ((move, copy.deepcopy(state).play(move)) for move in moves)
        pairs = ((move, state.play(move)) for move in moves)
        if successors == "sorted":
            return sorted(pairs, key=lambda pair: lead(pair[1], me), reverse=state.to_move == me)
        return list(pairs) if successors == "listed" else pairs

    def value(state, depth, alpha, beta, me, by_parity):
        if depth == 0 or is_over(state):
            return worth(state, me)
        is_max = by_parity if alternates else state.to_move == me
        if keeps_bounds == "nearest":
            alpha, beta = (-inf, beta) if is_max else (alpha, inf)
        values = []
        for _, child in children(state, me):
            values.append(value(child, depth - 1, alpha, beta, me, not by_parity))
            if is_max and keeps_bounds != "only-the-root's":
                alpha = max(alpha, values[-1])
            if not is_max:
                beta = min(beta, values[-1])
            is_cut = alpha > beta if is_strict else alpha >= beta
            if is_cut and prunes in ("both", "max" if is_max else "min"):
                break
        if fails_hard:
            return alpha if is_max else beta
        return max(values, default=-inf) if is_max else opponent(values or [inf])

    def at_depth(state, depth):
        me = state.to_move if seat is None else seat
        best, alpha = None, -inf
        for move, child in children(state, me):
            found = value(child, depth - 1, -inf if new_window else alpha, inf, me, False)
            if best is None or found > alpha or (tie == "last" and found == alpha):
                best, alpha = move, found
        return best

    def search(state, depth):
        depth = fixed_depth or max(1, depth + extra_depth)
        return [at_depth(state, each) for each in range(1 if deepens else depth, depth + 1)][-1]

    return search


def negamax(*, minds_turns=True, swaps_always=False):
    def value(state, seat, depth, alpha, beta):
        if depth == 0 or state.to_move is None:
            return lead(state, seat), None
        best = -inf, None
        for move in state.moves():
            child = state.play(move)
            if minds_turns and child.to_move == seat:
                window = (-beta, -alpha) if swaps_always else (alpha, beta)
                found = value(child, seat, depth - 1, *window)[0]
            else:
                found = -value(child, 1 - seat, depth - 1, -beta, -alpha)[0]
            if found > best[0]:
                best = found, move
            alpha = max(alpha, found)
            if alpha >= beta:
                break
        return best

    return lambda state, depth: value(state, state.to_move, depth, -inf, inf)[1]


def with_a_table(*, minds_depth=True, minds_bounds=True):
    def search(start, depth):
        table = {}

        def value(state, depth, alpha, beta):
            if depth == 0 or state.to_move is None:
                return lead(state, start.to_move)
            key = (state, depth) if minds_depth else state
            if key in table:
                return table[key]
            is_max = state.to_move == start.to_move
            best = -inf if is_max else inf
            for move in state.moves():
                window = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
                best = (max if is_max else min)(best, value(state.play(move), depth - 1, *window))
                if best >= beta if is_max else best <= alpha:
                    break
            if alpha < best < beta or not minds_bounds:
                table[key] = best
            return best

        return max(start.moves(), key=lambda move: value(start.play(move), depth - 1, -inf, inf))

    return search


def weighted(pairs):
    return sum(probability * value for probability, value in pairs)


def expectimax(*, average=weighted, roll_costs=0, stops_at_a_roll=False, opponent=min):
    def search(start, depth):
        def value(state, depth):
            is_roll = state.to_move is pw.CHANCE
            if state.to_move is None or (depth <= 0 and (stops_at_a_roll or not is_roll)):
                return lead(state, start.to_move)
            if is_roll and average:
                chances = state.chances().items()
                return average([(p, value(state.play(o), depth - roll_costs)) for o, p in chances])
            values = [value(state.play(move), depth - 1) for move in state.moves()]
            return max(values) if state.to_move == start.to_move else opponent(values)

        return max(start.moves(), key=lambda move: value(start.play(move), depth - 1))

    return search


def is_goal(state):
    return state.to_move is None and not getattr(state, "is_lost", False)


def best_first(
    *,
    key=lambda g, h, step: g + h,
    cost=lambda state, move: state.cost(move),
    memory="cheapest",
    tests_early=False,
    tie="oldest",
    goal=is_goal,
    adds_up_guesses=False,
    answer=list,
):
    rng = random.Random(0)

    def search(start, heuristic=lambda state: 0):
        ties = {"oldest": itertools.count(), "newest": itertools.count(0, -1)}
        order = ties.get(tie) or iter(rng.random, None)
        frontier = [(0, next(order), 0, start, [])]
        cheapest, closed = {start: 0}, set()
        while frontier:
            _, _, g, state, path = heapq.heappop(frontier)
            if goal(state):
                return answer(path)
            if memory == "closed" and state in closed:
                continue
            closed.add(state)
            for move in state.moves():
                after, step = state.play(move), cost(state, move)
                if tests_early and goal(after):
                    return [*path, move]
                if memory == "cheapest" and g + step >= cheapest.get(after, inf):
                    continue
                if memory == "first" and after in cheapest:
                    continue
                cheapest[after] = g + step
                priority = key(g + step, heuristic(after), step)
                so_far = priority if adds_up_guesses else g + step
                heapq.heappush(frontier, (priority, next(order), so_far, after, [*path, move]))
        return None

    return search


def with_parents(start, heuristic=lambda state: 0):
    """A cheaper path changes a state's cost and parent, and the frontier keeps the old object."""
    frontier, costs, paths = [start], {start: 0}, {start: []}
    while True:
        state = min(frontier, key=lambda state: costs[state] + heuristic(state))
        if is_goal(state):
            return paths[state]
        frontier.remove(state)
        for move in state.moves():
            after = state.play(move)
            if costs[state] + state.cost(move) < costs.get(after, inf):
                costs[after] = costs[state] + state.cost(move)
                paths[after] = [*paths[state], move]
                if after not in frontier:
                    frontier.append(after)


def queue_search(*, take=deque.popleft, tests_early=False, remembers=True):
    def search(start):
        frontier, seen = deque([(start, ())]), {start}
        while frontier:
            state, path = take(frontier)
            if is_goal(state):
                return path
            for move in state.moves():
                after = state.play(move)
                if tests_early and is_goal(after):
                    return (*path, move)
                if after not in seen or not remembers:
                    seen.add(after)
                    frontier.append((after, (*path, move)))
        return None

    return search


def as_a_students(function):
    """One of our searches, typed in again."""
    import inspect

    source = inspect.getsource(inspect.getmodule(function))
    names = {"__name__": "student"}
    exec(source.replace("from .", "from puzzles_widgets.search."), names)
    return names[function.__name__]
