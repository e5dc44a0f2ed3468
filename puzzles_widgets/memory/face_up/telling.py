"""What a face-up game says of a move, and of how it stands."""

from dataclasses import replace

from puzzles_widgets.engine import Step
from puzzles_widgets.language import gettext, isolated, numeral
from puzzles_widgets.memory.voicing import Voicing

from .rules import FaceUpView


def progress(view: FaceUpView) -> str:
    words = gettext("Round {number} · Done: {done} of {count}")
    return words.format(
        number=numeral(view.round), done=numeral(view.done), count=numeral(view.words)
    )


def result(view: FaceUpView) -> str:
    if not view.tested:
        return gettext("There was no choice to make, so there is no score.")
    words = gettext("Right at the first try: {right} of {count} ({percent}%)")
    percent = numeral(view.scores[view.seat])
    return words.format(right=numeral(view.right), count=numeral(view.tested), percent=percent)


def move_in_words(step: Step, voicing: Voicing) -> str:
    """A move that was made on the viewer's own table."""
    before = step.before

    def label(card: int) -> str:
        return isolated(voicing.label(before.face(card)))

    if step.move == before.up:
        return gettext("Card {number} is put back.").format(number=step.move + 1)
    pick = gettext("Card {number} is picked: {face}.")
    sentences = [pick.format(number=step.move + 1, face=label(step.move))]
    if is_miss(step):
        first, second = settled(step).flips[-2:]
        correction = gettext("{first} goes with {second}.")
        sentences.append(gettext("No match."))
        sentences.append(correction.format(first=label(first), second=label(second)))
    elif before.is_try(step.move):
        sentences.append(gettext("A pair!"))
    if step.after.round > before.round:
        sentences.append(progress(step.after))
    return " ".join(sentences)


def is_miss(step: Step) -> bool:
    view = step.before
    return view.is_try(step.move) and step.move not in view.partners(view.up)


def settled(step: Step) -> FaceUpView:
    """The table on which a move was made, as the move left it. The next may have been dealt."""
    before: FaceUpView = step.before
    after: FaceUpView = step.after
    if after.round == before.round:
        return after
    # The last try of a round takes the only two cards that are left.
    owners = (before.seat,) * before.cards
    return replace(before, owners=owners, flips=(*before.flips, step.move))
