"""A training run: resumable, and scored on its dev data as it goes."""

import gc
import shutil
from collections import defaultdict
from itertools import islice
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from ..files import replacing_file, replacing_folder
from .batches import Batch
from .calibration import calibrate
from .evaluation import dev_corpora, evaluate
from .lessons import Course, Step
from .losses import loss, score
from .models import extended, new_model
from .network.layers import Dense
from .optimizers import Optimizers
from .readers import DataError
from .recipe import Recipe, task_of
from .storage import export, read_blueprint, restore

CHECKPOINT_FILE = "checkpoint.pt"
_CALIBRATION_ROWS = 4000  # from each corpus


class Run:
    """Keeps its checkpoint, its teachers' output and its best model in `work`."""

    def __init__(self, recipe: Recipe, data: Path, work: Path) -> None:
        self._recipe, self._schedule, self._work = recipe, recipe.schedule, work
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        torch.manual_seed(recipe.schedule.seed)
        start = read_blueprint(recipe.start_from) if recipe.start_from else None
        window = start.window if start else recipe.window
        self._course = Course(recipe, data, window, self._device)
        self._dev = dev_corpora(recipe, data, window)
        if recipe.start_from and start:
            self.model = restore(recipe.start_from, extended(start, recipe, self._course.labels()))
        else:
            self.model = new_model(recipe, self._course.labels(), self._course.passages())
        self.step, self._best = 0, -1.0
        self._losses: dict[str, list[float]] = defaultdict(list)

        network = self.model.network.to(self._device)
        self._tuned = {name for name, parameter in network.named_parameters() if parameter.requires_grad}
        if self._schedule.frozen_encoder:
            self._tuned = {name for name in self._tuned if not name.startswith("encoder.")}
        self._optimizers = Optimizers({n: p for n, p in network.named_parameters() if n in self._tuned}, self._schedule)
        if (work / CHECKPOINT_FILE).exists():
            self._resume()

    def _identity(self) -> str:
        """What a checkpoint must share with the recipe. The schedule may change, so that a run can be lengthened."""
        return self.model.blueprint.model_dump_json() + self._recipe.model_dump_json(
            include={"train", "teachers", "start_from"}
        )

    def _resume(self) -> None:
        state = torch.load(self._work / CHECKPOINT_FILE, self._device)
        if state["identity"] != self._identity():
            raise DataError(f"{self._work} holds a run with other data or another model: delete it to start afresh")
        self.model.network.load_state_dict(state["weights"], strict=False)
        self._optimizers.restore(state["optimizers"])
        self.step, self._best = state["step"], state["best"]
        torch.set_rng_state(state["random"].cpu())

    def _save(self) -> None:
        state = {
            "identity": self._identity(),
            "weights": {name: p.detach() for name, p in self.model.network.named_parameters() if name in self._tuned},
            "optimizers": self._optimizers.state(),
            "step": self.step,
            "best": self._best,
            "random": torch.get_rng_state(),
        }
        with replacing_file(self._work / CHECKPOINT_FILE) as draft:
            torch.save(state, draft)
        tqdm.write(
            f"step {self.step}, loss: " + ", ".join(f"{h} {fmean(v):.3f}" for h, v in sorted(self._losses.items()))
        )
        self._losses.clear()

    def train(self, output: Path) -> None:
        """Trains to the end, and puts the model with the best dev score, or else the last, in `output`."""
        schedule = self._schedule
        self._course.prepare(self.model.blueprint, self._work / "teachers")
        self._use_bfloat16()
        self.model.network.encoder.train(not schedule.frozen_encoder)
        gc.freeze()  # or every collection would scan all the examples
        steps = islice(self._course.steps(), self.step, schedule.steps)
        for step in tqdm(steps, self._recipe.name, schedule.steps, initial=self.step, unit="step", disable=None):
            if step.lessons:
                self._loss(step).backward()  # type: ignore[no-untyped-call]
                self._optimizers.step(self.step)
            self.step += 1
            if self.step == schedule.steps or self._dev and self.step % schedule.evaluate_every == 0:
                self._keep_if_best()
            if self.step == schedule.steps or self.step % schedule.save_every == 0:
                self._save()
        gc.unfreeze()
        if not (self._work / "best").exists():
            self._keep_if_best()
        with replacing_folder(output) as draft:
            shutil.copytree(self._work / "best", draft, dirs_exist_ok=True)

    def clear_checkpoint(self) -> None:
        """Lets the next run in this folder start afresh. The teachers' output stays."""
        (self._work / CHECKPOINT_FILE).unlink(missing_ok=True)
        for name in ("best", "latest"):
            shutil.rmtree(self._work / name, ignore_errors=True)

    def _use_bfloat16(self) -> None:
        if self._device.type == "cuda":
            is_native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            is_native = torch.cpu._is_avx512_bf16_supported()
        for layer in self.model.network.modules():
            if isinstance(layer, Dense) and is_native:
                layer.bfloat16_products = True
                if not layer.weight.requires_grad:
                    layer.weight.data = layer.weight.data.bfloat16()

    def _loss(self, step: Step) -> Tensor:
        network, schedule, batch = self.model.network, self._schedule, Batch(step.examples)
        with torch.set_grad_enabled(not schedule.frozen_encoder):
            hidden = functional.dropout(network(batch.tokens, batch.shapes, batch.groups), schedule.dropout)
        teacher_hidden = {
            teacher: teacher.hidden(batch) for teacher in {lesson.teacher for lesson in step.lessons} if teacher
        }
        first_share, last_share = schedule.gold_share
        gold_share = first_share + (last_share - first_share) * self.step / schedule.steps
        total = hidden.new_zeros(())
        for (head, teacher, has_gold), examples in step.lessons.items():
            task = task_of(head)
            if teacher and not has_gold:
                teacher.pose(head, teacher_hidden[teacher], batch, examples)
            questions = batch.questions(head, examples)
            labels = self.model.blueprint.labels[head]
            taught = teacher.scores(head, teacher_hidden[teacher], questions, labels) if teacher else None
            ours = score(task, network.heads[head], hidden, questions)
            value = loss(task, questions, ours, taught, gold_share * has_gold)
            self._losses[head if has_gold else f"{head} (taught)"].append(value.item())
            share = sum(len(example.tokens) for example in examples) / len(batch.tokens)
            total = total + value * share * schedule.task_weights.get(task, 1)
        return total

    def export(self, folder: Path, int8: bool = True) -> None:
        """Calibrates the model as it is now, and writes it."""
        if not self._course.examples:
            self._course.prepare(self.model.blueprint, None)
        network, batches = self.model.network, []
        for examples in self._course.examples:
            sample = examples[:: 1 + sum(len(example.tokens) for example in examples) // _CALIBRATION_ROWS]
            batches += [Batch(sample[start : start + 16]) for start in range(0, len(sample), 16)]
        ranges = {layer: layer.input_summary for layer in network.modules() if isinstance(layer, Dense)}
        calibrate(network, batches, skipping_encoder=self._schedule.frozen_encoder and bool(self._recipe.start_from))
        export(self.model, folder, int8)
        for layer, earlier in ranges.items():  # this step's ranges say nothing of a later step's
            layer.input_summary = earlier

    def _keep_if_best(self) -> None:
        latest = self._work / "latest"
        self.export(latest)
        scores = evaluate(str(latest), self._dev)
        mean = fmean(scores.values()) if scores else 0.0
        if scores:
            tqdm.write(f"step {self.step}, dev {mean:.2f}: " + ", ".join(f"{k} {f1:.2f}" for k, f1 in scores.items()))
        if mean >= self._best:
            self._best = mean
            with replacing_folder(self._work / "best") as draft:
                shutil.copytree(latest, draft, dirs_exist_ok=True)
