"""`puzzles-widgets` on a loop like Windows', whose select() takes only so many sockets.

The first argument is that number. The file `watched` says how many it has now, and has had at most.
"""

import os
import selectors
import sys
from pathlib import Path

from puzzles_widgets.app import _server, main


class Selector(selectors.SelectSelector):
    now = most = 0

    def select(self, timeout=None):
        if (count := len(self.get_map())) > _server.MOST_WATCHED:
            raise ValueError("too many file descriptors in select()")
        if count != self.now:
            self.now, self.most = count, max(count, self.most)
            Path("draft").write_text(f"{self.now} {self.most}")
            os.replace("draft", "watched")
        return super().select(timeout)


if __name__ == "__main__":
    _server.MOST_WATCHED = int(sys.argv[1])
    selectors.DefaultSelector = Selector
    main(sys.argv[2:])
