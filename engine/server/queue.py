"""Answers a few questions at a time, off the event loop, and turns away what cannot wait."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import Request, Response

from engine.turns import AT_ONCE
from kb.errors import ServiceError

Result = TypeVar("Result")


class Queue:
    """It has no more threads than can be of use, so memory stays flat."""

    def __init__(self, longest: int) -> None:
        self._longest, self._workers = longest, ThreadPoolExecutor(AT_ONCE)
        self.waiting = 0

    async def run(self, request: Request, job: Callable[[], Result]) -> Result:
        """A job that has not begun is dropped when its client leaves."""
        if self.waiting >= self._longest:
            raise ServiceError(f"the server is busy, with {self.waiting} questions in its queue")
        self.waiting += 1
        work, leaving = self._workers.submit(job), asyncio.create_task(_until_gone(request))
        try:
            result = asyncio.wrap_future(work)
            await asyncio.wait((result, leaving), return_when=asyncio.FIRST_COMPLETED)
            if work.cancel():
                raise ServiceError("the client has gone")
            return await result
        finally:
            leaving.cancel()
            self.waiting -= 1

    async def json(self, request: Request, job: Callable[[], object]) -> Response:
        """In ASCII, which any text can be sent as."""
        return Response(json.dumps(await self.run(request, job)), media_type="application/json")


async def _until_gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
