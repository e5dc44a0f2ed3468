"""What this project's other packages may use of the arena. None of it is promised to users."""

from ._protocol import one_line, pack, printable
from ._reports import csv_cell
from ._tournament import first_failure, signals_as_interrupts

__all__ = ["csv_cell", "first_failure", "one_line", "pack", "printable", "signals_as_interrupts"]
