"""Answers one question at a time, off the event loop, and turns away what cannot wait its turn."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import Response

from kb.errors import ServiceError

Result = TypeVar("Result")


class Queue:
    """One thread does all the work: the encoders use every core anyway, and memory stays flat."""

    def __init__(self, longest: int) -> None:
        self._longest, self._worker = longest, ThreadPoolExecutor(1)
        self.waiting = 0

    async def run(self, job: Callable[[], Result]) -> Result:
        if self.waiting >= self._longest:
            raise ServiceError(f"the server is busy, with {self.waiting} questions in its queue")
        self.waiting += 1
        try:
            return await asyncio.wrap_future(self._worker.submit(job))
        finally:
            self.waiting -= 1

    async def json(self, job: Callable[[], object]) -> Response:
        """In ASCII, which any text can be sent as."""
        return Response(json.dumps(await self.run(job)), media_type="application/json")
