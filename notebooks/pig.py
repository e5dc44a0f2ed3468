"""Pig: a game of dice for two to four."""

from dataclasses import dataclass, replace

import puzzles_widgets as pw
from puzzles_widgets.drawing import Circle, Rect, Scene, Target, Text
from puzzles_widgets.engine import Pause


@dataclass(frozen=True)
class Race(pw.State):
    goal: int
    scores: tuple
    to_move: object = 0  # a seat, pw.CHANCE while the die rolls, or None at the end
    seat: int = 0  # whose turn it is, even while the die rolls
    stake: int = 0
    die: int = 0

    def moves(self):
        choices = ["roll", "hold"] if self.stake else ["roll"]
        return choices if self.to_move == self.seat else []

    def chances(self):
        return dict.fromkeys(range(1, 7), 1 / 6)

    def play(self, move):
        if move == "roll":
            return replace(self, to_move=pw.CHANCE)
        if move == "hold":
            return self.banked()
        stake = 0 if move == 1 else self.stake + move
        race = replace(self, to_move=self.seat, stake=stake, die=move)
        return race.banked() if move == 1 or self.scores[self.seat] + stake >= self.goal else race

    def banked(self):
        scores = list(self.scores)
        scores[self.seat] += self.stake
        seat = (self.seat + 1) % len(scores)
        to_move = None if max(scores) >= self.goal else seat
        return replace(self, scores=tuple(scores), to_move=to_move, seat=seat, stake=0)


def hold_at(target):
    return lambda race: "hold" if race.stake >= target else "roll"


def keep_pace(race):  # risks more when behind, and never holds once anyone is near the goal
    best = max(score for seat, score in enumerate(race.scores) if seat != race.seat)
    is_near = race.goal - max(race.scores) < 30
    return "roll" if is_near else hold_at(21 + (best - race.scores[race.seat]) / 8)(race)


@dataclass(frozen=True)
class Pig(pw.Game):
    """Roll as often as you dare. Hold to bank what you have rolled, for a 1 loses it all."""

    shows_scores = True
    goal: int = pw.option(100, 10, 150)
    seats: int = pw.option(2, 2, 4, label="Players")

    def start(self, rng):
        return Race(self.goal, (0,) * self.seats)

    def bots(self):
        return {"easy": hold_at(9), "medium": hold_at(15), "hard": keep_pace}

    def describe(self, step, players):
        if step.move == "hold":
            return f"{players[step.seat].does('bank')} {step.before.stake}."
        result = "bust" if step.after.die == 1 else step.before.stake + step.after.die
        return f"{players[step.seat].does('roll')} a {step.after.die}: {result}."

    def pauses(self, step, players):
        pauses = [*super().pauses(step, players)]  # a bot takes a breath
        if step.outcomes == (1,):
            bust = self.draw(replace(step.after, to_move=None), players)
            pauses.append(Pause(1, bust, self.describe(step, players), shows_move=True))
        return pauses

    def draw(self, race, players):
        shapes = [Rect(0.6, 0.4, 2, 2, radius=0.35, fill="card", stroke="muted", line_width=0.03)]
        pips = ["", "4", "26", "246", "0268", "02468", "023568"][race.die]  # on a 3 by 3 grid
        for row, col in (divmod(int(place), 3) for place in pips):
            shapes.append(Circle(1.05 + col * 0.55, 0.85 + row * 0.55, 0.18, fill="card-ink"))
        targets = []
        for y, move, label in (0.4, "roll", "Roll"), (1.5, "hold", f"Hold {race.stake}"):
            is_open = move in race.moves()
            fill, ink = (players[race.seat].colour, "surface") if is_open else ("grid", "muted")
            button = Rect(3.1, y, 2.5, 0.9, radius=0.25, fill=fill)
            shapes += [button, Text(label, 3.1, y, 2.5, 0.9, colour=ink, size=0.38, bold=True)]
            targets.append(Target(move, button, label, enabled=is_open))
        for seat, (player, score) in enumerate(zip(players, race.scores, strict=True)):
            y = 2.85 + seat * 0.5
            hoped = race.banked().scores[seat]
            shapes.append(Text(player.mark, 0.1, y - 0.1, 0.45, 0.5, colour=player.colour))
            bars = (self.goal, "grid"), (hoped, f"{player.colour}-soft"), (score, player.colour)
            for points, fill in bars:
                paint = {"fill": fill, "stroke": fill.removesuffix("-soft"), "line_width": 0.03}
                shapes.append(Rect(0.6, y, 5 * min(1, points / self.goal), 0.3, **paint))
        return Scene(6.2, 3.05 + self.seats * 0.5, shapes, targets, unit_pixels=(36, 76))
