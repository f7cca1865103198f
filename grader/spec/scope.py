"""The data and the marking rules in force at one place in an exam."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from grader.documents import Place
from grader.errors import did_you_mean
from grader.exam import Item
from grader.files import FileError, read_text
from grader.kinds.rules import Rules
from grader.spec.schema import Shared
from grader.spec.typed import Fault, arguments_for


class Datum(NamedTuple):
    value: Any
    place: Place


@dataclass(frozen=True)
class Scope:
    """`unused` and `earlier` are shared by the whole exam.

    Data that nothing reads is most likely a misspelt parameter.
    """

    folder: Path
    data: Mapping[str, Datum] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    unused: dict[Place, str] = field(default_factory=dict)
    earlier: dict[str, Item] = field(default_factory=dict)

    def within(self, spec: Shared, place: Place) -> "Scope":
        data = {name: self.loaded(value, (*place, "data", name)) for name, value in spec.data.items()}
        self.unused.update({datum.place: name for name, datum in data.items()})
        rules = self.rules
        if spec.marking:
            changes = arguments_for(Rules, spec.marking, (*place, "marking"))
            for name in changes.keys() & {"doubts", "variables"}:
                changes[name] = {**getattr(rules, name), **changes[name]}
            try:
                rules = replace(rules, **changes)
            except ValueError as error:
                raise Fault((*place, "marking"), f"{error}.") from None
        return replace(self, data={**self.data, **data}, rules=rules)

    def loaded(self, value: Any, place: Place) -> Datum:
        """`{file: name}` stands for the text of that file."""
        if not (isinstance(value, Mapping) and list(value) == ["file"] and isinstance(value["file"], str)):
            return Datum(value, place)
        path = (self.folder / value["file"]).resolve()
        try:
            # Opening someone else's exam must not put one's other files on a page.
            if not path.is_relative_to(self.folder.resolve()):
                raise FileError("it lies outside the exam's folder; copy it there")
            return Datum(read_text(path), place)
        except FileError as error:
            raise Fault(place, f"{value['file']} cannot be used: {error}.") from None

    def plus(self, data: Mapping[str, Datum]) -> "Scope":
        return replace(self, data={**self.data, **data})

    def datum(self, name: str, place: Place) -> Datum:
        if name not in self.data:
            raise Fault(place, f"there is no data called '{name}'. {did_you_mean(name, self.data)}")
        self.unused.pop(self.data[name].place, None)
        return self.data[name]

    def look_up(self, name: str, place: Place) -> Any:
        return self.datum(name, place).value
