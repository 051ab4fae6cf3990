"""The image's build context, and the container's supervisor with a shell script in place of the bot."""

import asyncio
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from tests.support.process_harness import REPOSITORY_ROOT, BotProcess, wait_until


def is_in_build_context(path, dockerignore):
    """Apply Docker's rule: the last pattern that matches `path`, or one of its parents, decides."""
    wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    is_included = True
    for line in map(str.strip, dockerignore.splitlines()):
        if line and not line.startswith("#"):
            tokens = re.findall(r"\*\*/?|.", line.removeprefix("!").strip("/"))
            if re.fullmatch("".join(wildcards.get(token) or re.escape(token) for token in tokens) + "(/.*)?", path):
                is_included = line.startswith("!")
    return is_included


def list_copy_sources():
    """Return each path that the Dockerfile copies from the build context."""
    sources = []
    for line in (REPOSITORY_ROOT / "deploy/Dockerfile").read_text().replace("\\\n", " ").splitlines():
        if line.startswith(("COPY ", "ADD ")) and "--from=" not in line:
            sources += [word for word in shlex.split(line)[1:-1] if not word.startswith("--")]
    return sources


def list_install_inputs():
    """Return the paths that `pip install .` reads, which are what `COPY . .` has to provide."""
    pyproject = tomllib.loads((REPOSITORY_ROOT / "pyproject.toml").read_text())
    packages = pyproject["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    return ["pyproject.toml", "constraints.txt", pyproject["project"]["readme"], "LICENSE", *packages]


@pytest.mark.parametrize("source", list_copy_sources())
def test_each_copy_source_is_in_the_build_context(source):
    dockerignore = (REPOSITORY_ROOT / ".dockerignore").read_text()
    for required in list_install_inputs() if source == "." else [source]:
        paths = [REPOSITORY_ROOT / required, *(REPOSITORY_ROOT / required).rglob("*")]
        files = [
            path.relative_to(REPOSITORY_ROOT).as_posix()
            for path in paths
            if path.is_file() and "__pycache__" not in path.parts
        ]
        assert files, f"{required} does not exist"
        assert [file for file in files if not is_in_build_context(file, dockerignore)] == []


@pytest.mark.parametrize(
    "path", [".env", "backbench.db", ".git/config", "deploy/compose.yaml", "bot/__pycache__/x.pyc"]
)
def test_secrets_and_unused_files_are_not_in_the_build_context(path):
    assert not is_in_build_context(path, (REPOSITORY_ROOT / ".dockerignore").read_text())


async def start_supervisor(script):
    command = "sh", REPOSITORY_ROOT / "deploy/supervise.sh", "sh", "-c", f"echo >> starts; {script}"
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    return BotProcess(
        await asyncio.create_subprocess_exec(*command, env={"FIRST_WAIT": "1", "PATH": "/usr/bin:/bin"}, **pipes)
    )


async def test_restart_delay_grows_after_each_crash():
    supervisor = await start_supervisor("[ $(wc -l < starts) -ge 3 ]")
    assert await supervisor.wait_for_exit() == 0
    assert [line[-4:] for line in supervisor.log.splitlines()] == ["1 s.", "2 s."]


async def test_configuration_error_is_not_restarted():
    supervisor = await start_supervisor("exit 78")
    await wait_until(lambda: "Not starting again" in supervisor.log)
    await asyncio.sleep(1.5)
    supervisor.process.terminate()
    assert (await supervisor.wait_for_exit(), len(Path("starts").read_text())) == (0, 1)


async def test_sigterm_is_forwarded_and_awaited():
    supervisor = await start_supervisor(
        "trap 'sleep 0.2; echo drained; exit' TERM; echo up; while :; do sleep 0.05; done"
    )
    await wait_until(lambda: "up" in supervisor.log)
    supervisor.process.terminate()
    assert (await supervisor.wait_for_exit(), supervisor.log.split()) == (0, ["up", "drained"])
