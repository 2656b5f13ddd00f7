"""Lets concurrent requests share batches. A request never waits for company: batches form while the model is busy."""

import asyncio
import itertools
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from .._native import json_bytes
from ..batching import batches, text_weight
from ..ltp import LTP

_LONG_REQUEST = 4_000  # characters
_BATCH_CHARACTERS = 4_000  # per worker

_Dated = tuple[str, str]  # a text, and when it was written
_Options = tuple[frozenset[str] | None, bool]  # the tasks, and whether to split


def _size(texts: list[_Dated]) -> int:
    return sum(len(text) for text, _ in texts) + len(texts)


@dataclass(eq=False, slots=True)
class _Job:
    texts: list[_Dated]
    options: _Options
    size: int
    answer: asyncio.Future[list[bytes]]


class _Lane:
    """A queue whose jobs are analysed `width` batches at a time. Only `_analyze` runs outside the event loop."""

    def __init__(self, ltp: LTP, width: int) -> None:
        self._ltp, self._idle = ltp, width
        self._executor = ThreadPoolExecutor(width)
        self._waiting: deque[_Job] = deque()

    async def analyze(self, texts: list[_Dated], options: _Options) -> list[bytes]:
        """If this is cancelled before its turn, the texts are not analysed."""
        loop = asyncio.get_running_loop()
        self._waiting.append(job := _Job(texts, options, _size(texts), loop.create_future()))
        if self._idle:
            loop.call_soon(self._start)  # after the requests that arrived with this one
        try:
            return await job.answer
        except asyncio.CancelledError:
            with suppress(ValueError):
                self._waiting.remove(job)
            raise

    def _start(self) -> None:
        while self._idle and self._waiting:
            self._idle -= 1
            batch = self._take_batch()
            running = asyncio.get_running_loop().run_in_executor(self._executor, self._analyze, batch)
            running.add_done_callback(partial(self._finish, batch))

    def _take_batch(self) -> list[_Job]:
        """The oldest job, and later ones with its options."""
        batch, passed = [self._waiting.popleft()], []
        room = _BATCH_CHARACTERS * self._ltp.threads - batch[0].size
        while self._waiting and self._waiting[0].size <= room:
            job = self._waiting.popleft()
            if job.options == batch[0].options:
                batch.append(job)
                room -= job.size
            else:
                passed.append(job)
        self._waiting.extendleft(reversed(passed))
        return batch

    def _analyze(self, batch: list[_Job]) -> list[bytes]:
        tasks, split = batch[0].options
        texts, nows = ([item[side] for job in batch for item in job.texts] for side in (0, 1))
        return json_bytes(self._ltp.analyze(texts, tasks, split=split, now=nows if any(nows) else None))

    def _finish(self, batch: list[_Job], running: asyncio.Future[list[bytes]]) -> None:
        self._idle += 1
        self._start()
        failure = running.exception()
        documents = iter([] if failure else running.result())
        for job in batch:
            own = list(itertools.islice(documents, len(job.texts)))
            if job.answer.cancelled():
                continue
            if failure:
                job.answer.set_exception(failure)
            else:
                job.answer.set_result(own)


class Batcher:
    def __init__(self, ltp: LTP) -> None:
        # Two batches at a time keep the workers busy while the event loop answers a third. The core lets callers take
        # turns, so in a lane of its own a long request does not hold up the short ones.
        self._short, self._long = _Lane(ltp, 2), _Lane(ltp, 1)
        self._ltp = ltp

    async def analyze(self, texts: list[_Dated], tasks: list[str] | None, split: bool) -> list[bytes]:
        """Each text's document as JSON."""
        options = (None if tasks is None else frozenset(tasks), split)
        if _size(texts) <= _LONG_REQUEST:
            return await self._short.analyze(texts, options)
        documents = []
        # In parts, so that the work stops soon after a client has gone.
        for part in filter(None, batches(texts, lambda item: text_weight(item[0]), self._ltp.threads)):
            documents += await self._long.analyze(part, options)
        return documents
