"""A cache of built files that many processes can share.

An entry's name holds its key and a digest of its contents. It appears by an atomic rename and is checked
on every use, so a damaged entry is rebuilt and never loaded. The lock only saves duplicate work.
"""

import atexit
import hashlib
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

from bitgen.emit import frames
from bitgen.errors import Unavailable

FOLDER_VARIABLE = "BITGEN_CACHE"
_LOCK_PATIENCE_SECONDS = 300


def cached_file(key: object, suffix: str, produce: Callable[[], bytes]) -> Path:
    """The file for a key, which is any JSON value. Calls `produce` if there is none."""
    stem = _digest(json.dumps(key).encode())
    content = None
    # Reading comes before writing in each folder, so one that has become read-only still serves.
    for folder in _folders():
        if entry := _find(folder, stem, suffix):
            return entry
        if not _is_writable(folder):
            continue
        with _lock(folder / f"{stem}.lock"):
            if entry := _find(folder, stem, suffix):
                return entry
            content = produce() if content is None else content
            with suppress(OSError):
                return _publish(folder / f"{stem}-{_digest(content)}{suffix}", content)
    raise _no_folder()


@cache
def fingerprint(folder: Path) -> str:
    """Changes whenever the code or the frames in the folder do."""
    files = sorted([*folder.rglob("*.py"), *folder.rglob("*.j2")])
    return _digest(b"\0".join(file.relative_to(folder).as_posix().encode() + file.read_bytes() for file in files))


def generator_fingerprint() -> str:
    return fingerprint(Path(__file__).resolve().parent.parent) + fingerprint(frames.FOLDER)


def writable_folder() -> Path:
    for folder in _folders():
        if _is_writable(folder):
            return folder
    raise _no_folder()


def _no_folder() -> Unavailable:
    return Unavailable(f"no folder can take compiled kernels: set {FOLDER_VARIABLE} to a writable one with space")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def _find(folder: Path, stem: str, suffix: str) -> Path | None:
    with suppress(OSError):
        for entry in folder.glob(f"{stem}-*{suffix}"):
            if entry.name == f"{stem}-{_digest(entry.read_bytes())}{suffix}":
                return entry
    return None


def _publish(entry: Path, content: bytes) -> Path:
    with tempfile.TemporaryDirectory(dir=entry.parent) as staging:
        partial = Path(staging, entry.name)
        partial.write_bytes(content)
        partial.replace(entry)
    return entry


def _folders() -> Iterator[Path]:
    yield Path(os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_dir("bitgen", appauthor=False)).absolute()
    with suppress(OSError):
        if hasattr(os, "getuid"):
            shared = Path(tempfile.gettempdir(), f"bitgen-{os.getuid()}")
            shared.mkdir(mode=0o700, exist_ok=True)
            status = shared.lstat()
            # Code is loaded from here, so nobody else may be able to put any there.
            if stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid() and not status.st_mode & 0o077:
                yield shared
    with suppress(OSError):
        yield _folder_for_this_process()


@cache
def _folder_for_this_process() -> Path:
    folder = tempfile.mkdtemp(prefix="bitgen-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    import filelock  # slow to import, and only builds need it

    with ExitStack() as held:
        # Some file systems have no locks, and a holder may hang. Building twice does no harm.
        with suppress(OSError, NotImplementedError):
            held.enter_context(filelock.FileLock(path, timeout=_LOCK_PATIENCE_SECONDS))
        yield
