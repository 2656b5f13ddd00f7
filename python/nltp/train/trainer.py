"""A training run: resumable, and scored on its dev data as it goes."""

import gc
import shutil
import time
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
from .lessons import Course, Lesson
from .losses import loss, score
from .models import extended, new_model
from .network.layers import Dense
from .optimizers import Optimizers
from .readers import DataError
from .recipe import Recipe
from .storage import export, read_blueprint, restore
from .timetable import Exercise, Timetable

CHECKPOINT_FILE = "checkpoint.pt"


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
        self.step, self._seconds, self._best = 0, 0.0, -1.0
        self._losses: dict[str, list[Tensor]] = defaultdict(list)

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
        self.step, self._seconds, self._best = state["step"], state.get("seconds", 0.0), state["best"]
        torch.set_rng_state(state["random"].cpu())

    def _save(self) -> None:
        state = {
            "identity": self._identity(),
            "weights": {name: p.detach() for name, p in self.model.network.named_parameters() if name in self._tuned},
            "optimizers": self._optimizers.state(),
            "step": self.step,
            "seconds": self._seconds,
            "best": self._best,
            "random": torch.get_rng_state(),
        }
        with replacing_file(self._work / CHECKPOINT_FILE) as draft:
            torch.save(state, draft)
        means = (f"{head} {torch.stack(values).mean():.3f}" for head, values in sorted(self._losses.items()))
        tqdm.write(f"step {self.step}, {self._seconds:.0f} s, loss: {', '.join(means)}")
        self._losses.clear()

    def train(self, output: Path) -> None:
        """Trains to the end, and puts the model with the best dev score, or else the last, in `output`."""
        self._course.featurize(self.model.blueprint)
        self._course.consult_teachers(self._work / "teachers")
        self._set_training_mode()
        gc.freeze()  # or every collection would scan all the texts
        self._take_steps(Timetable(self._course))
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

    def _progress(self) -> float:
        """The share of the schedule that is behind, by steps or by the clock."""
        minutes = self._schedule.minutes
        return max(self.step / self._schedule.steps, self._seconds / 60 / minutes if minutes else 0)

    def _take_steps(self, timetable: Timetable) -> None:
        schedule, (first_share, last_share) = self._schedule, self._schedule.gold_share
        steps = (
            timetable.step(sentences, first_share + (last_share - first_share) * self._progress())
            for sentences in islice(timetable.draws(), self.step, None)
        )
        batch, exercises = next(steps)
        with tqdm(None, self._recipe.name, schedule.steps, initial=self.step, unit="step", disable=None) as bar:
            while self._progress() < 1:
                started, has_lessons = time.monotonic(), bool(exercises)
                if has_lessons:
                    self._loss(timetable, batch, exercises).backward()  # type: ignore[no-untyped-call]
                batch, exercises = next(steps)  # while a GPU is still at work on the gradients
                if has_lessons:
                    self._optimizers.step(self._progress())
                self.step, self._seconds = self.step + 1, self._seconds + time.monotonic() - started
                bar.update()
                if self._progress() >= 1 or self._dev and self.step % schedule.evaluate_every == 0:
                    self._keep_if_best()
                if self._progress() >= 1 or self.step % schedule.save_every == 0:
                    self._save()

    def _set_training_mode(self) -> None:
        network, is_on_gpu = self.model.network, self._device.type == "cuda"
        if is_on_gpu:
            has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
        network.pack_blocks(is_on_gpu)
        network.encoder.train(not self._schedule.frozen_encoder)
        for name, layer in network.named_modules():
            if isinstance(layer, Dense):
                layer.bfloat16_products = has_bfloat16
                if has_bfloat16 and not layer.weight.requires_grad:
                    layer.weight.data = layer.weight.data.bfloat16()
                if name.startswith("encoder.") and name.endswith((".combine", ".down")):
                    layer.dropout = float(self._schedule.layer_dropout)

    def _loss(self, timetable: Timetable, batch: Batch, exercises: dict[Lesson, Exercise]) -> Tensor:
        network, schedule = self.model.network, self._schedule
        # Everything is sent before any work is queued, since a copy would wait for that work.
        asked = {lesson: exercise.questions.to(self._device) for lesson, exercise in exercises.items()}
        tokens, shapes = batch.tokens.to(self._device), batch.shapes.to(self._device)
        vectors = {t: timetable.teachers_vectors(t, batch) for t in {teacher for _, teacher in exercises} if t}
        if schedule.masking:
            is_masked = (torch.rand_like(tokens, dtype=torch.float) < schedule.masking) & (shapes > 0)
            tokens = tokens.masked_fill(is_masked, self.model.blueprint.vocabulary.tokens.index("[UNK]"))
        with torch.set_grad_enabled(not schedule.frozen_encoder):
            hidden = functional.dropout(network(tokens, shapes, batch.groups), schedule.dropout)
        weighted = []
        for lesson, questions in asked.items():
            head, teacher = lesson
            labels = self.model.blueprint.labels[head]
            taught = teacher.scores(head, vectors[teacher], questions, labels) if teacher else None
            value = loss(questions, score(network.heads[head], hidden, questions), taught)
            self._losses[head].append(value.detach())
            weighted.append(value * (exercises[lesson].share * schedule.task_weights.get(questions.task, 1)))
        return torch.stack(weighted).sum()

    def export(self, folder: Path, int8: bool = True) -> None:
        """Calibrates the model as it is now, and writes it."""
        self._course.featurize(self.model.blueprint)
        network, keeps_encoder = self.model.network, self._schedule.frozen_encoder and bool(self._recipe.start_from)
        ranges = {layer: layer.input_summary for layer in network.modules() if isinstance(layer, Dense)}
        calibrate(network, self._course.corpora, skipping_encoder=keeps_encoder)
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
