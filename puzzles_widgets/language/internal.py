"""What this project's other packages may use of the languages. None of it is promised to users."""

from ._speaking import FOLDER, best_language, checked_language
from ._writing import words_for_script

__all__ = ["FOLDER", "best_language", "checked_language", "words_for_script"]
