"""What a viewer says of a search, and of the state that is selected."""

from typing import Any

from puzzles_widgets.language import gettext, isolated, ngettext, numeral

from .branches import Turn, move_label, short_number, turn_in
from .outline import Outline
from .tree import ROOT

_LAST_MOVES_NAMED = 6


def states_made(count: int) -> str:
    words = ngettext("{count} state made", "{count} states made", count)
    return words.format(count=numeral(count, ","))


def size_of_frontier(outline: Outline) -> str:
    if outline.frontier is None:
        return ""
    size = outline.frontier.size_at(outline.step)
    words = ngettext("Frontier: {count} state", "Frontier: {count} states", size)
    return words.format(count=numeral(size, ","))


def name_of_turn(turn: Turn) -> str:
    return {
        Turn.SEARCHER: gettext("the searcher moves"),
        Turn.OPPONENT: gettext("an opponent moves"),
        Turn.CHANCE: gettext("chance moves"),
        Turn.OVER: gettext("the game is over"),
        Turn.SOLVED: gettext("a goal"),
        Turn.UNMARKED: "",
    }[turn]


def selected_state(outline: Outline) -> Any:
    """The state that is selected. For a move that was cut off, it is where that would have led."""
    node, untried = outline.selected
    state = outline.tree.states[node]
    return state if untried is None else state.play(outline.tree.untried(node)[untried])


def way_to_selected(outline: Outline) -> str:
    """The last few moves that lead to it."""
    tree = outline.tree
    node, untried = outline.selected
    path = tree.path_to(node)[1:]
    named = path[-_LAST_MOVES_NAMED:]
    labels = [move_label(tree.states[tree.parents[each]], tree.moves[each]) for each in named]
    if len(named) < len(path):
        labels.insert(0, "⋯")
    if untried is not None:
        labels.append(move_label(tree.states[node], tree.untried(node)[untried]))
    return " › ".join(labels) or gettext("start")


def facts_of_selected(outline: Outline) -> list[str]:
    """Sentences on all that is known of it at this step."""
    tree = outline.tree
    node, untried = outline.selected
    if untried is not None:
        return [gettext("The search never tried this move.")]
    facts = []
    if tree.is_of_paths:
        facts.append(_with_number(gettext("The cost so far, g, is {number}."), tree.costs[node]))
    guess = tree.heuristic_of(node)
    if guess is not None:
        facts.append(_with_number(gettext("The heuristic, h, is {number}."), guess))
    value = tree.value_at(node, outline.step)
    if value is not None:
        words = gettext("Its value is {number}.")
        if tree.untried(node):
            words = gettext(
                "Its value is {number}. Moves were cut off, so that may be only a bound."
            )
        facts.append(_with_number(words, value))
    if tree.originals[node] != node:
        words = gettext("The same state was first made at step {step}.")
        facts.append(words.format(step=numeral(tree.made_at[tree.originals[node]], ",")))
    if outline.frontier and outline.frontier.holds(node, outline.step) and not outline.is_at_end:
        facts.append(gettext("It waits in the frontier."))
    return facts


def turn_of_selected(outline: Outline) -> str:
    searcher = outline.tree.states[ROOT].to_move
    return name_of_turn(turn_in(selected_state(outline), searcher))


def what_it_returned(result: str) -> str:
    return gettext("It returned {result}").format(result=isolated(result))


def _with_number(words: str, number: float) -> str:
    return words.format(number=isolated(short_number(number)))
