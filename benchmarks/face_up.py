"""How closely a face-up game's score follows the share of the words that a pupil knows.

Run: python -m benchmarks.face_up

Each cell gives the lowest and the highest error of the average score, in points, over shares from
0 to 100%. The games are seeded, so every machine gives the same figures.
"""

from tests.memory.pupils import PUPILS, Pupil, error

DECKS = 8, 12, 14, 20, 50
ROUNDS = 12, 8, 6
WORDS_A_SHARE = 3_000
"""How many words are played for each average. Chance then moves it by about a point."""


def errors(pupil: Pupil, words: int, pairs: int) -> list[float]:
    # Elimination gains most when only a word or two are unknown.
    counts = {round(words * fifths / 5) for fifths in range(6)} | {words - 2, words - 1}
    games = WORDS_A_SHARE // words
    return [error(pupil, words=words, known=known, pairs=pairs, games=games) for known in counts]


def main() -> None:
    print("| Pairs in a round | Words |", " | ".join(PUPILS), "|")
    print("|---" * (2 + len(PUPILS)) + "|")
    for pairs in ROUNDS:
        for words in DECKS:
            if words < pairs:
                continue
            found = [errors(pupil, words, pairs) for pupil in PUPILS.values()]
            cells = [f"{min(each):+.1f} to {max(each):+.1f}" for each in found]
            print(f"| {pairs} | {words} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
