"""How an attempt is shown: the note above the board, the status under it, and the marked move."""

from dataclasses import replace
from html import escape
from typing import NamedTuple

from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.dots_and_boxes.picture import with_marked_line
from puzzles_widgets.drawing import Scene, Text
from puzzles_widgets.engine import CHANCE, Match
from puzzles_widgets.engine.live.snapshot import Phase, Snapshot
from puzzles_widgets.language import gettext
from puzzles_widgets.ui.board.layer import Frame

from .task import AttemptStatus, Task, is_shown

_COLOURS = {
    AttemptStatus.RIGHT: "first",
    AttemptStatus.WRONG: "second",
    AttemptStatus.SHOWN: "note",
}


class Note(NamedTuple):
    """The words above the board. Only an attempt that is judged or shown has a headline."""

    status: AttemptStatus
    headline: str
    words: str

    def as_html(self) -> str:
        html = escape(self.words)
        if self.headline:
            html = f"<b>{escape(self.headline)}</b> {html}"
        return f'<p class="pw-{self.status.value}"><span dir="auto">{html}</span></p>'


def note_for(task: Task, match: Match) -> Note:
    status = task.status(match)
    has_moved = len(match.moves) > match.setup
    if mark := task.mark(match):
        if mark.verdict.is_right:
            return Note(status, gettext("Right!"), mark.verdict.reason)
        return Note(status, gettext("Not quite."), mark.verdict.reason or task.prompt)
    if status is AttemptStatus.SHOWN:
        reason = task.verdict(match, match.setup).reason if has_moved else ""
        return Note(status, gettext("Here is the answer."), reason)
    if has_moved and task.is_played_out:
        return Note(status, "", gettext("So far, so good. Play on, and win."))
    return Note(status, "", task.prompt)


def match_on_show(snapshot: Snapshot) -> Match:
    """The match as the board has it: during a bot's pause, that is without its move."""
    match = snapshot.match
    if snapshot.ply is None or snapshot.announced is snapshot.ply:
        return match
    last_move = max(number for number, mover in enumerate(match.movers) if mover is not CHANCE)
    return match.rewind(last_move)


def attempt_frame(frame: Frame, snapshot: Snapshot, task: Task) -> Frame:
    """A game's frame as an exercise shows it, which differs once an attempt is judged or shown."""
    match = match_on_show(snapshot)
    status = task.status(match)
    if status is AttemptStatus.UNDECIDED or snapshot.phase is Phase.FAILED:
        return frame
    scene = frame.scene
    number = _marked_move(task, match)
    if isinstance(match.state, Board) and number is not None:
        scene = with_marked_line(scene, match.moves[number], _COLOURS[status])
        scene = replace(scene, focus=frame.scene.focus)
    is_over = snapshot.phase is Phase.OVER
    chips = frame.chips
    if is_over:
        chips = tuple(replace(chip, is_active=False) for chip in chips)
    line = frame.status if snapshot.awaits_click else _status_line(task, status, is_over)
    is_won = status is AttemptStatus.RIGHT
    return replace(frame, scene=scene, status=line, chips=chips, thinking="", is_won=is_won)


def _status_line(task: Task, status: AttemptStatus, is_over: bool) -> str:
    if status is AttemptStatus.RIGHT:
        return gettext("Solved")
    if is_over:
        return gettext("Now you try") if status is AttemptStatus.SHOWN else gettext("Not solved")
    return gettext("Best play from here…") if task.is_played_out else gettext("Watch…")


def _marked_move(task: Task, match: Match) -> int | None:
    """The number of the move that the note speaks of."""
    if is_shown(match):
        return match.setup if len(match.moves) > match.setup else None
    mark = task.mark(match)
    return mark.number if mark else None


def with_prompt(scene: Scene, prompt: str) -> Scene:
    """The scene with the prompt written under it, for where no kernel runs."""
    size = max(scene.width, scene.height, 4) / 23
    letters_a_line = scene.width / size * 1.6
    lines = 1 + len(prompt) // letters_a_line + prompt.count("\n")
    height = size * 1.4 * lines + size
    words = Text(prompt, size, scene.height, scene.width - 2 * size, height - size / 2, size=size)
    return replace(scene, height=scene.height + height, shapes=(*scene.shapes, words))
