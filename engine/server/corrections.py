"""The routes that list and change corrections, which a server must be told to allow."""

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field

from engine.api import Engine
from engine.server.queue import Queue


class Correction(BaseModel, extra="forbid"):
    question: str
    answer: str | None = Field(description='Null where "I don\'t know" is right.')
    source: str | None = Field(None, description="The passage or indexed file that it rests on.")


def correction_routes(qa: Engine, queue: Queue, allowed: bool) -> APIRouter:
    async def permit() -> None:
        if not allowed:
            raise HTTPException(403, "corrections need `hopgraph serve --allow-corrections`")

    routes = APIRouter(prefix="/corrections", dependencies=[Depends(permit)])

    @routes.post("")
    async def correct(request: Request, given: Correction) -> Response:
        """Stores a correction, and gives the answer that its question now gets."""

        def work() -> object:
            if given.source is not None:  # only a name that the index has may reach the disk
                next(qa.iter_show(given.source, resolve=False), None)
            return qa.correct(**given.model_dump()).to_dict()

        return await queue.json(request, work)

    @routes.get("")
    async def corrections(request: Request) -> Response:
        """All of them, lapsed ones too."""
        return await queue.json(request, lambda: {"corrections": qa.corrections()})

    @routes.delete("", status_code=204)
    async def withdraw(request: Request, question: str) -> None:
        """Deletes the question's correction."""
        await queue.run(request, lambda: qa.withdraw(question))

    return routes
