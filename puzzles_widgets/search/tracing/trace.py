"""Running a search so that it is recorded, and the result of that."""

import reprlib
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from puzzles_widgets.engine import Game, Match, State
from puzzles_widgets.engine.bots.calling import name_of
from puzzles_widgets.engine.saving import as_tuples, plain
from puzzles_widgets.language import ngettext, numeral

from .board import board_of, game_of
from .branches import move_label, short_number
from .outline import Outline
from .picture import picture_of
from .recording import ITEMS_IN_A_STEP, Log, Note, WatchedFunction, recording
from .transcript import Transcript, replay
from .tree import ROOT, Tree, along_cheapest_paths
from .words import states_made

MOST_STEPS_IN_A_PAGE = 300_000
_MOST_SIBLINGS_IN_A_PICTURE = 12
_LONGEST_ARGUMENT = 20


def trace(
    search: Callable[..., Any], state: State | Match, /, *args: Any, **kwargs: Any
) -> "Trace":
    """Call `search(state, *args, **kwargs)`, record each `play` it makes, and return a `Trace`.

    The search may be any function, and needs no change. It gets real states. Give a `Match` in
    place of its state to say which game draws the board. Otherwise that is the game which starts
    with such a state, with the options that fit it best.

    Values show where they are known:

    - A function among the arguments that gives a state a number is taken for a heuristic.
    - The search may call `show_value(state, value)`.

    Moves that a heuristic or the rules try for themselves are not recorded, and nor are those on
    another thread. A trace keeps every state, and raises `RuntimeError` after 3 million steps.
    Python's collector of garbage is paused meanwhile.
    An exception from the search is raised as usual, and its `trace` holds the search so far.
    """
    __tracebackhide__ = True
    if not callable(search):
        raise TypeError(f"trace takes a function and then a state, not a {type(search).__name__}.")
    game = state.game if isinstance(state, Match) else None
    start = state.state if isinstance(state, Match) else state
    if not isinstance(start, State):
        advice = " Pass Match(game).state." if isinstance(start, Game) else ""
        raise TypeError(f"trace takes a State or a Match, not a {type(start).__name__}.{advice}")
    title = _title(search, args, kwargs)

    with recording(start) as log:
        watched_args = [_watched(value, log) for value in args]
        watched_kwargs = {name: _watched(value, log) for name, value in kwargs.items()}
        try:
            result = search(start, *watched_args, **watched_kwargs)
        except BaseException as error:
            vars(error)["trace"] = Trace(title, game, start, log, None)
            raise
    return Trace(title, game, start, log, result)


class Trace:
    """What a search did. In a notebook it shows as a `TraceViewer`."""

    result: Any
    """What the search returned."""

    def __init__(self, title: str, game: Game | None, start: State, log: Log, result: Any) -> None:
        self.result = result
        self._title = title
        self._given_game = game
        self._start = start
        self._log = log

    @cached_property
    def generated(self) -> int:
        """How many states were made, which is how often `play` was called."""
        moves = self._log[1::ITEMS_IN_A_STEP]
        return len(moves) - list(map(type, moves)).count(Note)

    @property
    def expanded(self) -> int:
        """How many nodes of the tree had a move played from them."""
        return len(self._tree.children)

    @cached_property
    def _tree(self) -> Tree:
        tree = Tree(self._start, self._log)
        result = self.result
        if tree.is_of_paths and isinstance(result, list | tuple) and not tree.has_path(result):
            # It may have given a state a cheaper parent, and gone on with the object that it had.
            rerouted = Tree(self._start, along_cheapest_paths(self._start, self._log))
            if rerouted.has_path(result):
                return rerouted
        return tree

    @cached_property
    def _game(self) -> Game | None:
        return self._given_game or game_of(self._start)

    @cached_property
    def _result_nodes(self) -> list[int]:
        """The nodes that the result stands for, if it is a move or a list of them."""
        result = self.result
        if as_one_move := list(self._tree.follow([result])):
            return as_one_move
        if isinstance(result, list | tuple) and self._tree.has_path(result):
            return list(self._tree.follow(result))
        return []

    def _result_in_words(self) -> str:
        tree = self._tree
        nodes = self._result_nodes
        if nodes and tree.is_of_paths and isinstance(self.result, list | tuple):
            count = len(nodes)
            words = ngettext("{count} move, costing {cost}", "{count} moves, costing {cost}", count)
            return words.format(count=numeral(count, ","), cost=short_number(tree.costs[nodes[-1]]))
        if len(nodes) == 1:
            return move_label(self._start, tree.moves[nodes[0]])
        return self.result if isinstance(self.result, str) else reprlib.repr(self.result)

    def _as_match(self) -> Match:
        """Its game and first state, in the form that a page can keep."""
        if self._game is None:
            raise ValueError(
                f"A page needs the Game that a {type(self._start).__name__} is a state of. "
                "Define one, and trace a Match of it."
            )
        return Match(self._game, seed=0, start=self._start)

    def _to_record(self) -> dict[str, Any]:
        """All but its game and first state, as plain data for a page."""
        if len(self._log) > MOST_STEPS_IN_A_PAGE * ITEMS_IN_A_STEP:
            raise ValueError(
                f"A page holds a trace of at most {MOST_STEPS_IN_A_PAGE:,} steps, as it plays "
                "them all again when it opens. Search less deeply."
            )
        result: Any = None if self.result is None else self._result_in_words()
        if self._result_nodes:
            moves = [plain(self._tree.moves[node]) for node in self._result_nodes]
            result = moves if self._tree.is_of_paths or len(moves) > 1 else moves[0]
        steps = Transcript(self._start, self._log).steps
        return {"title": self._title, "result": result, "steps": steps}

    @classmethod
    def _from_record(cls, record: Mapping[str, Any], match: Match) -> "Trace":
        log = replay(match.start, record["steps"])
        return cls(record["title"], match.game, match.start, log, as_tuples(record["result"]))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        from puzzles_widgets.search.ui.viewer import TraceViewer  # Only now are widgets loaded.

        return {**TraceViewer(self)._repr_mimebundle_(**options), "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<Trace of {self._title}: {self.generated:,} states made>"


def still_picture(*traces: Trace) -> str:
    """Traces side by side as SVG, as they stand at their ends, with the first one's board."""
    trees = []
    for each in traces:
        outline = Outline(each._tree, each._result_nodes, _MOST_SIBLINGS_IN_A_PICTURE)
        trees.append((f"{each._title}: {states_made(each.generated)}", outline.root()))
    first = traces[0]
    return picture_of(trees, board_of(first._game, first._tree.states[ROOT]))


def _watched(argument: Any, log: Log) -> Any:
    is_function = callable(argument) and not isinstance(argument, type)
    return WatchedFunction(argument, log) if is_function else argument


def _title(search: object, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> str:
    """The call in few words, such as `a_star(state, manhattan)`."""

    def written(value: object) -> str:
        if callable(value):
            return name_of(value, unnamed="lambda")
        text = reprlib.repr(value)
        return text if len(text) <= _LONGEST_ARGUMENT else "…"

    named = [f"{name}={written(value)}" for name, value in kwargs.items()]
    arguments = ", ".join(["state", *map(written, args), *named])
    return f"{name_of(search, unnamed='lambda')}({arguments})"
