"""Analysis as a step of Ray Data."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from .._native import DEFAULT_MODEL
from ..catalog import StrPath
from .actor import Analyzer, Settings, check_columns

if TYPE_CHECKING:
    from ray.data import Dataset


def analyze(
    dataset: "Dataset",
    column: str = "text",
    *,
    output: str = "analysis",
    tasks: Iterable[str] | None = None,
    split: bool = True,
    now_column: str | None = None,
    model: StrPath = DEFAULT_MODEL,
    scheme: str = "ltp",
    dictionary: StrPath | None = None,
    actors: int | None = None,
    threads: int = 1,
    gpus: float = 0,
    batch_size: int = 512,
) -> "Dataset":
    """Adds the columns `output`, with each text's document, and `output_error`, which says why a row has none.

    Each actor loads the model once, and holds `threads` CPUs and `gpus` GPUs. Unless `actors` is given, their number
    grows with the work. A model folder must be at the same path on every node; the dictionary is read here.
    In the scheme `detailed`, `now_column` has the time at which each text was written.
    """
    from ray.data import ActorPoolStrategy

    if threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    if schema := dataset.schema(fetch_if_missing=False):
        check_columns(schema.names, column, output, now_column)
    settings = Settings.checked(model, scheme, tasks, split, [dictionary] if dictionary else [])
    analyzer: Any = Analyzer
    return dataset.map_batches(
        analyzer,
        fn_constructor_args=[settings._replace(device="cuda" if gpus else "cpu", threads=threads)],
        fn_args=[column, output, now_column],
        batch_format="pyarrow",
        batch_size=batch_size,
        compute=ActorPoolStrategy(size=actors),
        num_cpus=threads,
        num_gpus=gpus,
    )
