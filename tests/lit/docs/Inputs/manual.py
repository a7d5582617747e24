"""usage: manual.py ROOT SCRATCH [PAGE...]

Checks the links of the README and of docs/, and tries their samples. Each page has a folder of its own, in which its
fenced blocks are taken in order:

- A block whose first line is a comment with a file's name, such as `// board.json`, is saved under that name.
- go, c, cpp: a whole program is saved as main.go, main.c or main.cpp, and runs on the simulated Pico. Any other block
  is a fragment, and runs inside the program that fragments.txt has for it.
- jsonc: a target, for which a program is built once the page has been read.
- console: each `$` line runs, with the `>` lines as its input, and must print the rest. `...` stands for any text.
- sh, and console blocks that need a board or a debugger: vole must accept each command and its flags.
"""
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT, SCRATCH = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PROJECT_PATH = re.compile(r"`((?:bench|docs|examples|firmware|goroot|src|targets|tests|tools)/[-\w./]*)`")


class Mistake(Exception):
    pass


def run(command, folder, typed=""):
    result = subprocess.run(["bash", "-c", command], cwd=folder, input=typed, encoding="utf-8", errors="replace",
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=600)
    if result.returncode != 0:
        raise Mistake(f"`{command}` ended with {result.returncode}:\n{result.stdout}")
    return result.stdout


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^-\w ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = FENCE.sub("", page.read_text())
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if "://" not in link and not (target.exists() and (not anchor or anchor in anchors(target))):
            yield link
    yield from (path for path in PROJECT_PATH.findall(prose) if "NAME" not in path and not (ROOT / path).exists())


def complete(page, code):
    """The program around a fragment, with the fragment's imports and includes moved to its top."""
    sections = re.split(r"^=== (\S+) (.*)\n", (Path(__file__).parent / "fragments.txt").read_text(), flags=re.MULTILINE)
    for name, mark, program in zip(sections[1::3], sections[2::3], sections[3::3]):
        if name == page.name and mark in code:
            heading = re.compile(r"^(?:import|#include) .*\n", re.MULTILINE)
            if "@IMPORTS" not in program:
                return program.replace("@FRAGMENT", code)
            program = program.replace("@IMPORTS", "".join(heading.findall(code)))
            return program.replace("@FRAGMENT", heading.sub("", code))
    raise Mistake("this is no whole program: add one for it to tests/lit/docs/Inputs/fragments.txt")


def check_flags(line, folder):
    """Flags are read in order, so those before -help are checked, and then nothing is done."""
    if line.startswith("vole "):
        words = shlex.split(re.split(r" (?:[|<>]|&&|2>) ", line)[0], comments=True)
        run(shlex.join([*words, "-help"]), folder)


def replay(session, folder):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        if re.match(r"vole (flash|gdb|monitor)\b", command):
            check_flags(command, folder)
            continue
        typed = "".join(f"{line}\n" for line in re.findall(r"^> (.*)", shown, re.MULTILINE))
        # What reads the console would otherwise wait for more.
        limited = command.replace("vole run", "vole run -for=2s") if typed else command
        # A sample may show a failure, so the output decides and the status does not.
        printed = run(f"{limited}; true", folder, typed).replace("\r", "")
        pattern = r"(?s:.*)".join(r"\s+".join(map(re.escape, part.split())) for part in shown.split("..."))
        if not re.fullmatch(pattern + (r"\s*>?" if typed else ""), printed.strip()):
            raise Mistake(f"`{command}` printed:\n{printed}")


def try_block(page, language, code, folder, targets):
    named = re.match(r"(?://|/\*|#) ([-\w/]+\.\w+)(?::|\n)", code)
    name = named[1] if named else {"jsonc": "target.json"}.get(language)
    is_source = language in ("go", "c", "cpp")
    is_whole = is_source and re.search(r"^(func|int) main\(", code, re.MULTILINE)
    if is_whole and not name:
        name = f"main.{language}"
    if name:
        save(folder / name, code)
    if is_source and not name:
        name, folder = f"main.{language}", folder / "fragment"
        program, *others = re.split(r"^--- (.*)\n", complete(page, code), flags=re.MULTILINE)
        for path, text in [(name, program), *zip(others[::2], others[1::2])]:
            save(folder / path, text)
        is_whole = True
    if is_whole:
        run(f"vole run -target=pico -for=100ms {name}", folder)
    elif language == "jsonc":
        targets.append(name)
    elif language == "console":
        replay(code, folder)
    elif language == "sh":
        for line in code.replace("\\\n", " ").splitlines():
            check_flags(line, folder)


def mistakes_in(page):
    yield from (f"{link} does not exist" for link in broken_links(page))
    folder = SCRATCH / page.stem
    folder.mkdir(parents=True)
    (folder / "examples").symlink_to(ROOT / "examples")
    text = page.read_text()
    targets = []
    for block in FENCE.finditer(text):
        try:
            try_block(page, block[1], block[2], folder, targets)
        except Mistake as mistake:
            yield f"line {text.count(chr(10), 0, block.start()) + 1}: {mistake}"
    for target in targets:
        try:
            run(f"vole build -target={target} -o echo.elf examples/echo/main.go", folder)
        except Mistake as mistake:
            yield str(mistake)


pages = [ROOT / name for name in sys.argv[3:]] or [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
assert sys.argv[3:] or {ROOT / "README.md", ROOT / "docs/commands.md"} <= set(pages), "the manual is missing"
mistakes = [f"{page.relative_to(ROOT)}: {mistake}" for page in pages for mistake in mistakes_in(page)]
print(*mistakes, f"{len(pages)} pages, {len(mistakes)} mistakes", sep="\n")
sys.exit(1 if mistakes else 0)
