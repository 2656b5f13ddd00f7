"""How many actors `--ray` starts, and with what. Ray's `ActorPool` shares the work among them."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import ray
from ray.exceptions import RayError
from ray.util import ActorPool

from ..ray.actor import Settings
from .terminal import report

_BATCHES_PER_ACTOR = 3
_RETRIES = 5  # of a batch, so that one which kills every worker ends the run
_PATIENCE = 60  # the seconds of silence after which to ask why


def _room(resources: dict[str, float], threads: int, gpus: int) -> int:
    by_cpus = int(resources.get("CPU", 0) // threads)
    return min(by_cpus, int(resources.get("GPU", 0))) if gpus else by_cpus


def _nodes() -> list[dict[str, float]]:
    return [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]


def _capacity(threads: int, gpus: int) -> int:
    """An actor lies on one node, so two nodes of three CPUs hold only two actors of two."""
    return sum(_room(node, threads, gpus) for node in _nodes())


class Workers:
    """As many actors of the class `worker` as there is room for, each started when there is work for it."""

    def __init__(self, worker: type, settings: Settings) -> None:
        threads = settings.threads
        if settings.device == "cuda" and not any(node.get("GPU") for node in _nodes()):
            raise ValueError("the Ray cluster has no GPU: use --device cpu")
        self._gpus = int(settings.device == "cuda" or (settings.device == "auto" and _capacity(threads, 1) > 0))
        if not (capacity := _capacity(threads, self._gpus)):
            raise ValueError(f"no node of the Ray cluster has {threads} CPUs for one model: lower --threads")
        self._size = max(1, min(capacity, _room(ray.available_resources(), threads, self._gpus)))
        # With a GPU, `auto` stays as it is: only the worker knows whether it has a torch to run one with.
        self._settings = settings if self._gpus else settings._replace(device="cpu")
        remote = ray.remote(num_cpus=threads, num_gpus=self._gpus, max_restarts=-1, max_task_retries=_RETRIES)
        self._class: Any = remote(worker)
        self._pool: Any = ActorPool([])
        self._actors: list[Any] = []
        self._starting: dict[Any, Any] = {}  # actors, by the promise that they are ready

    def map[Key](self, work: Iterable[tuple[Key, object]]) -> Iterator[tuple[Key, Any]]:
        """Each batch's key and result, in order. Ray restarts an actor that dies, and runs its batch again."""
        keys: deque[Key] = deque()
        try:
            for key, batch in work:
                if len(self._actors) < self._size:
                    self._actors.append(actor := self._class.remote(self._settings))
                    self._starting[actor.__ray_ready__.remote()] = actor
                self._pool.submit(lambda actor, batch: actor.analyze.remote(batch), batch)
                keys.append(key)
                if len(keys) >= _BATCHES_PER_ACTOR * self._size:
                    yield keys.popleft(), self._next_result()
            while keys:
                yield keys.popleft(), self._next_result()
        except RayError as error:
            raise RuntimeError(f"the Ray cluster failed; a rerun skips the finished files: {error}") from error

    def _next_result(self) -> Any:
        self._admit(len(self._starting), timeout=0)
        if not self._pool.has_next() and not self._admit(1, _PATIENCE):
            report("waiting for the Ray cluster to have room for a model")
            self._admit(1, timeout=None)
        while True:
            try:
                return self._pool.get_next(_PATIENCE)
            except TimeoutError:
                # An actor of a lost node would wait for ever for the CPUs that the others hold.
                if _capacity(self._settings.threads, self._gpus) < len(self._actors) - len(self._starting):
                    raise RuntimeError("the Ray cluster has lost a node; a rerun skips the finished files") from None

    def _admit(self, count: int, timeout: float | None) -> bool:
        """Only a running actor gets work, since other jobs may hold the CPUs that one is waiting for."""
        ready = ray.wait(list(self._starting), num_returns=count, timeout=timeout)[0] if count else []
        for promise in ready:
            ray.get(promise)  # raises if its model did not open
            self._pool.push(self._starting.pop(promise))
        return bool(ready)

    def close(self) -> None:
        for actor in self._actors:
            ray.kill(actor)
