"""The teacher's routes for words: the grid, its CSV, a pupil's page, and the next deck."""

from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from tornado.web import HTTPError

from puzzles_widgets.hosting.links import parse_query
from puzzles_widgets.hosting.templates import title_of
from puzzles_widgets.language import gettext, speaking
from puzzles_widgets.server.records import Lesson, Scope

from .badges import badge
from .names import numbered
from .report_routes import answer_of
from .teacher_routes import TeacherHandler
from .words import pages
from .words.client import Selection, WordClient
from .words.pages import Asked
from .words.spreadsheet import grid_csv

_CHOICES = ("lesson", "from", "to", "deck", "order", "pupil")
_QUICK_DAYS = (7, 30, 90)
_LESSONS_LISTED = 100


class WordHandler(TeacherHandler):
    """The base of these routes. It reads what the teacher has chosen."""

    @property
    def words(self) -> WordClient:
        return WordClient(self.classroom, self.reports)

    def choices(self) -> dict[str, str]:
        given = {name: self.get_query_argument(name, "") for name in _CHOICES}
        return {name: text for name, text in given.items() if text}

    def selection(self, choices: dict[str, str]) -> Selection:
        device = choices.get("pupil", "")
        if device and device not in self.classroom.records.names:
            raise HTTPError(404)
        deck = choices.get("deck", "")
        if "lesson" in choices:
            return Selection(self.lesson(choices["lesson"]), Scope(device=device), deck)
        since = _midnight(choices["from"], 0) if "from" in choices else float("-inf")
        until = _midnight(choices["to"], 1) if "to" in choices else float("inf")
        return Selection(None, Scope(since, until, device), deck)

    def asked(self, choices: dict[str, str]) -> Asked:
        records = self.classroom.records
        page = self.get_query_argument("page", "1")
        if not (page.isdecimal() and len(page) < 10):
            raise HTTPError(400)
        listed = {pupil.id for pupil in records.pupils.by_id.values() if pupil.is_listed}
        return Asked(
            names=numbered(records.names),
            expected={choices["pupil"]} if "pupil" in choices else listed,
            is_alphabetical=choices.get("order") == "alphabet",
            page=int(page),
            link_parts=choices,
            carried={"lang": self.language} if "lang" in self.query_parts else {},
            folders=self.classroom.library.folders,
        )


class GridHandler(WordHandler):
    async def get(self) -> None:
        lessons = self.classroom.records.lessons.values()
        listed = list(islice(reversed(lessons), _LESSONS_LISTED))
        choices = self.choices()
        is_first_visit = not self.request.query_arguments.keys() & _CHOICES
        if is_first_visit and (latest := next(filter(_is_set_for_words, listed), None)):
            choices["lesson"] = str(latest.id)
        selection = self.selection(choices)
        if selection.lesson and selection.lesson not in listed:
            listed.append(selection.lesson)
        with speaking(self.language):
            grid = await answer_of(self.words.report(selection, pages.grid, self.asked(choices)))
        today = date.fromtimestamp(self.classroom.storage.clock())
        self.show_page(
            "words.html",
            grid=grid,
            choices=choices,
            lessons=listed,
            parse_query=parse_query,
            first_days={days: str(today - timedelta(days - 1)) for days in _QUICK_DAYS},
        )


class GridCsvHandler(WordHandler):
    async def get(self) -> None:
        choices = self.choices()
        report = self.words.report(self.selection(choices), grid_csv, self.asked(choices))
        text = await answer_of(report)
        self.set_header("Content-Type", "text/csv; charset=utf-8")
        self.set_header("Content-Disposition", 'attachment; filename="words.csv"')
        self.finish(text)


class ProgressHandler(WordHandler):
    """A pupil's page."""

    async def get(self) -> None:
        device = self.get_query_argument("id", "")
        pupil = self.classroom.records.pupils.by_id.get(device)
        if pupil is None:
            raise HTTPError(404)
        choices = {"pupil": device}
        asked = self.asked(choices)
        with speaking(self.language):
            titles = {name: title_of(served.rules) for name, served in self.games.items()}
            report = self.words.report(self.selection(choices), pages.progress, asked, titles)
            progress = await answer_of(report)
        name = asked.names[device]
        self.show_page("progress.html", name=name, badge=badge(pupil.look), progress=progress)


class MissedHandler(WordHandler):
    """Sets the missed pairs of a lesson, or of the grid, for the class or for each pupil."""

    async def put(self, lesson_id: str | None, for_each: str | None) -> None:
        records = self.classroom.records
        latest = records.lesson
        selection = self.selection({"lesson": lesson_id} if lesson_id else self.choices())
        with speaking(self.language):
            link = await answer_of(self.words.next_deck(selection, is_for_each=bool(for_each)))
            if lesson_id and not (link or for_each):  # It was played face down.
                link = await answer_of(self.reports.missed(self.lesson(lesson_id)))
            if not link:
                self.set_status(409)
                words = gettext("No missed word can be set. Their pictures or sounds may be lost.")
                self.finish({"message": words})
            elif records.lesson == latest:  # or this was the second of two clicks
                await self.classroom.begin_lesson(link)


def _is_set_for_words(lesson: Lesson) -> bool:
    return bool(lesson.assignment) or "face_up" in parse_query(lesson.link)


def _midnight(day: str, days_later: int) -> float:
    """When a day begins, by the server's clock."""
    try:
        return datetime.combine(date.fromisoformat(day) + timedelta(days_later), time()).timestamp()
    except (OSError, OverflowError, ValueError):
        raise HTTPError(400) from None


WORD_ROUTES: list[tuple[str, Any]] = [
    (r"/teacher/words", GridHandler),
    (r"/teacher/words\.csv", GridCsvHandler),
    (r"/teacher/pupil", ProgressHandler),
    (r"/teacher/(?:lessons/(\w+)|words)/missed(/each)?", MissedHandler),
]
