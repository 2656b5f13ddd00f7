"""Reading, analysis and writing side by side, in bounded memory."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import BinaryIO

from .._native import Document, Writer
from ..batching import batch_capacity
from ..ltp import LTP
from .records import Record, times_of

_PATIENCE = 0.02  # the seconds that a record waits for others


class _Batches:
    """Reads on another thread, so that a slow input's records are answered without waiting for a full batch."""

    def __init__(self, records: Iterable[Record], capacity: int) -> None:
        self._batch: list[Record] = []
        self._weight, self._capacity = 0, capacity
        self._ended = False
        self._failure: Exception | None = None
        self._changed = threading.Condition()
        # A daemon, since nothing can interrupt its wait for input.
        threading.Thread(target=self._read, args=(records,), daemon=True).start()

    def _is_ready(self) -> bool:
        return self._ended or self._weight >= self._capacity

    def _read(self, records: Iterable[Record]) -> None:
        try:
            for record in records:
                with self._changed:
                    self._batch.append(record)
                    self._weight += record.weight()
                    if len(self._batch) == 1 or self._is_ready():
                        self._changed.notify()
                        self._changed.wait_for(lambda: self._ended or self._weight < self._capacity)
                    if self._ended:
                        return
        except Exception as error:
            self._failure = error
        finally:
            self.close()

    def __iter__(self) -> Iterator[list[Record]]:
        """The records before a failure come first."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._batch or self._ended)
                self._changed.wait_for(self._is_ready, _PATIENCE)
                batch, self._batch, self._weight = self._batch, [], 0
                self._changed.notify()
            if not batch:
                break
            yield batch
        if self._failure:
            raise self._failure

    def close(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify()


def stream(
    ltp: LTP,
    tasks: list[str] | None,
    split: bool,
    records: Iterable[Record],
    writer: Writer,
    output: BinaryIO,
    on_written: Callable[[int], None],
) -> None:
    """Analysis stays on this thread, where Ctrl-C interrupts it, while another formats the batch before."""

    def write(documents: list[Document], batch: list[Record]) -> None:
        writer.write_to(output, documents, [(record.row, record.fields) for record in batch])
        output.flush()
        on_written(len(batch))

    written: Future[None] | None = None
    with closing(_Batches(records, batch_capacity(ltp.threads))) as batches, ThreadPoolExecutor(1) as executor:
        for batch in batches:
            documents = ltp.analyze([record.text for record in batch], tasks, split=split, now=times_of(batch))
            if written:
                written.result()
            written = executor.submit(write, documents, batch)
            del documents  # or they would live through the next batch
        if written:
            written.result()
    output.write(writer.finish())
    output.flush()
