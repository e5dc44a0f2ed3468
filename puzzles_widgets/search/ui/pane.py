"""One trace in a viewer: its tree, and beside that the board of the state that is selected."""

from collections.abc import Callable
from html import escape

from puzzles_widgets.language import gettext, isolated, numeral
from puzzles_widgets.search.tracing import words
from puzzles_widgets.search.tracing.board import board_of
from puzzles_widgets.search.tracing.branches import scores_in
from puzzles_widgets.search.tracing.outline import Outline, Spot
from puzzles_widgets.search.tracing.trace import Trace
from puzzles_widgets.search.tracing.tree import ROOT
from puzzles_widgets.ui.board.layer import Frame
from puzzles_widgets.ui.board.surface import Surface
from puzzles_widgets.ui.controls import BareBox, BareHTML, Notice, box
from puzzles_widgets.ui.errors import explain
from puzzles_widgets.ui.messages import Space

from .tree_view import TreeView


class Pane(BareBox):
    """A trace's tree and board. `on_choice` is told of a branch that a person has picked."""

    def __init__(
        self,
        trace: Trace,
        on_choice: Callable[["Pane", str, bool | None], object],
        on_seen: Callable[[Space | None], object],
    ) -> None:
        self.outline = Outline(trace._tree, trace._result_nodes)
        self._trace = trace
        self._heading = BareHTML(_dom_classes=["pw-trace-heading"])
        self._notice = Notice()
        holder = box([], "pw-trace-tree")
        self._tree_view = TreeView(
            holder, trace._title, lambda key, is_open: on_choice(self, key, is_open)
        )
        holder.children = [self._tree_view]
        game = trace._game
        self._surface = Surface(game.translated(game.title) if game else "", on_seen=on_seen)
        self._facts = BareHTML(_dom_classes=["pw-trace-facts"])
        side = box([self._surface, self._facts], "pw-trace-side")
        body = box([holder, side], "pw-trace-body")
        super().__init__([self._heading, self._notice, body], _dom_classes=["pw-trace-pane"])

    def follow(self, other: "Pane", is_open: bool | None) -> None:
        """Select what another pane has, or else the nearest to it that this search has made."""
        outline = self.outline
        tree = outline.tree
        if tree.states[ROOT] != other.outline.tree.states[ROOT]:
            return
        moves = other.outline.moves_to_selected()
        path = [ROOT, *(node for node in tree.follow(moves) if tree.made_at[node] <= outline.step)]
        node = path[-1]
        if len(path) > len(moves):
            outline.choose(Spot(node), is_open)
        else:
            outline.choose(outline.spot_for(node, moves[len(path) - 1]))

    def refresh(self) -> None:
        try:
            self._show_heading()
            self._tree_view.show(self.outline)
            self._show_selected()
            self._notice.say("")
        except Exception as error:  # The rules are anyone's, and nobody sees a handler's errors.
            self._notice.say(f"{gettext('This move cannot be shown.')}\n\n{explain(error)}")

    def _show_heading(self) -> None:
        outline = self.outline
        trace = self._trace
        if outline.is_at_end:
            progress = [words.states_made(trace.generated)]
            if trace.result is not None:
                progress.append(words.what_it_returned(trace._result_in_words()))
        else:
            step = gettext("Step {step} of {steps}")
            last = outline.tree.last_step
            progress = [step.format(step=numeral(outline.step, ","), steps=numeral(last, ","))]
        if strays := outline.tree.strays:
            note = gettext("Not shown, as they do not follow from the start: {count}")
            progress.append(note.format(count=numeral(strays, ",")))
        title = f'<code dir="ltr">{escape(trace._title)}</code>'
        self._heading.value = f"{title} <span>{escape(' · '.join(progress))}</span>"

    def _show_selected(self) -> None:
        outline = self.outline
        way = words.way_to_selected(outline)
        facts = " ".join(words.facts_of_selected(outline))
        self._facts.value = f'<p dir="ltr"><b>{escape(way)}</b></p><p>{escape(facts)}</p>'
        state = words.selected_state(outline)
        status = words.turn_of_selected(outline)
        if len(state.scores) > 1:
            status = f"{isolated(scores_in(state))} · {status}"
        self._surface.show(Frame(board_of(self._trace._game, state), status=status))
