"""Every example in the manual is the text of a file that a test compiles and runs. Run it from the project's root."""

import re
import textwrap
import unittest
from collections.abc import Iterator
from pathlib import Path

SUFFIXES = {"c": ".c", "cpp": ".cpp", "fortran": ".f90", "java": ".java"}
OTHER_LANGUAGES = {"cmake", "mermaid", "sh", "text", "xml"}
FENCE = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def programs() -> list[Path]:
    files = (path for folder in ("examples", "java/example/src") for path in Path(folder).rglob("*"))
    return sorted(path for path in files if path.suffix in SUFFIXES.values())


def sources_of(language: str) -> Iterator[Path]:
    yield from (path for path in programs() if path.suffix == SUFFIXES[language])
    if language == "cpp":
        yield from Path("include/ops").rglob("*.hpp")  # the matrix runs every op struct


def is_excerpt(example: str, source: Path) -> bool:
    """Whether it is a run of whole lines of the source, indented alike."""
    wanted = textwrap.dedent(example)
    lines = source.read_text(encoding="utf-8").splitlines(keepends=True)
    count = wanted.count("\n")
    return any(textwrap.dedent("".join(lines[start : start + count])) == wanted for start in range(len(lines)))


class DocsTest(unittest.TestCase):
    def test_each_example_is_the_text_of_a_program(self) -> None:
        languages = set()
        for page in (Path("README.md"), *sorted(Path("docs").glob("*.md"))):
            for language, example in FENCE.findall(page.read_text(encoding="utf-8")):
                languages.add(language)
                with self.subTest(page=str(page), start=example.strip().partition("\n")[0]):
                    self.assertIn(language, {*SUFFIXES, *OTHER_LANGUAGES})
                    if language in SUFFIXES:
                        found = any(is_excerpt(example, source) for source in sources_of(language))
                        self.assertTrue(found, "no file under examples/ or java/example has this text")
        self.assertLessEqual(set(SUFFIXES), languages)

    def test_a_test_names_each_program(self) -> None:
        runners = [Path("examples/CMakeLists.txt"), Path("java/example/pom.xml"), *Path("scripts/stages").glob("*.sh")]
        text = "".join(path.read_text(encoding="utf-8") for path in (*runners, Path("scripts/demo")))
        for program in programs():
            name = program.stem if program.suffix == ".java" else program.name
            with self.subTest(program=str(program)):
                self.assertTrue(re.search(rf"\b{re.escape(name)}\b", text), "no test runs it")
