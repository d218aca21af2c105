"""The server. Posting the form makes a run; the page then asks for its epochs and exports."""

import itertools
import re
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from port.errors import InputError, PortError
from port.playground import answers, data
from port.playground.export import EXPORTS
from port.playground.pictures import Pictures
from port.playground.run import Form, Run
from port.solvers.simple_regression import SimpleRegression
from port.tables.numerals import MARKS

RUNS_KEPT = 6


def application() -> Starlette:
    """The playground, for a server on this machine only."""
    runs = _Runs()
    return Starlette(
        routes=[
            Route("/presets", lambda _: JSONResponse(data.presets())),
            Route("/upload", _upload, methods=["POST"]),
            Route("/runs", runs.create, methods=["POST"]),
            Route("/runs/{run:int}/epochs/{epoch:int}", runs.epoch),
            Route("/runs/{run:int}/start/{across:float}/{up:float}", runs.start),
            Route("/runs/{run:int}/{name}", runs.export),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        exception_handlers={PortError: lambda _, problem: _refusal(problem, {})},
    )


class _Runs:
    """The latest runs, by number, and the requests about them."""

    def __init__(self) -> None:
        self.kept: dict[int, Pictures] = {}
        self.numbers = itertools.count(1)

    async def create(self, request: Request) -> Response:
        await _body(request, "application/json")
        answer: dict[str, Any] = {}
        try:
            pictures = await run_in_threadpool(_begin, await request.json(), answer)
        except PortError as problem:
            return _refusal(problem, answer)
        number = next(self.numbers)
        self.kept[number] = pictures
        self.kept.pop(number - RUNS_KEPT, None)
        return JSONResponse(answer | {"id": number})

    def epoch(self, request: Request) -> Response:
        return JSONResponse(answers.about_epoch(self._find(request), request.path_params["epoch"]))

    def start(self, request: Request) -> Response:
        where = request.path_params
        return JSONResponse(answers.about_click(self._find(request), where["across"], where["up"]))

    def export(self, request: Request) -> Response:
        write = EXPORTS.get(request.path_params["name"])
        if write is None:
            raise HTTPException(404)
        return PlainTextResponse(write(self._find(request).run))

    def _find(self, request: Request) -> Pictures:
        pictures = self.kept.get(request.path_params["run"])
        if pictures is None:
            message = "This run has been forgotten. Go back to the page and press Step."
            raise HTTPException(410, message)
        return pictures


def _begin(form: Form, answer: dict[str, Any]) -> Pictures:
    """Make a run. `answer` fills as it goes, so that other columns can be chosen if these fail."""
    content = str(form.get("data", "")).encode(errors="replace")
    table = data.read(content, "The data", MARKS.get(str(form.get("decimal"))))
    x, y = data.choose(table, str(form.get("x", "")), str(form.get("y", "")))
    answer.update(columns=table.names, x=x, y=y)

    points = table.frame([x, y], numeric=True)
    pictures = Pictures(Run.of(SimpleRegression.of(points[x], points[y], x, y), form))
    answer.update(answers.about_run(pictures, points))
    return pictures


async def _upload(request: Request) -> Response:
    content = await _body(request, "application/octet-stream")
    await run_in_threadpool(data.read, content, "The file", None)
    return JSONResponse({"data": content.decode("utf-8-sig")})


async def _body(request: Request, content_type: str) -> bytes:
    """The request's content. Browsers let no other site send these types of it."""
    headers = request.headers
    if headers.get("content-type") != content_type or "content-length" not in headers:
        raise HTTPException(415)
    if int(headers["content-length"]) > data.MAX_BYTES:
        async for _ in request.stream():  # a browser shows no answer until it has sent everything
            pass
        raise InputError("The playground takes up to 10 MB. For more, use lsqport figures --data.")
    return await request.body()


def _refusal(problem: Exception, answer: dict[str, Any]) -> Response:
    message = re.sub(r" \(--.*?\)", "", str(problem))  # the page has no command-line options
    return JSONResponse(answer | {"problem": message}, 400)
