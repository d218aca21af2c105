"""For generated R values: the natural Python form agrees, and one change to it differs, there.

Each value is drawn once, and then written twice, as R code and as Python data. So the Python side
owes nothing to the harness's own conversion.
"""

import datetime
import random
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from port.harness import compare

WORDS = ["ash", "Birch", "cedar", "élan", "fir tree", "gum", "hazel", "ivy"]
NUMBERS = [3, 4, 6, 8, 10, 2001, 2002, 100_000]
ZONES = ["UTC", "Asia/Tokyo", "America/New_York"]
POOLS = {
    "double": [0.1, -2.5, 1e-20, 1e9 + 0.5, 5000050000.0, 7.0, -3.25e7, 3.0],
    "integer": [0, 1, 2, 7, -4, 2_000_000_000, 2_000_000_001, 12],
    "logical": [True, False],
    "text": WORDS,
    "factor": WORDS,
    "date": list(range(18_000, 18_008)),
    "time": list(range(1_600_000_000, 1_600_000_008)),
}
IN_R = {
    "double": "as.double({})",
    "integer": "as.integer({})",
    "logical": "as.logical({})",
    "text": "as.character({})",
    "factor": "factor({}, levels = " + f"c({str(WORDS)[1:-1]}))",
    "date": ".Date(as.double({}))",
    "time": ".POSIXct(as.double({}), '{zone}')",
}


def c(cells):
    spelt = {None: "NA", True: "TRUE", False: "FALSE"}
    texts = [spelt[x] if x is None or isinstance(x, bool) else repr(x) for x in cells]
    return f"c({', '.join(texts)})"


@dataclass
class Vector:
    kind: str
    cells: list
    labels: list | None
    zone: str
    container: str

    @classmethod
    def draw(cls, rng, n, labelled=False, kinds=tuple(POOLS)):
        kind = rng.choice(kinds)
        cells = [rng.choice([*POOLS[kind], None]) for _ in range(n - 1)] + [POOLS[kind][0]]
        labels = rng.sample(rng.choice([WORDS, NUMBERS]), n) if labelled else None
        containers = ["dict", "Series"] if labelled else ["list", "Series", "array"]
        return cls(kind, cells, labels, rng.choice(ZONES), rng.choice(containers))

    def in_r(self):
        code = IN_R[self.kind].format(c(self.cells), zone=self.zone)
        return f"setNames({code}, {c(self.labels)})" if self.labels else code

    def values(self):
        if self.kind == "factor":
            return pd.Categorical(self.cells, WORDS)
        if self.kind == "date":
            epoch = datetime.date(1970, 1, 1)
            return [None if x is None else epoch + datetime.timedelta(x) for x in self.cells]
        if self.kind == "time":
            return list(pd.to_datetime(self.cells, unit="s", utc=True).tz_convert(self.zone))
        return self.cells

    def in_python(self):
        if self.container == "dict":
            return dict(zip(self.labels, self.values(), strict=True))
        if self.container == "Series":
            return pd.Series(self.values(), self.labels)
        if self.container == "array" and self.kind != "factor":
            return np.array(self.values())
        return self.values()

    def subscripts(self, i):
        """The ways in which R may name element i. None stands for the vector itself."""
        if len(self.cells) == 1:
            return {"", "[1]", "[[1]]", *(f'["{x}"]' for x in self.r_labels())}
        return {f"[{i + 1}]", f"[[{i + 1}]]", *(f'["{x}"]' for x in self.r_labels()[i : i + 1])}

    def r_labels(self):
        labels = self.labels or []
        return ["1e+05" if x == 100_000 else x for x in labels]

    def changes(self, rng):
        """Each is its name, the changed vector, and the position of the change, if it has one."""
        i = rng.randrange(len(self.cells))
        others = [x for x in POOLS[self.kind] if x != self.cells[i]]
        yield "value", self.with_cell(i, rng.choice(others)), i
        if self.cells[i] is not None and len(self.cells) > 1:
            yield "missing", self.with_cell(i, None), i
        if len(self.cells) > 1:
            labels = self.labels and self.labels[:-1]
            yield "length", replace(self, cells=self.cells[:-1], labels=labels), None
        if self.labels:
            other = "yew" if isinstance(self.labels[i], str) else 77
            yield "label", replace(self, labels=[*self.labels[:i], other, *self.labels[i + 1 :]]), i
        if i > 0 and self.cells[0] != self.cells[i]:
            labels = self.labels and swapped(self.labels, i)
            yield "order", replace(self, cells=swapped(self.cells, i), labels=labels), 0
        if self.kind == "time":
            zone = rng.choice([each for each in ZONES if each != self.zone])
            first = next(k for k, cell in enumerate(self.cells) if cell is not None)
            yield "zone", replace(self, zone=zone), first

    def with_cell(self, i, cell):
        return replace(self, cells=[*self.cells[:i], cell, *self.cells[i + 1 :]])

    def change(self, rng):
        name, changed, i = rng.choice(list(self.changes(rng)))
        return name, changed, {""} if i is None else self.subscripts(i)


def swapped(items, i):
    return [items[i], *items[1:i], items[0], *items[i + 1 :]]


@dataclass
class Matrix:
    rows: list
    labels: list
    container: str

    @classmethod
    def draw(cls, rng):
        width = rng.randint(2, 4)
        rows = [rng.sample(POOLS["double"], width) for _ in range(rng.randint(2, 4))]
        return cls(rows, rng.sample(WORDS, width), rng.choice(["frame", "rows"]))

    def in_r(self):
        return f"`colnames<-`(rbind({', '.join(map(c, self.rows))}), {c(self.labels)})"

    def in_python(self):
        if self.container == "frame":
            return pd.DataFrame(self.rows, columns=self.labels)
        return [pd.Series(row, self.labels) for row in self.rows]

    def change(self, rng):
        i = rng.randrange(len(self.rows))
        j = rng.randrange(1, len(self.labels))
        rows = [list(row) for row in self.rows]
        name = rng.choice(["value", "missing", "order"])
        changed = replace(self, rows=rows)
        if name == "order":
            changed = replace(self, rows=[swapped(row, j) for row in rows])
            changed.labels = swapped(self.labels, j)
            i = j = 0
        else:
            rows[i][j] = np.nan if name == "missing" else rows[i][j] * (1 + 1e-7)
        label = self.labels[j]
        return name, changed, {f'[{i + 1}, "{label}"]', f'[{i + 1}, ]["{label}"]'}


@dataclass
class Fields:
    parts: dict
    is_table: bool
    is_reversed: bool

    @classmethod
    def draw(cls, rng, depth, is_table):
        names = rng.sample(["a", "b", "x.old", "n"], rng.randint(1, 3))
        n = rng.randint(2, 6)
        parts = {name: Vector.draw(rng, n) if is_table else draw(rng, depth - 1) for name in names}
        return cls(parts, is_table, rng.random() < 0.5)

    def in_r(self):
        parts = ", ".join(f"{name} = {part.in_r()}" for name, part in self.parts.items())
        return f"data.frame({parts})" if self.is_table else f"list({parts})"

    def in_python(self):
        items = [(name.replace(".", "_"), part.in_python()) for name, part in self.parts.items()]
        parts = dict(items[::-1] if self.is_reversed else items)
        return pd.DataFrame(parts) if self.is_table else parts

    def change(self, rng):
        field = rng.choice(list(self.parts))
        if rng.random() < 0.1:
            parts = {"other" if key == field else key: part for key, part in self.parts.items()}
            return "label", replace(self, parts=parts), {""}
        name, changed, places = self.parts[field].change(rng)
        if name == "length" and self.is_table:
            parts = {key: replace(part, cells=part.cells[:-1]) for key, part in self.parts.items()}
            return name, replace(self, parts=parts), {""}
        changed = replace(self, parts=self.parts | {field: changed})
        return name, changed, {f"${field}{place}" for place in places}


def draw(rng, depth):
    shape = rng.choice(["vector", "named", "matrix", "table", *["list"] * depth])
    if shape == "matrix":
        return Matrix.draw(rng)
    if shape in ("table", "list"):
        return Fields.draw(rng, depth, shape == "table")
    return Vector.draw(rng, rng.randint(1, 6), labelled=shape == "named")


def test_2000_generated_values(r):
    changes = Counter()
    for seed in range(2000):
        rng = random.Random(seed)
        value = draw(rng, 2)
        from_r = r.eval(value.in_r())
        right = compare(from_r, value.in_python())
        assert right.ok, f"{seed}: {value}\n{right}"

        name, changed, places = value.change(rng)
        wrong = compare(from_r, changed.in_python())
        assert wrong.status == "differ", f"{seed}: {name} in {changed}"
        assert wrong.first.r.removeprefix("from_r") in places, f"{seed}: {name} {places}\n{wrong}"
        changes[name] += 1
    assert len(changes) == 6 and min(changes.values()) >= 40
