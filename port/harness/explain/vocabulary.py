"""What an edit may bring into a statement: words from R's code, and from the lines around it."""

import ast
import json
import re
from collections.abc import Iterable
from functools import cached_property

from port.harness.catalogue.matching import strings_in, without_comments
from port.harness.explain.edits import confusions, formulas, proposals
from port.harness.explain.edits.proposals import Vocabulary
from port.harness.python.worker.edit import Source
from port.harness.tracing import words
from port.harness.tracing.log import Log
from port.harness.tracing.sites import SiteKind, SourceLine
from port.harness.tracing.snapshots import is_distinctive

NEAREST_STATEMENTS = 60
MOST_WORDS = 30
"""Of each kind, how many an edit may use."""
PATTERN = re.compile(r"\\[dsw]|\][+*]")
"""Marks a text as a regular expression, which Python may need in a group."""
NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?:e-?\d+)?")


class Words:
    """Those of one pair of programs."""

    def __init__(
        self, r_code: str, port_code: str, r: Log, python: Log, wrong_columns: list[str]
    ) -> None:
        self.r_code = without_comments(r_code)
        self.r = r
        self.python = python
        self.wrong_columns = wrong_columns
        self.in_r = proposals.tokens(self.r_code)
        self.wanted = self.in_r - proposals.tokens(port_code)
        """What R's code has, and the port's lacks."""
        self.r_statements: dict[SourceLine, str] = {}
        """For the port's lines that surely stand for one of R's: its code."""
        self.has_numpy = "import numpy as np" in port_code

    def around(self, source: Source, statement: ast.stmt, neighbours: list[ast.stmt]) -> Vocabulary:
        """The words for one statement: those that are wanted, and then the nearest."""
        variables = []
        texts = []
        terms: list[str] = []
        nearest = sorted(neighbours, key=lambda each: abs(each.lineno - statement.lineno))
        for other in nearest[:NEAREST_STATEMENTS]:
            terms += proposals.terms_in(source, other)
            if isinstance(other, ast.FunctionDef):
                variables += [
                    each.arg for each in ast.walk(other.args) if isinstance(each, ast.arg)
                ]
            for part in proposals.own_parts(other):
                for node in ast.walk(part):
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                        variables.append(node.id)
                    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                        texts.append(node.value)
        variables = [name for name in variables if name not in ("_", "rng", "self")]
        texts = [*self._columns, *texts, *self._r_texts]
        unlikely = [
            name for name in confusions.MATHEMATICS.split() if words.spelling(name) not in self.in_r
        ]
        r_statement = self.r_statements.get((source.file, statement.lineno), "")
        left_out = proposals.tokens(r_statement) - proposals.tokens(source.code(statement))
        return Vocabulary(
            variables=_first(variables),
            numbers=self._wanted_first(NUMBER.findall(self.r_code)),
            constants=_first(self._constants),
            texts=[json.dumps(text, ensure_ascii=False) for text in self._wanted_first(texts)],
            terms=_first(terms),
            unlikely=unlikely,
            columns=_first(self._columns),
            wrong_columns=self.wrong_columns,
            formulas=formulas.in_r(self.r_code),
            wanted=self.wanted,
            left_out={word for word in left_out if word.isidentifier()},
            has_numpy=self.has_numpy,
        )

    def _wanted_first(self, found: list[str]) -> list[str]:
        return _first(
            sorted(found, key=lambda each: self.wanted.isdisjoint(proposals.tokens(each)))
        )

    @cached_property
    def _constants(self) -> list[str]:
        fixed = [each for each in self.r.events if each.run == 1 and not each.parents]
        values = [each.value for each in fixed if each.site.kind is not SiteKind.PARAMETER]
        return [repr(each) for each in values if isinstance(each, float) and is_distinctive(each)]

    @cached_property
    def _columns(self) -> list[str]:
        """The names in the port's tables."""
        tables = [event.value for event in self.python.events if isinstance(event.value, dict)]
        names = dict.fromkeys(name for table in tables for name in table)
        return [name for name in names if name.isidentifier()]

    @cached_property
    def _r_texts(self) -> list[str]:
        found = [text for text in strings_in(self.r_code) if "\n" not in text]
        texts = [text.replace("\\\\", "\\") for text in found if text and "\\n" not in text]
        return [*texts, *(f"({text})" for text in texts if PATTERN.search(text))]


def _first(found: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(found))[:MOST_WORDS]
