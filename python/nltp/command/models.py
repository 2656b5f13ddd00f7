"""The commands that make and score models. They import torch only when they run."""

import argparse
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from .._native import TASKS, ModelError, model_files
from ..catalog import build_base, locate
from ..extras import require_extra
from ..files import replacing_folder

if TYPE_CHECKING:
    from ..train import Run

_FORMATS = "conllu, bio, words, tagged, role-columns or frames"
_MODEL_FILES = {"manifest.json", "network.pt", "adapter.safetensors"}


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
    if not folder.is_dir() or {file.name for file in folder.iterdir()} - _MODEL_FILES:
        raise FileExistsError(f"{folder} exists and holds something other than a model: choose another folder")
    if any(folder.iterdir()) and not overwrite:
        raise FileExistsError(f"{folder} already holds a model: choose another folder, or pass --overwrite")


def _start(arguments: argparse.Namespace) -> "tuple[Run, Path, Path]":
    """The run, resumed if it has a checkpoint, and its work and output folders."""
    require_extra("train", "Training")
    from ..train import Recipe, Run

    recipe = Recipe.read(arguments.recipe)
    if arguments.teacher:
        recipe = recipe.for_teacher(arguments.teacher)
    work, output = arguments.work or Path(f"{recipe.name}.work"), (arguments.output or Path(recipe.name)).resolve()
    _check_free(output, arguments.overwrite)
    if work.resolve().is_relative_to(output):
        raise ValueError(f"the work folder {work} is inside the output folder: choose another")
    return Run(recipe, arguments.data or arguments.recipe.parent, work), work, output


def _train(arguments: argparse.Namespace) -> None:
    run, work, output = _start(arguments)
    if run.step:
        print(f"Resuming at step {run.step} from {work}")
    run.train(output)
    run.clear_checkpoint()
    print(f"Wrote {output}")


def _export(arguments: argparse.Namespace) -> None:
    run, work, output = _start(arguments)
    if not run.step:
        raise FileNotFoundError(f"{work} holds no checkpoint: train first, or name the run's folder with --work")
    run.export(output, int8=not arguments.float)
    print(f"Wrote step {run.step} to {output}")


def _evaluate(arguments: argparse.Namespace) -> None:
    require_extra("train", "Evaluating")
    from ..train import Recipe, evaluate_file, evaluate_recipe

    if arguments.corpus.suffix.lower() == ".json" and not arguments.format:
        scores = evaluate_recipe(
            arguments.model, Recipe.read(arguments.corpus), arguments.data or arguments.corpus.parent
        )
    else:
        scores = evaluate_file(arguments.model, arguments.corpus, arguments.format, arguments.scheme)
    for name, f1 in scores.items():
        print(f"{f1:6.2f}  {name}")


def _fetch(arguments: argparse.Namespace) -> None:
    if arguments.to:
        _check_free(arguments.to, arguments.overwrite)
    folder = locate(arguments.model)
    try:
        model_files(folder)
    except (FileNotFoundError, ModelError):
        build_base(folder)
    if arguments.to:
        with replacing_folder(arguments.to.resolve()) as draft:
            shutil.copytree(folder, draft, dirs_exist_ok=True)
    print(arguments.to or folder)
