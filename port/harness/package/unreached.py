"""Which of R's lines one call never runs."""

import warnings

from port.errors import PortError
from port.harness.package.calls import Point, places_of
from port.harness.package.original import runner
from port.harness.r.caller import Request
from port.harness.r.confines import Confines
from port.harness.r.function import Original
from port.harness.r.session import RSession
from port.harness.running.workspace import Workspace


def unreached_lines(session: RSession, space: Workspace, original: Original) -> list[str]:
    """It makes the call once more, with counters, and names nothing if that run fails."""
    try:
        with session.checking(Confines(space, is_further=True)), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            files = [space.copy_of(file).as_posix() for file in original.files]
            settings = {"runner": runner(), "files": files, "only": original.request.text}
            with session.listening(lambda _: None, timeout=original.timeout or session.timeout):
                original.load(session)
                session.answer(Request("package", "count.definitions", settings=settings))
                session.answer(original.request)
                points = session.answer(Request("package", "unreached.points"))
    except PortError:
        return []
    return places_of(map(Point.of, points.values))
