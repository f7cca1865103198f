"""Transition-based dependency parsing: the arc-standard and arc-hybrid systems."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, TypeAlias, get_args

from reference.dependencies import Arc, DependencyTree, require_tree
from reference.solution import Formula, InputError, Mistake, Solution, Step, require_known

System: TypeAlias = Literal["arc-standard", "arc-hybrid"]
Root: TypeAlias = Literal["buffer", "stack", "none"]

MOVES = ("SH", "LA", "RA")
ROOT_CONVENTIONS: dict[Root, str] = {
    "buffer": "the root vertex starts first in the buffer, so it is shifted like a word",
    "stack": "the root vertex starts on the stack",
    "none": "there is no root vertex",
}


class IllegalMoveError(ValueError):
    """A move that the configuration does not allow."""


@dataclass(frozen=True)
class Configuration:
    stack: tuple[int, ...]
    buffer: tuple[int, ...]
    arcs: tuple[Arc, ...] = ()

    @property
    def terminal(self) -> bool:
        return not self.buffer and len(self.stack) == 1


@dataclass(frozen=True)
class Parser:
    system: System
    root: Root
    swapped: bool = False

    def initial(self, length: int) -> Configuration:
        words = tuple(range(1, length + 1))
        return Configuration((0,) * (self.root == "stack"), (0,) * (self.root == "buffer") + words)

    def apply(self, move: str, configuration: Configuration) -> Configuration:
        stack, buffer = configuration.stack, configuration.buffer
        if move not in MOVES:
            raise IllegalMoveError(f"is not a move of the {self.system} system")
        if move == "SH":
            if not buffer:
                raise IllegalMoveError("finds the buffer empty")
            return Configuration((*stack, buffer[0]), buffer[1:], configuration.arcs)
        leftward = (move == "LA") != self.swapped
        if leftward and self.system == "arc-hybrid":
            if not stack or not buffer:
                raise IllegalMoveError("needs a word on the stack and one in the buffer")
            head, dependent = buffer[0], stack[-1]
        elif len(stack) < 2:
            raise IllegalMoveError("needs two items on the stack")
        else:
            head, dependent = (stack[-1], stack[-2]) if leftward else (stack[-2], stack[-1])
        if dependent == 0:
            raise IllegalMoveError("would make the root a dependent")
        rest = tuple(item for item in stack if item != dependent)
        return Configuration(rest, buffer, (*configuration.arcs, (head, dependent)))

    def can_build(self, tree: DependencyTree) -> bool:
        return not tree.crossing() and (self.root != "none" or tree.heads.count(0) == 1)

    def oracle(self, tree: DependencyTree) -> Iterator[tuple[str, ...]]:
        """Every sequence that builds the tree, starting with the one that makes each arc as early as it can."""
        if not self.can_build(tree):
            return
        unfinished: list[tuple[tuple[str, ...], Configuration]] = [((), self.initial(len(tree.heads)))]
        while unfinished:
            moves, configuration = unfinished.pop()
            if configuration.terminal:
                yield moves
            for move in self._harmless_moves(configuration, tree):
                unfinished.append(((*moves, move), self.apply(move, configuration)))

    def _harmless_moves(self, configuration: Configuration, tree: DependencyTree) -> list[str]:
        stack, buffer = configuration.stack, configuration.buffer
        awaited = {tree.heads[word - 1] for word in stack + buffer if word}
        arc_moves = []
        for move in ("LA", "RA"):
            try:
                head, dependent = self.apply(move, configuration).arcs[-1]
            except IllegalMoveError:
                continue
            if tree.heads[dependent - 1] == head and dependent not in awaited:
                arc_moves.append(move)
        if not buffer:
            return arc_moves
        if self.system == "arc-hybrid":
            # Once shifted, a word can take no dependent from the stack, and no head from below its top.
            loses_dependent = any(tree.heads[word - 1] == buffer[0] for word in stack if word)
            harmful = loses_dependent or (buffer[0] > 0 and tree.heads[buffer[0] - 1] in stack[:-1])
        else:
            # The top only comes back to the top by taking a dependent from the buffer.
            harmful = bool(arc_moves) and not any(tree.heads[word - 1] == stack[-1] for word in buffer)
        return arc_moves if harmful else ["SH", *arc_moves]

    def conventions(self) -> list[str]:
        left = "the first word of the buffer" if self.system == "arc-hybrid" else "the top of the stack"
        return [
            f"In the {self.system} system, LA makes {left} the head of the stack item before it.",
            f"At the start {ROOT_CONVENTIONS[self.root]}.",
            "Parsing ends with an empty buffer and one item on the stack.",
        ]

    def misread(self) -> Iterator[tuple[str, str, "Parser"]]:
        feedback = "LA and RA are swapped. LA builds an arc that points left, to a dependent before its head."
        yield "swapped-arcs", feedback, replace(self, swapped=True)
        for system in get_args(System):
            if system != self.system:
                feedback = f"This follows the {system} system; the question is about {self.system}."
                yield "other-system", feedback, replace(self, system=system)
        for root, convention in ROOT_CONVENTIONS.items():
            if root != self.root:
                feedback = f"This would be right if {convention}. Here {ROOT_CONVENTIONS[self.root]}."
                yield "root-convention", feedback, replace(self, root=root)


@dataclass(frozen=True)
class Derivation:
    """The answer 'any `count` different sequences with which this parser builds this tree'."""

    parser: Parser
    tree: DependencyTree
    count: int = 1

    def examples(self) -> list[tuple[str, ...]]:
        return list(islice(self.parser.oracle(self.tree), self.count))

    def replay(self, moves: Sequence[str]) -> tuple[Configuration, str | None]:
        """Where the moves get to, and the first thing that is wrong with them."""
        configuration, tree = self.parser.initial(len(self.tree.heads)), self.tree
        for number, move in enumerate(moves, 1):
            try:
                configuration = self.parser.apply(move, configuration)
            except IllegalMoveError as error:
                return configuration, f"Move {number}, {move}, {error}."
            if move != "SH":
                head, dependent = configuration.arcs[-1]
                if tree.heads[dependent - 1] != head:
                    arc = f"{tree.word(head)} → {tree.word(dependent)}"
                    return configuration, f"Move {number}, {move}, builds the arc {arc}, which is not in the tree."
        if not configuration.terminal:
            return configuration, f"The moves stop too early, at {_describe(configuration, tree)}."
        return configuration, None


def transition_sequence(
    tree: DependencyTree, system: System = "arc-standard", root: Root = "buffer", count: int = 1
) -> Solution[Derivation]:
    """Transition sequences that build a dependency tree; any valid one is right.

    `root` says where the root vertex starts. `count` asks for that many different sequences.
    """
    require_tree(tree)
    if count < 1:
        raise InputError("count", "ask for at least one sequence")
    parser = Parser(system, root)
    derivation = Derivation(parser, tree, count)
    if not parser.can_build(tree):
        raise InputError("tree", f"the {system} system cannot build this tree: it is non-projective or has no one root")
    examples = derivation.examples()
    if len(examples) < count:
        raise InputError("count", f"the {system} system builds this tree in only {len(examples)} way(s)")
    steps = _trace(parser, tree, examples[0])
    steps += [Step(f"Making an arc later gives another sequence: {' '.join(moves)}") for moves in examples[1:]]
    mistakes = [
        Mistake(name, feedback, Derivation(wrong, tree, count))
        for name, feedback, wrong in parser.misread()
        if wrong.can_build(tree)
    ]
    return Solution(derivation, steps, mistakes, parser.conventions())


def transition_replay(
    words: Sequence[str], moves: Sequence[str], system: System = "arc-standard", root: Root = "buffer"
) -> Solution[DependencyTree]:
    """The dependency tree that a sequence of SH, LA and RA moves builds."""
    if not words:
        raise InputError("words", "give at least one word")
    moves = [move.upper() for move in moves]
    for move in moves:
        require_known("moves", move, MOVES)

    def build(parser: Parser) -> DependencyTree:
        configuration = parser.initial(len(words))
        for number, move in enumerate(moves, 1):
            try:
                configuration = parser.apply(move, configuration)
            except IllegalMoveError as error:
                raise InputError("moves", f"move {number}, {move}, {error}") from None
        if not configuration.terminal:
            raise InputError("moves", "the moves stop before the buffer is empty and one item is left on the stack")
        heads = {dependent: head for head, dependent in configuration.arcs}
        return DependencyTree([heads.get(word, 0) for word in range(1, len(words) + 1)], words)

    parser = Parser(system, root)
    tree = build(parser)
    mistakes = []
    for name, feedback, wrong in parser.misread():
        try:
            mistakes.append(Mistake(name, feedback, build(wrong)))
        except InputError:
            continue  # Under that reading the moves build no tree.
    return Solution(tree, _trace(parser, tree, moves), mistakes, parser.conventions())


def transition_count(root: Root = "buffer", root_counted: bool = False) -> Solution[Formula]:
    """How many moves an arc-standard or arc-hybrid parser makes on n words.

    With `root_counted`, the root vertex is one of the n words.
    """
    uncounted = int(root != "none" and not root_counted)
    shifts, arcs = uncounted - (root == "stack"), uncounted - 1

    def plus(term: str, constant: int) -> str:
        return f"{term} {'+' if constant > 0 else '-'} {abs(constant)}" if constant else term

    steps = [
        Step(f"Each vertex that starts in the buffer is shifted once: {plus('n', shifts)} moves"),
        Step(f"Each vertex but one gets its head from one LA or RA: {plus('n', arcs)} moves"),
    ]
    shifted = "is not shifted" if root == "stack" else "is shifted like every other"
    mistakes = [
        Mistake(
            "off-by-one",
            f"Look at the vertex that is left on the stack at the end: it {shifted}, and gets no head.",
            Formula(plus("2n", shifts + arcs + error)),
        )
        for error in (1, -1)
    ]
    mistakes.append(Mistake("one-move-a-word", "A word takes two moves: its shift, and its arc.", Formula("n")))
    mistakes.append(Mistake("growth-order", "The question asks for the exact number of moves.", Formula("O(n)")))
    conventions = [f"At the start {ROOT_CONVENTIONS[root]}."]
    if root != "none":
        conventions.append(f"The root vertex is {'' if root_counted else 'not '}one of the n words.")
    return Solution(Formula(plus("2n", shifts + arcs)), steps, mistakes, conventions)


def _trace(parser: Parser, tree: DependencyTree, moves: Sequence[str]) -> list[Step]:
    configuration = parser.initial(len(tree.heads))
    steps = []
    for move in moves:
        configuration = parser.apply(move, configuration)
        arc = "" if move == "SH" else " adds {} → {}".format(*map(tree.word, configuration.arcs[-1]))
        steps.append(Step(f"{move}{arc}: {_describe(configuration, tree)}"))
    return steps


def _describe(configuration: Configuration, tree: DependencyTree) -> str:
    stack, buffer = (" ".join(map(tree.word, items)) for items in (configuration.stack, configuration.buffer))
    return f"stack [{stack}], buffer [{buffer}]"
