"""The data and the marking rules in force at one place in an exam."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from grader.documents import Place
from grader.errors import did_you_mean
from grader.exam import Item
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

    data: Mapping[str, Datum] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    unused: dict[Place, str] = field(default_factory=dict)
    earlier: dict[str, Item] = field(default_factory=dict)

    def within(self, spec: Shared, place: Place) -> "Scope":
        data = {name: Datum(value, (*place, "data", name)) for name, value in spec.data.items()}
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
        return Scope({**self.data, **data}, rules, self.unused, self.earlier)

    def plus(self, data: Mapping[str, Datum]) -> "Scope":
        return replace(self, data={**self.data, **data})

    def datum(self, name: str, place: Place) -> Datum:
        if name not in self.data:
            raise Fault(place, f"there is no data called '{name}'. {did_you_mean(name, self.data)}")
        self.unused.pop(self.data[name].place, None)
        return self.data[name]

    def look_up(self, name: str, place: Place) -> Any:
        return self.datum(name, place).value
