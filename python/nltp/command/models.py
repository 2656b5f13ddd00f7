"""The commands that make and score models. They import torch only when they run."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from .._native import TASKS, ModelError, model_files
from ..catalog import build_base, locate
from ..extras import require_extra
from ..files import MODEL_FILES, copy_model, refuse_model

if TYPE_CHECKING:
    from ..train import Run, Score

_FORMATS = "conllu, bio, words, tagged, role-columns, frames or standoff"


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    train = commands.add_parser("train", help="train or fine-tune a model from a recipe; run it again to resume")
    export = commands.add_parser("export", help="write an unfinished run's checkpoint as a model")
    for parser in (train, export):
        parser.add_argument("recipe", type=Path, metavar="RECIPE.json")
        parser.add_argument(
            "-o", "--output", type=Path, metavar="DIR", help="the model's folder (default: the recipe's name)"
        )
        parser.add_argument(
            "--data", type=Path, metavar="DIR", help="where the corpora are (default: beside the recipe)"
        )
        parser.add_argument("--work", type=Path, metavar="DIR", help="for checkpoints (default: NAME.work)")
        parser.add_argument("--teacher", choices=TASKS, help="only this task, as the model NAME-TASK")
        parser.add_argument("--overwrite", action="store_true", help="replace a model that is in the output folder")
    export.add_argument("--float", action="store_true", help="do not quantise, to measure what int8 costs")
    train.set_defaults(run=_train)
    export.set_defaults(run=_export)

    evaluate = commands.add_parser("evaluate", help="score a model on annotated data")
    evaluate.add_argument("model", metavar="MODEL", help="small, base or a folder")
    evaluate.add_argument("corpus", type=Path, metavar="DATA", help="a corpus file, or a recipe for its dev corpora")
    evaluate.add_argument("--format", help=f"{_FORMATS} (default: by the file's suffix)")
    evaluate.add_argument("--scheme", default="ltp", help="the scheme that the file follows (default: ltp)")
    evaluate.add_argument("--data", type=Path, metavar="DIR", help="where a recipe's corpora are (default: beside it)")
    evaluate.set_defaults(run=_evaluate)

    fetch = commands.add_parser("fetch", help="build the base model, for offline machines and other languages")
    fetch.add_argument("model", choices=["base"])
    fetch.add_argument("--to", type=Path, metavar="DIR", help="copy it here (default: leave it in the cache)")
    fetch.add_argument("--overwrite", action="store_true", help="replace a model that is in that folder")
    fetch.set_defaults(run=_fetch)


def _check_free(folder: Path, overwrite: bool) -> None:
    if not folder.exists():
        return
    if not folder.is_dir() or {file.name for file in folder.iterdir()} - set(MODEL_FILES):
        raise FileExistsError(f"{folder} exists and holds something other than a model: choose another folder")
    if not overwrite:
        refuse_model(folder)


def _start(arguments: argparse.Namespace) -> "tuple[Run, Path, Path]":
    """The run, and its work and output folders."""
    require_extra("train", "Training")
    from ..train import Recipe, Run
    from ..train.work import WorkFolder

    recipe = Recipe.read(arguments.recipe)
    if arguments.teacher:
        recipe = recipe.for_teacher(arguments.teacher)
    work, output = arguments.work or Path(f"{recipe.name}.work"), (arguments.output or Path(recipe.name)).resolve()
    _check_free(output, arguments.overwrite)
    if output.is_relative_to(WorkFolder(work.resolve()).own):
        raise ValueError(f"the output folder {output} is among the run's own files: choose another")
    if work.resolve().is_relative_to(output):
        raise ValueError(f"the work folder {work} is inside the output folder: choose another")
    return Run(recipe, arguments.data or arguments.recipe.parent, work), work, output


def _train(arguments: argparse.Namespace) -> None:
    run, _, output = _start(arguments)
    run.train(output, arguments.overwrite)
    print(f"Wrote {output}")


def _export(arguments: argparse.Namespace) -> None:
    run, work, output = _start(arguments)
    if not run.resume():
        raise FileNotFoundError(f"{work} holds no checkpoint: train first, or name the run's folder with --work")
    run.export(output, int8=not arguments.float)
    print(f"Wrote step {run.step} to {output}")


def _evaluate(arguments: argparse.Namespace) -> None:
    require_extra("train", "Evaluating")
    from statistics import fmean

    from ..train import Recipe, score_file, score_recipe
    from ..train.records import is_array

    file = arguments.corpus
    if is_recipe := file.suffix.lower() == ".json" and not arguments.format and not is_array(file):
        scores = score_recipe(arguments.model, Recipe.read(file), arguments.data or file.parent)
    else:
        scores = score_file(arguments.model, file, arguments.format, arguments.scheme)
    for name, score in scores.items():
        print(f"{score.f1():6.2f}  {name}")
        for label in filter(None, score.labels()):
            print(_label_line(score, label))
    if is_recipe:
        print(f"{fmean(score.f1() for score in scores.values()):6.2f}  mean")


def _label_line(score: "Score", label: str) -> str:
    if not score.is_scored(label):
        return f"{'-':>10}  {label}: {score.found[label]} found, not scored since the file marks none"
    counts = f"{score.right[label]} right of {score.found[label]} found, and of {score.gold[label]} in the file"
    return f"{score.f1(label):10.2f}  {label}: {counts}"


def _fetch(arguments: argparse.Namespace) -> None:
    if arguments.to:
        _check_free(arguments.to, arguments.overwrite)
    folder = locate(arguments.model)
    try:
        model_files(folder)
    except (FileNotFoundError, ModelError):
        build_base(folder)
    if arguments.to:
        copy_model(folder, arguments.to.resolve())
    print(arguments.to or folder)
