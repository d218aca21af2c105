"""Where the user's own R finds its packages, which start-up files and renv may decide."""

import os
import subprocess
from functools import lru_cache
from pathlib import Path

from port.harness.running import confinement, janitor

MARK = "lsqport libraries:"
QUESTION = f'cat("\\n{MARK}", paste(.libPaths(), collapse = .Platform$path.sep), "\\n", sep = "")'
SECONDS = 60
STARTING = (".Renviron", ".Rprofile")
NAMING_FILES = ("R_ENVIRON", "R_ENVIRON_USER", "R_PROFILE", "R_PROFILE_USER")
NAMING_LIBRARIES = ("R_LIBS", "R_LIBS_USER", "R_LIBS_SITE")


def program(home: str, name: str) -> Path | None:
    """One of R's programs, such as Rscript, if this folder has it."""
    spellings = (Path(home, "bin", name), Path(home, "bin", f"{name}.exe"))
    return next((each for each in spellings if each.is_file()), None)


def variables(home: str) -> dict[str, str]:
    """Variables that give an R with no start-up files the libraries that Rscript has here."""
    paths = _paths(home, Path.cwd())
    return dict.fromkeys(NAMING_LIBRARIES, paths) if paths else {}


def profile_folder(script: Path, project: Path) -> Path | None:
    """The nearest folder to a script, within its project, that has start-up files for R."""
    for folder in script.parents:
        if folder.is_relative_to(project) and any((folder / name).is_file() for name in STARTING):
            return folder
    return None


def named_in(home: str, folder: Path) -> list[str]:
    """The libraries that Rscript has when it starts in a folder with start-up files."""
    return [path for path in _paths(home, folder).split(os.pathsep) if path]


def _paths(home: str, folder: Path) -> str:
    files = [each / name for each in (folder, Path.home()) for name in STARTING]
    files += [Path(home, "etc", name) for name in ("Renviron.site", "Rprofile.site")]
    files += [Path(os.environ[name]) for name in NAMING_FILES if name in os.environ]
    stamps = tuple((file, file.stat().st_mtime_ns) for file in files if os.path.isfile(file))  # noqa: PTH113
    if not stamps:
        return ""
    return _asked(home, folder, (stamps, tuple(map(os.environ.get, NAMING_LIBRARIES))))


@lru_cache(maxsize=16)
def _asked(home: str, folder: Path, circumstances: object) -> str:
    """It is asked again only in other circumstances. A profile that fails names no library."""
    scratch = str(janitor.new_folder())
    command, options = confinement.confined(
        [program(home, "Rscript") or "Rscript", "-e", QUESTION], confinement.policy([scratch])
    )
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"TMPDIR": scratch, "RENV_CONFIG_SANDBOX_ENABLED": "FALSE"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
            **options,
        )
    except OSError, subprocess.TimeoutExpired:
        return ""
    finally:
        janitor.remove(scratch)
    return os.fsdecode(done.stdout).partition(MARK)[2].partition("\n")[0].rstrip("\r")
