"""The project as a whole: its layers, its packaging, and the commands in its manual."""

import ast
import functools
import json
import os
import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import tomlkit

from grader.authoring.publish import grader_files
from grader.grading.feedback.catalogue import catalogue
from grader.grading.wordsearch.codes import CODES

from support.helpers import ROOT, built_in, section, submission, write


@functools.cache
def nodes_of(path):
    wanted = (ast.Import, ast.ImportFrom, ast.Call)
    return [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, wanted)]


def imports(path):
    for node in nodes_of(path):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def calls_in(path):
    return [ast.unparse(node) for node in nodes_of(path) if isinstance(node, ast.Call)]


def sources():
    """Yield each module's name within the package, and its file."""
    for path in sorted((ROOT / "grader").rglob("*.py")):
        parts = path.relative_to(ROOT / "grader").with_suffix("").parts
        yield ".".join(parts).removesuffix(".__init__"), path


def import_graph():
    """Return the modules of ours that each one imports, wherever in the file it does so."""
    names, graph = {name for name, _ in sources()}, {}
    for name, path in sources():
        ours = [rest for top, *rest in imports(path) if top == "grader"]
        # The last part may be a module, or a name in one.
        graph[name] = {".".join(r if ".".join(r) in names else r[:-1]) for r in ours}
        assert graph[name] <= names, name
    return graph


def test_there_is_no_import_circle():
    graph = import_graph()
    assert "grading.mend.forgive" in graph["grading.grade"]  # That import is inside a function.
    TopologicalSorter(graph).prepare()


STAGES = ["model", "source", "sandbox", "run", "suite", "score", "assess", "inputs", "mend"]
STAGES += ["feedback", "repair", "wordsearch"]


PARTS = ["grading", "writing_files", "authoring", "course", "cli", "__main__", "__init__"]


def test_a_folder_imports_only_from_those_before_it():
    for name, imported in import_graph().items():
        part, stage, *_ = [*name.split("."), ""]
        for other_part, other_stage, *_ in ([*other.split("."), ""] for other in imported):
            if "upgrades" not in (part, other_part):  # Each part hands it what is old.
                assert PARTS.index(other_part) <= PARTS.index(part), name
            if part == "grading" and stage in STAGES and other_stage in STAGES:
                assert STAGES.index(other_stage) <= STAGES.index(stage), name
            assert stage != "sandbox" or other_stage == "sandbox", name
            assert other_stage != "wordsearch" or stage in ("wordsearch", "packs"), name


def test_scoring_runs_nothing():
    running = re.compile(r"runs\.|runner\.|\w*Runner\(|run_\w+\(|start_\w+\(")
    scoring = [path for name, path in sources() if name.startswith("grading.score.")]
    assert running.search((ROOT / "grader/grading/assess/checks.py").read_text())
    assert [path.name for path in scoring if any(map(running.match, calls_in(path)))] == []


def test_each_file_of_tests_is_named_for_the_code_that_it_tests():
    for path in (ROOT / "tests").glob("*/**/test_*.py"):
        own = path.relative_to(ROOT / "tests")
        if own.parts[0] not in ("promises", "cases", "stored"):
            assert (ROOT / "grader" / own.with_name(own.name.removeprefix("test_"))).exists()


def test_the_manual_takes_the_folders_in_that_order():
    named = re.findall(r"\*\*`(\w+)/`\*\*", section("docs/design.md", "One submission"))
    assert named == STAGES[:-1]


def test_what_ships_to_students_needs_nothing_but_the_pytest_that_it_carries():
    shipped = [ROOT / name for name in grader_files(built_in("wordsearch")) if name.endswith(".py")]
    for path in [*shipped, *ROOT.glob("word*.py")]:
        needed = {top for top, *_ in imports(path)} - {"grader"}
        needed -= {"pytest"} if path.parent.name == "sandbox" else set()
        assert needed <= sys.stdlib_module_names - {"tomllib"}, path


def test_the_core_knows_nothing_of_word_search():
    subject = r"word ?search|wordgrid|wordframe|find_word|wstests|diagonal|transpos|\bgrid"
    subject += "|lookup(?!error)"
    knowing = {name for name, path in sources() if re.search(subject, path.read_text(), re.I)}
    assert {name for name in knowing if not re.search("wordsearch|packs", name)} == set()


def test_no_logic_reads_the_words_of_a_finding():
    reading = re.compile(
        r"(?<!assignment)\.(title|advice|message|guidance)\.(startswith|endswith|split)"
        r"|in \w+\.(title|advice|message|example|command)\b"
    )
    assert [name for name, path in sources() if reading.search(path.read_text())] == []


def test_every_finding_that_the_code_makes_has_a_wording():
    codes, made = catalogue(CODES), set()
    for _, path in sources():
        for node in nodes_of(path):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "Finding" and node.args:
                form = next((k.value for k in node.keywords if k.arg == "form"), ast.Constant(""))
                if isinstance(node.args[0], ast.Constant) and isinstance(form, ast.Constant):
                    made.add((node.args[0].value, form.value))
    assert len(made) > 30
    assert {("diagonal", ""), ("direction-missed", "one way round")} <= made
    assert [(code, form) for code, form in made if form not in codes[code].wordings] == []


def test_every_finding_code_is_documented():
    table = section("docs/findings.md", "The codes")
    assert sorted(catalogue(CODES)) == sorted(re.findall(r"(?m)^\| `([a-z-]+)` \|", table))


def run(command, folder, **options):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A fresh clone of today's files, committed or not."""
    home = tmp_path_factory.mktemp("clone")
    unwanted = (ROOT / ".gitignore").read_text().replace("/benchmarks", "").replace("/", "").split()
    shutil.copytree(ROOT, home / "origin", ignore=shutil.ignore_patterns(".git", *unwanted))
    commit = "git -c user.name=t -c user.email=t@example.com commit -qm t"
    run(f"git init -q && git add -A && {commit}", home / "origin", shell=True, check=True)
    run("git clone origin kit", home, shell=True, check=True)
    return home / "kit"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())


RUN_PAGES = ["instructors", "word-search", "strengthen", "class", "findings", "puzzles", "safety"]


RUN_PAGES += ["scoring", "settings"]


def as_typed(commands, clone):
    # `check` exits with 1 when points are lost, as they are in the examples.
    lines = [f"{c} || test $? = 1" if " check " in c else c for c in commands.splitlines()]
    script = "\n".join(["test ! -d .venv || . .venv/bin/activate", *lines])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    brisk = os.environ | {"PIP_COMPILE": "no", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PATH": path}
    done = run(["bash", "-e", "-o", "pipefail", "-c", script], clone, env=brisk)
    assert done.returncode == 0, commands + done.stderr
    return done.stdout


def change_keys(path, changes):
    """Do what the manual asks its reader to do in an editor."""

    def update(table, keys):
        for key, value in keys.items():
            if isinstance(value, dict):
                update(table[key], value)
            else:
                table[key] = value

    settings = tomlkit.parse(path.read_text())
    update(settings, changes.unwrap())
    path.write_text(settings.as_string())


@pytest.mark.needs_tools
def test_the_manuals_commands_work_and_what_it_shows_is_their_output(clone, tmp_path):
    # -S: the first commands must work with nothing installed.
    first = blocks("README.md", "sh")[0].replace("python3", "python3 -S")
    assert as_typed(first, clone) == blocks("README.md", "text")[0]
    for page in ["README.md", *(f"docs/{name}.md" for name in RUN_PAGES)]:
        if page == "docs/settings.md":
            change_keys(clone / "lab4/assignment.toml", tomlkit.parse(blocks(page, "toml")[0]))
        pattern = r"(?s)```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?"
        for commands, shown in re.findall(pattern, (ROOT / page).read_text()):
            printed = as_typed(commands, clone).splitlines()
            assert [line for line in shown.splitlines() if line not in printed] == []
    made = ["handout.zip", "autograder.zip", "class-report/index.html"]
    assert all((clone / name).exists() for name in made)

    # The README installed the kit, which must now work with its source gone.
    for name in ("grader", "assignments", "tests_in", "tests_out"):
        shutil.rmtree(clone / name)
    write(tmp_path / "class/right", submission())
    write(tmp_path / "class/wrong", submission(("input()", "input('? ')")))
    for name, score in (("right", 100), ("wrong", 90)):
        done = run([clone / ".venv/bin/wsgrade", "check", f"class/{name}", "--json"], tmp_path)
        assert json.loads(done.stdout)["score"] == score


def test_links_in_the_manual_lead_somewhere():
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```", "", page.read_text())
        for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
