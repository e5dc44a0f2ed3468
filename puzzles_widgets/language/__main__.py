"""Bring every .po file up to date with the source, and start one for each tag that is given."""

import argparse

from babel import UnknownLocaleError

from .updating import update_files

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m puzzles_widgets.language", description=__doc__)
    parser.add_argument("tags", nargs="*", metavar="TAG", help="a new language, such as it")
    try:
        for path, count in update_files(parser.parse_args().tags).items():
            print(f"{path}: {count} to translate")
    except (UnknownLocaleError, ValueError) as error:
        parser.error(str(error))
