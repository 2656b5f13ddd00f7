"""A training run: resumable, and scored on its dev data as it goes."""

import gc
import hashlib
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from ..catalog import model_digest
from ..files import copy_model, refuse_model, replacing_file
from .batches import Batch
from .calibration import calibrate
from .dataset import Dataset, Objective
from .evaluation import dev_corpora, evaluate
from .loader import Loader, Supervision
from .losses import loss, score
from .models import Model, copy_head, extended, new_model, with_labels
from .network import Blueprint
from .network.layers import Dense
from .optimizers import Optimizers, tuned_parameters
from .readers import DataError
from .recipe import Recipe
from .storage import export, read_blueprint, restore
from .work import WorkFolder


class Run:
    """Keeps its checkpoint, its teachers' output and its best model in `work`."""

    def __init__(self, recipe: Recipe, data: Path, work: Path) -> None:
        self._recipe, self._schedule, self._work = recipe, recipe.schedule, WorkFolder(work)
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        torch.manual_seed(recipe.schedule.seed)
        start = read_blueprint(recipe.start_from) if recipe.start_from else None
        window = start.window if start else recipe.window
        self._dataset = Dataset(recipe, data, window, self._device)
        self._dev = dev_corpora(recipe, data, window)
        if recipe.start_from and start:
            self.model = self._continued(recipe.start_from, start)
        else:
            self.model = new_model(recipe, self._dataset.labels(), self._dataset.passages())
        self._dataset.featurize(self.model.blueprint)
        self.step, self._seconds, self._best = 0, 0.0, -1.0
        self._losses: dict[str, list[Tensor]] = defaultdict(list)
        self._tuned = tuned_parameters(self.model.network.to(self._device), self._schedule)
        self._optimizers = Optimizers(self._tuned, self._schedule)
        self._identity = self._identify()
        old_parts = ("encoder.", *(f"heads.{head}." for head in start.labels)) if start else ()
        self._starting_weights = {
            name: parameter.detach().clone()
            for name, parameter in self._tuned.items()
            if self._schedule.interpolation < 1 and name.startswith(old_parts)
        }

    def _continued(self, name: str, start: Blueprint) -> Model:
        recipe, labels = self._recipe, self._dataset.labels()
        model = restore(name, extended(start, recipe, labels))
        for head in recipe.copied_heads.keys() - start.labels.keys():
            copy_head(model.network, recipe.copied_heads[head], head)
        for head in recipe.replace_labels:
            model = with_labels(model, head, labels[head])
        for head, kept in self._dataset.keep_unused_labels(name, start).items():
            print(f"{head} keeps {' '.join(kept)}, which the data never uses; `replace_labels` would drop them")
        return model

    def _identify(self) -> str:
        """What a checkpoint must share with this run. The schedule may change, so that a run can be lengthened."""
        recipe = self._recipe
        parts = [
            self.model.blueprint.model_dump_json(),
            recipe.model_dump_json(include={"train", "teachers"}),
            recipe.start_from and model_digest(recipe.start_from),
            self._dataset.digest(),
            self._dev,
            list(self._tuned),
        ]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def resume(self) -> bool:
        """Takes up the work folder's checkpoint, if it has one."""
        if not self._work.checkpoint.exists():
            return False
        state = torch.load(self._work.checkpoint, self._device)
        if state["identity"] != self._identity:
            raise DataError(
                f"{self._work.path} holds a run with other data or another model: to start afresh, choose another "
                f"--work or delete {self._work.checkpoint}"
            )
        self.model.network.load_state_dict(state["weights"], strict=False)
        self._optimizers.restore(state["optimizers"])
        self.step, self._seconds, self._best = state["step"], state["seconds"], state["best"]
        torch.set_rng_state(state["random"].cpu())
        return True

    def _save(self) -> None:
        state = {
            "identity": self._identity,
            "weights": {name: parameter.detach() for name, parameter in self._tuned.items()},
            "optimizers": self._optimizers.state(),
            "step": self.step,
            "seconds": self._seconds,
            "best": self._best,
            "random": torch.get_rng_state(),
        }
        with replacing_file(self._work.checkpoint) as draft:
            torch.save(state, draft)
        means = (f"{head} {torch.stack(values).mean():.3f}" for head, values in sorted(self._losses.items()))
        tqdm.write(f"step {self.step}, {self._seconds:.0f} s, loss: {', '.join(means)}")
        self._losses.clear()

    def train(self, output: Path, overwrite: bool = False) -> None:
        """Trains to the end, and puts the model with the best dev score, or else the last, in `output`."""
        with self._work.locked():
            if self.resume():
                print(f"Resuming at step {self.step} from {self._work.path}")
            self._dataset.consult_teachers(self._work.teachers)
            self._set_training_mode()
            gc.freeze()  # or every collection would scan all the texts
            try:
                self._take_steps(Loader(self._dataset))
            finally:
                gc.unfreeze()
            if not self._work.best.exists():
                self._keep_if_best()
            if not overwrite:  # one may have come during the run, which can be resumed
                refuse_model(output)
            copy_model(self._work.best, output)
            self._work.clear()

    def _progress(self) -> float:
        """The share of the schedule that is behind, by steps or by the clock."""
        minutes = self._schedule.minutes
        return max(self.step / self._schedule.steps, self._seconds / 60 / minutes if minutes else 0)

    def _take_steps(self, loader: Loader) -> None:
        schedule, (first_share, last_share) = self._schedule, self._schedule.gold_share
        steps = (
            loader.step(sentences, first_share + (last_share - first_share) * self._progress())
            for sentences in islice(loader.draws(), self.step, None)
        )
        (batch, supervisions), tuned = next(steps), list(self._tuned.values())
        with tqdm(None, self._recipe.name, schedule.steps, initial=self.step, unit="step", disable=None) as bar:
            while self._progress() < 1:
                started, is_supervised = time.monotonic(), bool(supervisions)
                if is_supervised:
                    self._loss(loader, batch, supervisions).backward(inputs=tuned)  # type: ignore[no-untyped-call]
                batch, supervisions = next(steps)  # while a GPU is still at work on the gradients
                if is_supervised:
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

    def _loss(self, loader: Loader, batch: Batch, supervisions: dict[Objective, Supervision]) -> Tensor:
        network, schedule = self.model.network, self._schedule
        # Everything is sent before any work is queued, since a copy would wait for that work.
        asked = {objective: supervision.questions.to(self._device) for objective, supervision in supervisions.items()}
        tokens, shapes = batch.tokens.to(self._device), batch.shapes.to(self._device)
        vectors = {t: loader.teachers_vectors(t, batch) for t in {teacher for _, teacher in supervisions} if t}
        if schedule.masking:
            is_masked = (torch.rand_like(tokens, dtype=torch.float) < schedule.masking) & (shapes > 0)
            tokens = tokens.masked_fill(is_masked, self.model.blueprint.vocabulary.tokens.index("[UNK]"))
        with torch.set_grad_enabled(not schedule.frozen_encoder):
            hidden = functional.dropout(network(tokens, shapes, batch.groups), schedule.dropout)
        weighted, label_sets = [], self._dataset.label_sets
        for objective, questions in asked.items():
            head, teacher = objective
            labels = self.model.blueprint.labels[head]
            taught = teacher.scores(head, vectors[teacher], questions, labels) if teacher else None
            value = loss(questions, score(network.heads[head], hidden, questions), taught, label_sets.get(head))
            self._losses[head].append(value.detach())
            weighted.append(value * (supervisions[objective].share * schedule.task_weights.get(questions.task, 1)))
        return torch.stack(weighted).sum()

    def export(self, folder: Path, int8: bool = True) -> None:
        """Calibrates the model as it is now, and writes it."""
        network, keeps_encoder = self.model.network, self._schedule.frozen_encoder and bool(self._recipe.start_from)
        ranges = {layer: layer.input_summary for layer in network.modules() if isinstance(layer, Dense)}
        with self._interpolated():
            calibrate(network, self._dataset.corpora, skipping_encoder=keeps_encoder)
            export(self.model, folder, int8)
        for layer, earlier in ranges.items():  # this step's ranges say nothing of a later step's
            layer.input_summary = earlier

    @contextmanager
    def _interpolated(self) -> Iterator[None]:
        """Part of the way back to the starting weights restores most old skills, and costs few new ones."""
        trained = {name: self._tuned[name].data for name in self._starting_weights}
        for name, start in self._starting_weights.items():
            self._tuned[name].data = start.lerp(trained[name], self._schedule.interpolation)
        try:
            yield
        finally:
            for name, weights in trained.items():
                self._tuned[name].data = weights

    def _keep_if_best(self) -> None:
        self.export(self._work.latest)
        scores = {name: score.f1() for name, score in evaluate(str(self._work.latest), self._dev).items()}
        mean = fmean(scores.values()) if scores else 0.0
        if scores:
            tqdm.write(f"step {self.step}, dev {mean:.2f}: " + ", ".join(f"{k} {f1:.2f}" for k, f1 in scores.items()))
        if mean >= self._best or not self._work.best.exists():
            self._best = mean
            copy_model(self._work.latest, self._work.best)
