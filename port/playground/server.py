"""The server. Posting the form makes a run; the page then asks for that run's epochs and exports."""

import itertools
import re
from collections.abc import Callable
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
from port.numerics.iteration import shown_below
from port.playground import data
from port.playground.export import python_code, r_code
from port.playground.pictures import Views
from port.playground.run import Run
from port.playground.worked_step import arithmetic
from port.solvers.simple_regression import Line

RUNS_KEPT = 6
EXPORTS: dict[str, Callable[[Run], str]] = {
    "trace.csv": lambda run: run.line.for_export(run.trace).to_csv(index=False),
    "descent.py": python_code,
    "descent.R": r_code,
}


def application() -> Starlette:
    runs: dict[int, Views] = {}
    numbers = itertools.count(1)

    def find(request: Request) -> Views:
        if views := runs.get(request.path_params["run"]):
            return views
        raise HTTPException(410, "This run has been forgotten. Go back to the page and press Step.")

    async def new_run(request: Request) -> Response:
        await _body(request, "application/json")
        form = await request.json()
        answer: dict[str, Any] = {}
        try:
            views = await run_in_threadpool(_begin, form, answer)
        except PortError as problem:
            return JSONResponse(answer | _explained(problem), 400)
        runs[number := next(numbers)] = views
        runs.pop(number - RUNS_KEPT, None)
        return JSONResponse(answer | {"id": number})

    async def upload(request: Request) -> Response:
        content = await _body(request, "application/octet-stream")
        await run_in_threadpool(data.read, content, "The file", None)
        return JSONResponse({"data": content.decode("utf-8-sig")})

    def epoch(request: Request) -> Response:
        views = find(request)
        return JSONResponse(_frame(views, min(request.path_params["epoch"], len(views.run.trace))))

    def start(request: Request) -> Response:
        views = find(request)
        intercept, slope = views.start_at(request.path_params["across"], request.path_params["up"])
        digits = 4 + len(
            f"{abs(views.run.line.x.mean()) / views.run.line.x.std():.0f}"
        )  # an offset magnifies rounding
        return JSONResponse(
            {"intercept": f"{intercept:.{digits}g}", "slope": f"{slope:.{digits}g}"}
        )

    def export(request: Request) -> Response:
        if request.path_params["name"] not in EXPORTS:
            raise HTTPException(404)
        return PlainTextResponse(EXPORTS[request.path_params["name"]](find(request).run))

    return Starlette(
        routes=[
            Route("/presets", lambda _: JSONResponse(data.presets())),
            Route("/upload", upload, methods=["POST"]),
            Route("/runs", new_run, methods=["POST"]),
            Route("/runs/{run:int}/epochs/{epoch:int}", epoch),
            Route("/runs/{run:int}/start/{across:float}/{up:float}", start),
            Route("/runs/{run:int}/{name}", export),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        exception_handlers={PortError: lambda _, problem: JSONResponse(_explained(problem), 400)},
    )


async def _body(request: Request, content_type: str) -> bytes:
    """Browsers let no other site send these content types."""
    if (
        request.headers.get("content-type") != content_type
        or "content-length" not in request.headers
    ):
        raise HTTPException(415)
    if int(request.headers["content-length"]) > data.MAX_BYTES:
        async for _ in request.stream():  # a browser shows no answer until it has sent everything
            pass
        raise InputError("The playground takes up to 10 MB. For more, use lsqport figures --data.")
    return await request.body()


def _explained(problem: Exception) -> dict[str, str]:
    return {
        "problem": re.sub(r" \(--.*?\)", "", str(problem))
    }  # the page has no command-line options


def _begin(form: dict[str, Any], answer: dict[str, Any]) -> Views:
    """Fills in `answer` as it goes, so that other columns can be chosen even when these fail."""
    decimal = {"point": ".", "comma": ","}.get(form.get("decimal", ""))
    table = data.read(str(form.get("data", "")).encode(errors="replace"), "The data", decimal)
    x, y = data.choose(table, form.get("x", ""), form.get("y", ""))
    answer.update(columns=table.names, x=x, y=y)
    points = table.frame([x, y], numeric=True)
    xs = points[x]
    ys = points[y]
    run = Run.of(Line.of(xs, ys, x, y), form)
    views, line, gaps = Views(run), run.line, xs.index[xs.isna() | ys.isna()]
    dropped = (
        f"; {len(gaps):,} with a missing value left out, first on line {gaps[0]}"
        if len(gaps)
        else ""
    )
    intercept, slope = line.in_data_units(*run.start)
    used = {
        "step": run.step,
        "tolerance": run.tolerance,
        "intercept": intercept,
        "slope": slope,
        "batch": run.batch_size,
    }
    answer.update(
        epochs=len(run.trace),
        diverges=bool(run.diverges),
        step=run.step,
        limit=run.step_limit,
        remedy=f"{min(line.good_step(), 0.9 * run.step_limit):.2g}",
        used={name: f"{value:.6g}" for name, value in used.items()},
        markup=views.backdrops(),
        text={
            "rows": f"{len(line.x):,} points{dropped}.",
            "limit": f"{'safe' if run.method == 'minibatch' else 'stable'} up to {shown_below(run.step_limit)}",
            "verdict": run.verdict(),
            "control": f"y = {line.control[0]:.6g} {'−' if line.control[1] < 0 else '+'} {abs(line.control[1]):.6g}·x",
        },
    )
    return views


def _frame(views: Views, epoch: int) -> dict[str, Any]:
    run = views.run
    intercept, slope = run.line.in_data_units(*run.path[epoch])
    numbers = {"w0": intercept, "w1": slope, "loss": run.losses[epoch], "error": run.errors[epoch]}
    text = {name: f"{value:.7g}" for name, value in numbers.items()}
    text |= {"epoch": f"{epoch:,} of {len(run.trace):,}", "arithmetic": arithmetic(run, epoch)}
    return {"markup": views.marks(epoch), "text": text}
