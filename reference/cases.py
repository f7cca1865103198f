"""Random inputs for programs.

A generator is a public function in this package that takes a `Random` and a size, and returns `Inputs`: values for some
of a solver's parameters. The size counts up from 1, so that a program's first failure is on a small input.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random


class Inputs(dict[str, object]):
    """What a generator returns."""


@dataclass(frozen=True)
class Draw:
    """One of `choices`, or a whole number `between` two. With a `length`, a list of those; with `join`, a text."""

    choices: Sequence[str] = ()
    between: Sequence[int] = ()
    length: Sequence[int] = ()
    join: str | None = None

    def __post_init__(self) -> None:
        if bool(self.choices) == bool(self.between):
            raise ValueError("give either choices or between")
        if any(each and (len(each) != 2 or each[0] > each[1]) for each in (self.between, self.length)):
            raise ValueError("a range is its two ends, as in [1, 9]")

    def written(self, random: Random) -> str | list[str]:
        """As an exam would write it."""

        def one() -> str:
            return random.choice(self.choices) if self.choices else str(random.randint(*self.between))

        if not self.length:
            return one()
        drawn = [one() for _ in range(random.randint(*self.length))]
        return drawn if self.join is None else self.join.join(drawn)
