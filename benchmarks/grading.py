"""Times the marking of made-up liu-2019 classes beside SymPy on the eleven numeric answers of the same sheets.

The command and the API each run in a new process, and their times include starting Python and loading the exam.
SymPy's time is that of parse_expr and simplify alone, with the keys already read. Peak memory needs Unix.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from fractions import Fraction as F
from pathlib import Path
from random import Random
from statistics import median

from answers import digits_of, log2

EXAM = "liu-2019"
COMMAND = [sys.executable, "-m", "grader"]
WRONG = 0.25

# Each key as a numerator and a denominator; that of 5a.ii is the argument of the logarithm.
NUMBERS = {
    "1a.i": (112, 133),
    "1a.ii": (11, 24),
    "2a.i": (38186, 560_000_000),
    "2a.ii": (122, 256091),
    "2b.i": (19092999, 280_000_000_000),
    "2b.ii": (23503481769, 7_852_600_000_000_000),
    "3a": (29, 1),
    "3b": (28, 1),
    "3c": (310, 1),
    "5a.i": (0, 1),
    "5a.ii": (264, 98),
}
MATRIX = [[0, 1, 2, 3, 4], [1, 1, 2, 3, 3], [2, 2, 1, 2, 3], [3, 2, 2, 2, 3], [4, 3, 3, 2, 3]]
MOVES = {"4c": ["SH SH SH LA SH SH LA RA RA", "SH SH SH SH SH LA RA LA RA"], "8a.i": ["SH SH LA SH SH LA SH RA RA"]}
ESSAYS = ["1b", "2c", "5b", "5c", "6a", "6c", "7a", "7b", "7c", "8b", "8c.i", "8c.ii"]
WORDS = (
    "the a of each every word vector model count cost arc tree context weight is has gives adds so since because not "
    "more less similar smoothing entropy stack buffer head edit letter score class update"
)


class Student(Random):
    def slips(self) -> bool:
        return self.random() < WRONG

    def off(self, n: int) -> int:
        return n + self.randint(1, n // 2 + 3) * self.slips()

    def number(self, item: str) -> str:
        """Only in notation that SymPy reads too."""
        a, b = self.off(NUMBERS[item][0]), NUMBERS[item][1]
        p, k, digits = self.randint(0, a), self.randint(2, 40), self.randint(3, 8)
        if item == "5a.ii":
            forms = [f"log2({a}/{b})", f"log2({a * k}/{b * k})", f"ln({a}/{b})/ln(2)", digits_of(log2(F(a, b)), digits)]
        elif item == "5a.i":
            forms = [a, f"{a}/{k}", f"max({a}, -{k})"]
        elif b == 1:
            q = self.randint(0, p)
            forms = [a, f"{p} + {a - p}", f"{q}+{p - q}+{a - p}"]
        else:
            forms = [f"{a}/{b}", f"{a * k} / {b * k}", f"({p} + {a - p})/{b}", digits_of(F(a, b), digits)]
        return str(self.choice(forms))

    def matrix(self) -> str:
        rows = [list(row) for row in MATRIX]
        for _ in range(self.randint(1, 4) * self.slips()):
            self.choice(rows[1:])[self.randint(1, 4)] += self.choice([-1, 1, 2])
        if self.random() < 0.5:
            return "\n".join((" " * self.randint(1, 3)).join(map(str, row)) for row in rows)
        labelled = [[letter, *row] for letter, row in zip("εleda", rows, strict=True)]
        table = "\n".join(f"| {' | '.join(map(str, row))} |" for row in [" εdeal", ["---"] * 6, *labelled])
        return f"{table}\n\nThe distance is {rows[-1][-1]}."

    def moves(self, item: str) -> str:
        sequences = [sequence.split() for sequence in self.sample(MOVES[item], len(MOVES[item]))]
        if self.slips():
            moves, place = self.choice(sequences), self.randrange(9)
            moves[place] = self.choice([move for move in ("SH", "LA", "RA") if move != moves[place]])
        separator = self.choice([" ", ", ", "; "])
        return self.choice([str.upper, str.lower])("\n".join(map(separator.join, sequences)))

    def trees(self) -> str:
        trees = [(2, 0, 1), self.choice([(0, 0, 1), (3, 0, 0), (2, 0, 2)]) if self.slips() else (3, 0, 2)]
        arrow = self.choice(["->", " -> ", "→"])
        arcs = ([f"{head}{arrow}{word}" for word, head in enumerate(tree, 1)] for tree in self.sample(trees, 2))
        return "\n".join(", ".join(self.sample(each, 3)) for each in arcs)

    def answers(self) -> dict[str, str]:
        by, inputs = self.choice([" x ", "x", " × "]), self.off(16361)
        shapes = [f"x: 1{by}{inputs}", f"W: {inputs}{by}3", f"b: 1{by}3", f"ŷ: 1{by}3"]
        return {
            **{item: self.number(item) for item in NUMBERS},
            **{item: self.moves(item) for item in MOVES},
            **{item: " ".join(self.choices(WORDS.split(), k=self.randint(10, 70))) + "." for item in ESSAYS},
            "1c": self.choice(["\n", ", "]).join(self.sample(shapes, 4)),
            "4a": self.trees(),
            "4b.i": self.choice(["O(n^{})", "O(n**{})", "$O(n^{})$"]).format(self.off(3)),
            "4b.ii": self.choice(["O(n^{})", "O(n**{})", "$O(n^{})$"]).format(self.off(5)),
            "6b": self.matrix(),
            "8a.ii": self.choice(["{}n - 1", "{}*n-1", "-1 + {}n"]).format(self.off(2)),
        }


def write_class(folder: Path, size: int, seed: int) -> None:
    folder.mkdir()
    student = Student(seed)
    for index in range(size):
        sheet = "".join(f"## {item}\n{answer}\n\n" for item, answer in sorted(student.answers().items()))
        (folder / f"s{index:05}.md").write_text(sheet, encoding="utf-8")


def measure(*command: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a process."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        if status:
            output.seek(0)
            sys.exit(output.read().decode())
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def time_sympy(size: int, seed: int) -> float:
    import sympy  # Only now: a child's peak memory starts at its parent's.

    names = {"log2": lambda x: sympy.log(x, 2), "max": sympy.Max}
    keys = {item: sympy.Rational(*key) for item, key in NUMBERS.items()}
    keys["5a.ii"] = sympy.log(keys["5a.ii"], 2)
    sympy.simplify(sympy.log(6) - sympy.log(3))  # The first call imports more of SymPy.
    student, seconds = Student(seed), 0.0
    for _ in range(size):
        answers = student.answers()
        start = time.perf_counter()
        for item, key in keys.items():
            sympy.simplify(sympy.parse_expr(answers[item], dict(names)) - key)
        seconds += time.perf_counter() - start
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=lambda text: list(map(int, text.split(","))), default=[30, 1000])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    api = f"import grader, sys; grader.grade('{EXAM}', sys.argv[1])"
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        write_class(root / "one", 1, options.seed)
        check = [*COMMAND, "check", EXAM, root / "one" / "s00000.md"]
        runs = [(measure(*check)[0], measure(sys.executable, "-c", "import sympy")[0]) for _ in range(7)]
        ours, theirs = map(median, zip(*runs, strict=True))
        print(f"grader check: {ours:.3f} s; import sympy: {theirs:.3f} s; {theirs / ours:.2f}x its speed (median of 7)")

        measured = {}
        for size in dict.fromkeys(options.sizes):
            sheets, reports = root / f"class-{size}", root / f"reports-{size}"
            write_class(sheets, size, options.seed + size)
            measured[size] = {
                "grader grade, with reports": measure(*COMMAND, "grade", EXAM, sheets, "--out", reports),
                "grader.grade(), no reports": measure(sys.executable, "-c", api, sheets),
            }
        for size, rows in measured.items():
            theirs = time_sympy(size, options.seed + size)
            results = json.loads((root / f"reports-{size}" / "results.json").read_bytes())
            items = (item for student in results["students"] for item in student["items"] if item["id"] not in ESSAYS)
            print(f"\n{size} sheets; without the essays: {dict(Counter(item['status'] for item in items))}")
            print(f"{'SymPy, 11 answers a sheet':28}{theirs:8.2f} s")
            for name, (seconds, megabytes) in rows.items():
                print(f"{name:28}{seconds:8.2f} s{megabytes:7.0f} MB{theirs / seconds:8.2f}x SymPy's speed")


if __name__ == "__main__":
    main()
