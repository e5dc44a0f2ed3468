"""The error that a check raises, which shows as a tree."""

from dataclasses import dataclass
from typing import Any

from puzzles_widgets.search.tracing.branches import Branch, as_lines
from puzzles_widgets.search.tracing.picture import picture_of
from puzzles_widgets.search.tracing.trace import Trace


@dataclass(frozen=True)
class Finding:
    """What a check found wrong."""

    verdict: str
    """The mistake, in a sentence or two."""
    details: str = ""
    """The case, what happened in it, and any traceback."""
    title: str = ""
    tree: Branch | None = None
    trace: Trace | None = None
    state: Any = None


class CheckFailure(AssertionError):
    """A check's verdict, with the smallest case that fails.

    Its text has the case as a tree, with the wrong step marked. A notebook draws that tree.
    """

    _is_drawn = False

    def __init__(self, finding: Finding, picture: str = "") -> None:
        self._finding = finding
        self._picture = picture
        if finding.tree and not picture:
            self._picture = picture_of([(finding.title, finding.tree)])
        tree = "\n".join(as_lines(finding.tree)) if finding.tree else ""
        super().__init__("\n\n".join(filter(None, [finding.verdict, finding.details, tree])))

    @property
    def trace(self) -> Trace | None:
        """The search's `Trace` in that case, to step through."""
        return self._finding.trace

    @property
    def state(self) -> Any:
        """For a heuristic, the state that is the counter-example."""
        return self._finding.state

    def _repr_svg_(self) -> str | None:
        return self._picture or None

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of our frames, which would tell a student nothing."""
        from IPython import get_ipython

        shell = get_ipython()
        if not (self._picture and hasattr(shell, "kernel")):
            return [f"AssertionError: {self}"]
        if not self._is_drawn:  # IPython asks again, for its history.
            shell.display_pub.publish({"image/svg+xml": self._picture})
            self._is_drawn = True
        return [f"AssertionError: {self._finding.verdict}", "", self._finding.details]

    def __reduce__(self) -> tuple[object, ...]:
        return AssertionError, self.args
