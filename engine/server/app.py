"""The routes. A request holds words, or the id of something indexed; never a file to open."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field, StrictInt
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from engine.api import Engine
from engine.demo import EXAMPLES
from engine.listing import window_around, window_from
from engine.server.corrections import correction_routes
from engine.server.guard import MAX_BODY_BYTES, Guard, refusal
from engine.server.queue import Queue
from engine.server.static import PageFiles
from engine.settings import Format, GraphName
from graphs.export import to_records
from graphs.formats import VIEWER
from kb.errors import HopgraphError, InputError
from kb.text.printable import printable

_PAGE = Path(__file__).with_name("page")
_NO_QUERY = "# hopgraph does not know.\nSELECT ?answer WHERE { FILTER(1 = 0) }"
_MEDIA_TYPES = {
    Format.TEXT: "text/plain",
    Format.JSON: "application/json",
    Format.DOT: "text/vnd.graphviz",
    Format.GRAPHML: "application/graphml+xml",
    Format.HTML: "text/html",
}


class Question(BaseModel, extra="forbid"):
    question: str
    id: StrictInt | str | None = None
    context: str | list[dict[str, Any] | str] | None = Field(None, description="Read only this.")
    min_confidence: float | None = Field(None, ge=0, le=1)
    graphs: bool = Field(False, description="Add the graphs to the answer.")

    def options(self) -> dict[str, Any]:
        return self.model_dump(include={"question", "context", "min_confidence"})


class Search(BaseModel, extra="forbid"):
    query: str
    limit: int = Field(10, ge=1, le=100)


class Reading(BaseModel, extra="forbid"):
    id: str = Field(min_length=1, description="Of a document, a passage or an indexed file.")
    around: str | None = Field(None, description="A passage's id. It takes the place of `start`.")
    start: int = Field(0, ge=0, le=10**9)
    limit: int = Field(100, ge=1, le=500)


def create_app(
    qa: Engine, token: str | None = None, queue_length: int = 8, *, allow_corrections: bool = False
) -> FastAPI:
    # FastAPI's documentation pages are left out, since they load scripts from other sites.
    app = FastAPI(title="hopgraph", version=version("hopgraph"), docs_url=None, redoc_url=None)
    queue = Queue(queue_length)

    @app.post("/answer")
    async def answer(request: Request, asked: Question) -> Response:
        """Answers a question, with its evidence."""

        def work() -> dict[str, Any]:
            found = qa.answer(id=asked.id, **asked.options())
            graphs = {name: to_records(g) for name, g in found.graphs.items() if asked.graphs}
            return found.to_dict() | ({"graphs": graphs} if asked.graphs else {})

        return await queue.json(request, work)

    @app.post("/search")
    async def search(request: Request, asked: Search) -> Response:
        """The best passages, each with its score."""
        return await queue.json(request, lambda: {"passages": qa.search(asked.query, asked.limit)})

    @app.post("/show")
    async def show(request: Request, asked: Reading) -> Response:
        """A run of the passages that were read from a document."""

        def work() -> dict[str, Any]:
            read = qa.iter_show(asked.id, resolve=False)
            if asked.around is None:
                return window_from(read, asked.start, asked.limit)._asdict()
            if not (window := window_around(read, asked.around, asked.limit)):
                raise InputError(f"the document has no passage {asked.around!r}")
            return window._asdict()

        return await queue.json(request, work)

    @app.post("/graphs/{name}")
    async def graph(
        request: Request, name: GraphName, asked: Question, format: Format = Format.JSON
    ) -> Response:
        """One of the graphs behind a question's answer."""

        def work() -> str:
            return qa.answer(for_graph=name, **asked.options()).export(name, format)

        return Response(await queue.run(request, work), media_type=_MEDIA_TYPES[format])

    @app.get("/text2sparql")
    async def text2sparql(request: Request, dataset: str, question: str) -> dict[str, str]:
        """The TEXT2SPARQL challenge's route. `dataset` is only echoed."""
        found = await queue.run(request, lambda: qa.answer(question, for_graph=GraphName.SEMANTIC))
        return {"dataset": dataset, "question": question, "query": found.sparql or _NO_QUERY}

    @app.get("/health")
    async def health() -> dict[str, str | int]:
        """Never waits for a question."""
        return {"status": "ok", "queued": queue.waiting}

    @app.get("/about", include_in_schema=False)
    async def about() -> dict[str, Any]:
        return {"examples": EXAMPLES if qa.is_demo else [], "corrections": allow_corrections}

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html", media_type="text/html")

    app.include_router(correction_routes(qa, queue, allow_corrections))
    app.mount("/page", PageFiles(directory=_PAGE))
    app.mount("/viewer", PageFiles(directory=VIEWER))
    for failure in (HopgraphError, RequestValidationError, HTTPException):
        app.add_exception_handler(failure, _explain)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.middleware("http")(Guard(token))
    return app


async def _explain(_request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return refusal(422, printable(f"{'.'.join(map(str, first['loc']))}: {first['msg']}"))
    return refusal(422 if isinstance(error, InputError) else 503, printable(str(error)))
