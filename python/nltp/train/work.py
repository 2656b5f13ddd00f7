"""A run's files. They are in a folder of their own, since the work folder may hold the user's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..files import remove_model


class WorkFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.own = path, path / "nltp-run"
        self.checkpoint, self.teachers = self.own / "checkpoint.pt", self.own / "teachers"
        self.latest, self.best = self.own / "latest", self.own / "best"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock of a run that is killed."""
        self.own.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.own / "lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise BlockingIOError(f"another run is using {self.path}: wait for it, or choose another --work") from None
        try:
            yield
        finally:
            lock.release()

    def clear(self) -> None:
        """Lets the next run start afresh. The teachers' output stays."""
        self.checkpoint.unlink(missing_ok=True)
        remove_model(self.latest)
        remove_model(self.best)
