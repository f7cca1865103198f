"""How a student's code becomes the runner's set-up: a Python function, a Java method, or a whole program."""

import re
import shlex
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from grader.sandbox.jobs import Limits

FILE_NAMES = {"python": "answer.py", "java": "Answer.java"}

_JAVA_PACKAGES = ("io", "nio.file", "nio.charset", "util", "util.function", "util.regex", "util.stream")
_JAVA_HEADER = re.compile(r"^[ \t]*(?:(import +(?:static +)?[\w.*]+ *;)|package +[\w.]+ *;)", re.MULTILINE)
_JAVA_NOISE = re.compile(r'//.*|/\*[\s\S]*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)\'')
_JAVA_PARTS = re.compile(r"[{}(]|\b(?:class|record|enum|interface) +(\w+)")


def python_function(code: str, function: str, first_line: int | None, files: Mapping[str, str]) -> dict[str, Any]:
    source = FILE_NAMES["python"]
    return {"files": {**files, source: code}, "source": source, "function": function, "first_line": first_line}


def java_method(code: str, helpers: Sequence[str], function: str, parameters: int, limits: Limits) -> dict[str, Any]:
    """A bare method is put in a class, with the usual imports. `helpers` are earlier answers that it calls.

    All that we add stands on the first line, so that the compiler's line numbers are off by just one.
    """
    imports = [match[1] for each in (code, *helpers) for match in _JAVA_HEADER.finditer(each) if match[1]]
    imports += [f"import java.{package}.*;" for package in _JAVA_PACKAGES]
    imports += ["import java.util.Map.Entry;"]
    code = _JAVA_HEADER.sub("", code)
    members = "\n".join(_members(_JAVA_HEADER.sub("", each)) for each in helpers)
    classes = _top_level_classes(code)
    if classes:
        opening, last = "", code.rindex("}") if "}" in code else len(code)
        code = f"{code[:last]}\n{members}{code[last:]}"
    else:
        opening, code, classes = "class Answer {", f"{code}\n{members}\n}}", ["Answer"]
    source = f"{' '.join(imports)} {_harness()} {opening}\n{code}\n"
    name = FILE_NAMES["java"]
    return {"files": {name: source}, "harness": [*_java(limits), name, function, str(parameters), *classes]}


def whole_program(
    files: Mapping[str, str], source: str, language: str, command: str, build: str, output: str, limits: Limits
) -> dict[str, Any]:
    """`command` and `build` are split as a shell would, but no shell runs them."""
    words, building = shlex.split(command), shlex.split(build)
    if not words and language == "java":
        main = (_top_level_classes(files[source]) or ["Answer"])[0]
        files = {f"{main}.java" if name == source else name: text for name, text in files.items()}
        source = f"{main}.java"
        building = ["javac", *(f"-J{flag}" for flag in _java(limits)[1:]), "-d", ".", source]
        words = [*_java(limits), "-cp", ".", main]
    return {
        "files": files,
        "source": source,
        "command": words or ["python", source],
        "build": building,
        "output": output,
    }


def compiler_message(message: str) -> str:
    """With the lines of a Java method as the student counts them, and without our own first line."""
    if "GraderHarness" in message or FILE_NAMES["java"] in message:
        lines = (line for line in message.split("\n") if len(line) < 300 and line != "error: compilation failed")
        return re.sub(r"\S*Answer\.java:(\d+):", lambda match: f"line {int(match[1]) - 1}:", "\n".join(lines))
    return message


def _java(limits: Limits) -> list[str]:
    quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:ActiveProcessorCount=1"]
    return ["java", f"-Xmx{limits.memory // 2}m", "-Dfile.encoding=UTF-8", *quick]


@cache
def _harness() -> str:
    source = Path(__file__).with_name("Harness.java").read_text("utf-8")
    return " ".join(line.strip() for line in source.split("\n") if not line.strip().startswith("/*"))


def _top_level_classes(code: str) -> list[str]:
    """None, if a method stands outside them."""
    classes, depth = [], 0
    for match in _JAVA_PARTS.finditer(re.sub(r"@\w+\([^()]*\)", "", _JAVA_NOISE.sub("", code))):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0 and match[0] == "(":
            return []
        if depth == 0 and match[1]:
            classes.append(match[1])
    return classes


def _members(code: str) -> str:
    """An earlier answer's methods, out of their class."""
    if len(_top_level_classes(code)) == 1 and "{" in code and "}" in code:
        code = code[code.index("{") + 1 : code.rindex("}")]
    return code
