"""What this project's other packages may use of the arena. None of it is promised to users."""

from ._checkpoint import Checkpoint
from ._formats import csv_cell
from ._grading import check_reports
from ._outputs import table_of_results
from ._programs import as_script
from ._protocol import one_line, pack, printable
from ._results import notes_on_confinement
from ._runner import signals_as_interrupts
from ._tournament import first_failure

__all__ = [
    "Checkpoint",
    "as_script",
    "check_reports",
    "csv_cell",
    "first_failure",
    "notes_on_confinement",
    "one_line",
    "pack",
    "printable",
    "signals_as_interrupts",
    "table_of_results",
]
