"""New calls from old ones. Arguments keep their types, and lengths that go together stay so."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np

from port.harness.package import cell_changes, parts
from port.harness.package.calls import Arguments, Call, Function, Parameter, Strictness, as_argument
from port.harness.package.cell_changes import Change, Material
from port.harness.package.habits import LONGEST, Habits
from port.harness.package.parts import ATOMIC, Part
from port.harness.values import wire
from port.harness.values.attributes import strings
from port.harness.values.wire import Node

LONG = 40
LARGEST_CONSTANT = 10**4
"""A larger one is no value for a single number, which may well be a count."""
TEXT_USES = {"paste", "paste0", "nchar", "gsub", "sub", "grepl", "is.character", "[[", "sprintf"}
VECTOR_USES = {"length", "sum", "["}
OTHER_TYPES = {"is.numeric", "is.character", "is.logical", "is.data.frame", "is.matrix", "is.list"}


class Move(NamedTuple):
    """One way to change a call."""

    parameter: str
    name: str
    make: Callable[[], Arguments]
    is_invalid: bool = False
    weight: int = 1
    """How often it is chosen, beside the other moves of its parameter."""


def with_rows(arguments: Arguments, together: list[Part], rows: list[int]) -> Arguments:
    """The arguments, with these rows of each of these parts."""
    for part in together:
        arguments = parts.replaced(arguments, part.path, parts.taken(part.node, rows))
    return arguments


class Variations:
    """`objects` has, for each of the package's functions, calls that make one of its objects."""

    def __init__(
        self, function: Function, habits: Habits, objects: Mapping[str, list[Call]]
    ) -> None:
        self.function = function
        self.habits = habits
        self.objects = objects
        self.rng = Random(function.name)
        self._parameters = {each.name: each for each in function.parameters}

    def moved(self, call: Call, moves: list[Move], arguments: Arguments) -> Call:
        """The call that some moves have made of another, with the arguments that they gave."""
        order = {name: number for number, name in enumerate(self.function.names)}
        last = order.get("...", len(order))
        arguments = dict(sorted(arguments.items(), key=lambda each: order.get(each[0], last)))
        strictness = self.habits.strictness(arguments)
        known = {*self._parameters, *self.habits.values}
        if any(name not in known for name in arguments if not name.startswith("..")):
            strictness = max(strictness, Strictness.UNUSUAL)  # it goes through `...`
        if any(move.is_invalid for move in moves):
            strictness = Strictness.INVALID
        changes = (*call.changes, *(f"{move.parameter}: {move.name}" for move in moves))
        return Call.of(call.function, arguments, call.stream, strictness, changes)

    def at_random(self, call: Call) -> Call:
        """A call with some of its options chosen anew, and then one to three further moves."""
        arguments = call.arguments
        names = self._names(arguments)
        options = [name for name in names if self._is_an_option(name)]
        others = [name for name in names if name not in options] or options
        chosen = [name for name in options if self.rng.random() < 0.4]
        if others:
            weights = [3 if self._is_data(name) else 1 for name in others]
            chosen += self.rng.choices(others, weights, k=self.rng.choice([1, 2, 2, 3]))
        made = []
        for name in chosen:
            moves = [move for move in self.moves(arguments, name) if not move.is_invalid]
            if moves:
                made += self.rng.choices(moves, [move.weight for move in moves])
                arguments = made[-1].make()
        return self.moved(call, made, arguments)

    def sweep(self, call: Call) -> Iterator[Call]:
        """Each argument's first number in turn just below, at and just above R's constants."""
        found = [part for part in parts.parts_of(call.arguments) if part.kind == "numbers"]
        for constant, part in product(self.function.numbers, found):
            cells = parts.cells_of(part.node)
            if len(part.path) > 1 or not cells or abs(constant) > LARGEST_CONSTANT:
                continue
            is_whole = all(cell is None or cell % 1 == 0 for cell in [constant, *cells])
            step = 1 if is_whole else cell_changes.hair(constant)
            for number in (constant - step, constant, constant + step):
                node = parts.with_cells(part.node, [number, *cells[1:]])
                make = partial(parts.replaced, call.arguments, part.path, node)
                yield self.moved(call, [Move(part.path[0], "beside a constant", make)], make())

    def _names(self, arguments: Arguments) -> list[str]:
        passed = self.function.passed_flags if "..." in self._parameters else []
        names = dict.fromkeys([*arguments, *self._parameters, *passed])
        return [name for name in names if name != "..."]

    def _is_an_option(self, name: str) -> bool:
        """Whether it is a flag, or one of a few texts."""
        is_a_flag = any(node.type == "logical" for node in self.habits.values.get(name, []))
        is_a_flag |= name in self.function.passed_flags and name not in self._parameters
        has_choices = name in self._parameters and any(self._parameters[name].choices)
        return (is_a_flag or has_choices) and not self._is_data(name)

    def _is_data(self, name: str) -> bool:
        return any(place[0] == name for place in self.habits.vectors)

    def all_moves(self, arguments: Arguments) -> list[Move]:
        """Every kind of move, for every parameter."""
        return [move for name in self._names(arguments) for move in self.moves(arguments, name)]

    def moves(self, arguments: Arguments, name: str) -> Iterator[Move]:
        """Those that change one argument, which may so far be left at its default."""
        parameter = self._parameters.get(name, Parameter(name, False, [], []))
        is_given = name in arguments and arguments[name].type != "NULL"
        if is_given and parameter.is_optional and "..1" not in arguments:
            rest = {each: node for each, node in arguments.items() if each != name}
            yield Move(name, "its default", lambda: rest)
        dots = [each for each in arguments if each.startswith("..")]
        if name.startswith("..") and name == dots[-1]:
            more = arguments | {f"..{int(name[2:]) + 1}": arguments[name]}
            yield Move(name, "one more", lambda: more, weight=4)
        if not is_given:
            start = self._start(parameter, arguments)
            if start is None:
                return
            arguments = arguments | {name: start}
            yield Move(name, "a value", lambda: arguments)

        def being(node: Node) -> Callable[[], Arguments]:
            return lambda: arguments | {name: node}

        found = parts.parts_of(arguments)
        whole = next(part for part in found if part.path == (name,))
        if options := self._options(parameter, whole, found):
            for option in options:
                yield Move(name, option, being(wire.text(option)))
            yield Move(name, "no such option", being(wire.text("no such option")), is_invalid=True)
            return
        if {*OTHER_TYPES, *self.function.reached}.intersection(parameter.uses):
            other = wire.text("a") if whole.kind != "text" else Node("double", np.array([1.0]))
            yield Move(name, "another type", being(other), is_invalid=True)
        for part in found:
            if part.path[0] == name:
                yield from self._moves_of(part, parameter, arguments, found)

    def _start(self, parameter: Parameter, arguments: Arguments) -> Node | None:
        """A value for a parameter that has none: one that it has had, or else a guess."""
        first = Part((), (), next(iter(arguments.values()), Node("NULL")))
        length = parts.shape_of(first.node)[0]
        if parameter.name in self.function.passed_flags and parameter.name not in self._parameters:
            return Node("logical", np.array([1], np.int32))
        if parameter.choices:
            return wire.text(parameter.choices[0])
        if known := self.habits.values.get(parameter.name):
            node = self.rng.choice(known)
            own = parts.shape_of(node)[0]
            is_parallel = own > 1 and length != own and self._goes_with_first(parameter.name, own)
            return parts.taken(node, [i % own for i in range(length)]) if is_parallel else node
        if not parameter.uses:
            return None
        if TEXT_USES.intersection(parameter.uses):
            return wire.text("a")
        size = length if VECTOR_USES.intersection(parameter.uses) else 1
        return Node("double", np.array([self.rng.randint(1, 4) for _ in range(size)], float))

    def _goes_with_first(self, name: str, length: int) -> bool:
        firsts = self.habits.values.get(self.function.names[0], [])
        return name != self.function.names[0] and any(
            parts.shape_of(node)[0] == length for node in firsts
        )

    def _options(self, parameter: Parameter, whole: Part, found: list[Part]) -> list[str]:
        """The texts that a parameter chooses among: R's own, or a table's columns of one kind."""
        if whole.kind != "text" or whole.place in self.habits.vectors:
            return []
        columns = {part.place[-1]: part.kind for part in found if part.is_column}
        if kind := columns.get(whole.node.values[0]):
            return [name for name in columns if columns[name] == kind]
        known = dict.fromkeys([*parameter.choices, *self.habits.cells[whole.place]])
        return list(known) if any(parameter.choices) else []

    def _moves_of(
        self, part: Part, parameter: Parameter, arguments: Arguments, found: list[Part]
    ) -> Iterator[Move]:
        name = parameter.name
        label = "$".join(part.place[1:])
        if part.kind == "object" and self.objects.get(part.node.values[0].values[0]):
            yield Move(
                name, "another object", partial(self._other_object, part, arguments), weight=8
            )
        if self.habits.has_rows(part) and parts.shape_of(part.node)[0]:
            yield from self._length_moves(part, arguments, found)
        if part.kind not in ATOMIC or len(part.node.values) == 0:
            return
        is_single = len(part.node.values) == 1 and part.place not in self.habits.vectors
        tables = cell_changes.FOR_SINGLE_VALUES if is_single else cell_changes.FOR_VECTORS
        changes = tables[part.kind]
        if len(part.path) == 1 and _names_columns(part, found):
            changes = {"another order": changes.get("another order", lambda cells, _: cells)}
        is_first = self.function.names[:1] == [name]
        if is_single and part.kind != "flags" and (is_first or "is.na" in parameter.uses):
            changes = changes | {"NA": cell_changes.ANY_KIND["NA"]}
        weight = 4 if part.is_column and _is_named(part, found) else 1
        for kind, change in changes.items():
            make = partial(self._changed, part, change, arguments, found)
            yield Move(
                name, f"{label} {kind}".strip(), make, weight=weight * (3 if kind == "NA" else 1)
            )
        if is_single and (is_first or "length" in parameter.uses):
            longer = partial(with_rows, arguments, [part], [0, 0])
            yield Move(name, "two values", longer, is_invalid=not is_first)
        if part.kind == "factor":
            yield Move(name, f"{label} levels", partial(self._other_levels, part, arguments))

    def _length_moves(self, part: Part, arguments: Arguments, found: list[Part]) -> Iterator[Move]:
        name = part.path[0]
        together = self.habits.going_with(part, found)
        count, *further = parts.shape_of(part.node)
        rng = self.rng

        def sized(length: int) -> Arguments:
            rows = rng.sample(range(count), min(length, count))
            rows.sort()
            rows += rng.choices(range(count), k=length - len(rows))
            return with_rows(arguments, together, rows)

        def at_a_constant() -> Arguments:
            numbers = [each for each in self._numbers(part, found) if 0 < each < LONGEST]
            return sized(max(1, int(rng.choice([count, *numbers])) + rng.randint(-1, 1)))

        for length in (0, 1, 2, 3, LONG):
            yield Move(name, f"length {length}", partial(sized, length))
        yield Move(name, "another length", at_a_constant, weight=2)
        yield Move(
            name, "long, with other numbers", lambda: self._refilled(sized(LONG - 7), together)
        )
        shuffled = rng.sample(range(count), count)
        yield Move(name, "rows in another order", partial(with_rows, arguments, together, shuffled))
        if len(together) > 1:
            longer = partial(with_rows, arguments, [part], [*range(count), 0])
            yield Move(name, "unequal lengths", longer, is_invalid=True)
        for other in together:
            if other is not part and other.kind == part.kind and part.kind in ("numbers", "text"):
                yield Move(
                    name, "as another argument", partial(self._alike, part, other, arguments)
                )
        if len(further) == 1 and further[0] > 1:
            for columns in ([*range(further[0] - 1)], [*range(further[0]), 0]):
                node = parts.taken(part.node, columns, axis=1)
                yield Move(
                    name, "other columns", partial(parts.replaced, arguments, part.path, node)
                )

    def _numbers(self, part: Part, found: list[Part]) -> list[float]:
        """R's constants and, as often as all those, the other arguments' values and lengths."""
        is_single = part.place not in self.habits.vectors
        others: list[float] = []
        for other in found:
            if other is not part and other.kind in ATOMIC:
                cells = parts.cells_of(other.node) if other.kind == "numbers" else []
                cells = [cell for cell in cells if cell is not None and math.isfinite(cell)]
                others += cells if len(cells) <= 5 else self.rng.sample(cells, 2)
                if is_single and len(other.node.values) > 1:
                    others.append(parts.shape_of(other.node)[0])
                if is_single and other.kind == "text":
                    others += [len(text) for text in other.node.values[:3] if text is not None]
        numbers = self.function.numbers
        if others and (not numbers or self.rng.random() < 0.5):
            numbers = others
        return [each for each in numbers if not is_single or abs(each) <= LARGEST_CONSTANT]

    def _changed(
        self, part: Part, change: Change, arguments: Arguments, found: list[Part]
    ) -> Arguments:
        cells = parts.cells_of(part.node)
        known = [cell for cell in cells if cell is not None]
        if part.kind == "factor":
            known = [*range(1, len(part.node.attributes["levels"].values) + 1)]
        elif len(set(known)) < 3:
            earlier = self.habits.cells[part.place]  # other calls may have had another type here
            known += [each for each in earlier if isinstance(each, str) == (part.kind == "text")]
        if not known:
            return arguments
        texts = [text for text in self.function.texts if len(text) <= 20]
        for other in found:
            if other is not part and other.kind == "text" and not other.is_column:
                texts += filter(None, other.node.values[:5])
        material = Material(self.rng, self._numbers(part, found), texts, known)
        node = parts.with_cells(part.node, change(cells, material))
        return parts.replaced(arguments, part.path, node)

    def _refilled(self, arguments: Arguments, together: list[Part]) -> Arguments:
        found = parts.parts_of(arguments)
        for part in found:
            is_inside = any(part.path[: len(each.path)] == each.path for each in together)
            if is_inside and part.kind == "numbers":
                arguments = self._changed(
                    part, cell_changes.NUMBERS["other numbers"], arguments, found
                )
        return arguments

    def _alike(self, part: Part, other: Part, arguments: Arguments) -> Arguments:
        share = self.rng.choice([0.5, 1])
        pairs = zip(parts.cells_of(part.node), parts.cells_of(other.node), strict=False)
        cells = [theirs if self.rng.random() < share else own for own, theirs in pairs]
        if len(cells) != len(part.node.values):
            return arguments
        return parts.replaced(arguments, part.path, parts.with_cells(part.node, cells))

    def _other_levels(self, part: Part, arguments: Arguments) -> Arguments:
        levels = strings(part.node.attributes, "levels")
        self.rng.shuffle(levels)
        attributes = part.node.attributes | {"levels": wire.text(*levels)}
        return parts.replaced(arguments, part.path, Node("integer", part.node.values, attributes))

    def _other_object(self, part: Part, arguments: Arguments) -> Arguments:
        maker = self.rng.choice(self.objects[part.node.values[0].values[0]])
        return parts.replaced(arguments, part.path, as_argument(maker))


def _is_named(column: Part, found: list[Part]) -> bool:
    """Whether another argument names it, as that of a function which works on it would."""
    texts = (each for each in found if len(each.path) == 1 and each.kind == "text")
    return any(column.place[-1] in each.node.values for each in texts)


def _names_columns(part: Part, found: list[Part]) -> bool:
    columns = {each.place[-1] for each in found if each.is_column}
    return part.kind == "text" and set(part.node.values) <= columns
