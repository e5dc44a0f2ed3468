"""Tables with real workers, for tests that are not coroutines."""

import asyncio

from puzzles_widgets.server.work.tasks import TaskQueue
from puzzles_widgets.server.work.workers import Pools, Workers
from tests.server.work import jobs


class Host:
    """An event loop that runs only while a test waits, and one worker of each kind."""

    def __init__(self):
        self.loop = asyncio.new_event_loop()
        self.pools = Pools()
        self.pools.bots = Workers(1)
        self.pools.custom_bots = Workers(1)
        self.failures = []
        self._tables = []

    def do(self, function, *arguments):
        """Call a function on the loop. A future that it returns is not waited for."""

        async def call():
            return function(*arguments)

        return self.wait(call())

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, 60))

    def until(self, is_so):
        async def watch():
            while not is_so():
                await asyncio.sleep(0.002)

        self.wait(watch())

    def table(self):
        self._tables.append(self.do(TaskQueue, self.pools, self.failures.append))
        return self._tables[-1]

    def run_task(self, table, work):
        return self.wait(self.do(table.run, work))

    def held(self):
        """The jobs and the pinned objects in the bots' worker."""
        self.wait(asyncio.sleep(0.01))
        return self.wait(self.pools.bots.call(jobs.held))

    def close_tables(self):
        while self._tables:
            self.do(self._tables.pop().close)
