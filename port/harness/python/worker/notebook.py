"""Have IPython run a notebook's cells. This is the only file that touches its inside."""

from __future__ import annotations

import ast
import sys
from typing import Any, Protocol

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .outputs import Outputs


class Script(Protocol):
    """What the cells need of the script that they make up."""

    file: str
    namespace: dict[str, Any]
    hidden: Any
    outputs: Outputs

    def rewritten(self, tree: ast.Module, /) -> ast.Module:
        """The code, with what follows its statements."""

    def show(self, value: object, /) -> None:
        """Note a value as shown."""


class _Shell(InteractiveShell):
    """It opens no window, and leaves the telling of errors to the check."""

    def system_piped(self, command: str) -> None:
        """IPython's own needs a terminal, which a confined process cannot make."""
        print(self.getoutput(command, split=False, depth=1), end="")

    system = system_piped

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def showtraceback(self, *_: Any, **__: Any) -> None:
        pass

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        pass


class _Rewriter(ast.NodeTransformer):
    """Puts a cell on its lines of the file. A magic such as %time comes here too, and is left."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.offset: int | None = None

    def visit_Module(self, node: ast.Module) -> ast.Module:
        if self.offset is None:
            return node
        ast.increment_lineno(node, self.offset)
        self.offset = None
        return self.script.rewritten(node)


def run(script: Script, cells: list[tuple[int, str, bool]]) -> None:
    """Run each cell in the script's namespace."""
    settings = Config()
    settings.HistoryManager.enabled = False
    shell: Any = _Shell.instance(config=settings, user_module=sys.modules["__main__"])
    script.hidden.update(script.namespace)
    shell.compile.get_code_name = lambda *_: script.file
    rewriter = _Rewriter(script)
    shell.ast_transformers.append(rewriter)

    def display(value: object, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        script.show(value)
        return {}, {}

    shell.display_formatter.format = display
    script.outputs.listen()
    for first_line, code, goes_on in cells:
        blank = len(code) - len(code.lstrip())
        rewriter.offset = first_line - 1 + code[:blank].count("\n")  # IPython drops blank lines
        result = shell.run_cell(code, silent=True)
        if not goes_on:
            result.raise_error()
        if "matplotlib.pyplot" in sys.modules:  # as Jupyter does after each cell
            sys.modules["matplotlib.pyplot"].show()
