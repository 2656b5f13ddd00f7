"""A recipe: the JSON file that says what to train, on which data, and how. Defaults are the paper's."""

from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from .lines import DataError, file_text
from .readers import format_of
from .records import causes

Task = Literal["seg", "pos", "ner", "dep", "sdp", "srl"]
TASKS: tuple[Task, ...] = get_args(Task)
Share = Annotated[float, Field(ge=0, le=1)]


def task_of(head: str) -> Task:
    """Heads are named for their scheme and task, as in `ltp_ner`."""
    for task in TASKS:
        if head.endswith(f"_{task}") and head.isidentifier():
            return task
    raise ValueError(f"the head {head!r} is not named SCHEME_TASK, with a task among {', '.join(TASKS)}")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class LocalShape(Section):
    """A small encoder, trained from nothing but the characters of a pretrained one."""

    kind: Literal["local"] = "local"
    characters_from: str | None = None  # without it, the training text's own characters
    layers: PositiveInt = 5
    width: PositiveInt = 256
    attention_heads: PositiveInt = 4
    attention_width: PositiveInt = 128
    feed_forward_width: PositiveInt = 768
    pair_buckets: PositiveInt = 2**18
    pair_width: PositiveInt = 32


class ConvolutionalShape(Section):
    """The fastest encoder, which sees a few characters on each side. It suits words and tags."""

    kind: Literal["convolutional"] = "convolutional"
    characters_from: str | None = None
    layers: PositiveInt = 3
    width: int = Field(64, gt=0, multiple_of=64)
    bucket_bits: int = Field(18, ge=1, le=26)  # pairs and triples share 2 ** this many rows


class PretrainedShape(Section):
    """A BERT, RoBERTa or ELECTRA checkpoint, by hub name or folder."""

    kind: Literal["pretrained"] = "pretrained"
    name: str
    lora_rank: PositiveInt | None = None  # without it, every weight is fine-tuned
    lora_layers: PositiveInt | None = None  # counted from the top; without it, all


EncoderShape = Annotated[LocalShape | ConvolutionalShape | PretrainedShape, Field(discriminator="kind")]


class HeadShape(Section):
    entity_width: PositiveInt = 256
    entity_attention_heads: PositiveInt = 4
    arc_width: PositiveInt = 384
    label_width: PositiveInt = 384


class Scheme(Section):
    heads: dict[Task, str]
    link_tag: str | None = None  # no corpus has links or emoji, so their tags are given
    emoji_tag: str | None = None
    edge_threshold: Share | None = None  # the probability that a word's further edges in a graph must pass


class Corpus(Section):
    """Files, and the heads that learn from them, each after its list of conversions."""

    files: list[str] = Field(min_length=1)
    format: str | None = None
    convert: list[str] = []  # conversions that come before those of the heads, and may change the text
    heads: dict[str, list[str]] = {}
    marks: list[str] | None = None  # the entity types that are marked wherever they occur; without it, all
    gold_share: Share | None = None  # in place of the schedule's
    weight: PositiveFloat = 1
    limit: PositiveInt | None = None  # an even sample of at most this many sentences from each file
    teacher: str | list[str] | None = None  # imitated on this text, in place of the recipe's `teachers`
    taught: list[str] = []  # heads that have no gold labels here and learn from the teacher alone

    @field_validator("heads", mode="before")
    @classmethod
    def _allow_list(cls, heads: object) -> object:
        return {head: [] for head in heads} if isinstance(heads, list) else heads

    @model_validator(mode="after")
    def _check(self) -> Self:
        for head in [*self.heads, *self.taught]:
            task_of(head)
        if not self.heads and not self.taught:
            raise ValueError("name the `heads` that learn from it")
        if self.taught and not self.teacher:
            raise ValueError("`taught` heads need a `teacher`")
        for file in self.files:
            format_of(file, self.format)
        return self


class Schedule(Section):
    steps: PositiveInt
    minutes: PositiveFloat | None = None  # the schedule is compressed if the steps would take longer
    rows: PositiveInt = 1024  # encoder positions in a step
    draws: PositiveInt = 1  # corpora sampled for a step
    sampling_power: Share = 0.75
    rate: PositiveFloat = 1e-4
    head_rate: PositiveFloat | None = None
    crf_rate: PositiveFloat = 1e-3
    embedding_rate: PositiveFloat | None = None
    muon: bool = False  # orthogonalise the encoder's updates, which speeds up training from scratch
    weight_decay: float = 0.01
    clip: PositiveFloat = 1.0
    warm_up: Share = 0.02
    decay: Share = 0.98  # the last share of the steps, over which the rates fall to zero
    gold_share: tuple[Share, Share] = (0, 1)  # against a teacher's labels, at the first step and at the last
    task_weights: dict[Task, PositiveFloat] = {}
    dropout: Share = 0.1  # on the encoder's output
    layer_dropout: Share = 0  # on what each of the encoder's layers adds
    masking: Share = 0  # the share of characters that are shown as unknown, so that the context must serve
    frozen_encoder: bool = False
    frozen_layers: NonNegativeInt = 0  # counted from the bottom, with the embeddings
    interpolation: Share = 1  # how far the exported weights lie from `start_from`'s towards the trained ones
    save_every: PositiveInt = 200
    evaluate_every: PositiveInt = 1000
    seed: int = 0


class Recipe(Section):
    name: str = "custom"
    start_from: str | None = None  # a model to fine-tune, which supplies the shapes and schemes
    copied_heads: dict[str, str] = {}  # for a new head, the one of `start_from` whose weights and labels it starts with
    replace_labels: list[str] = []  # heads of `start_from` that are left with only the labels of the new data
    encoder: EncoderShape | None = None
    heads: HeadShape = HeadShape()
    window: int = Field(192, ge=16, le=510)
    schemes: dict[str, Scheme] = {}
    segmenter: str = "small"  # the model whose words the `recut` conversion follows
    teachers: dict[Task, str] = {}  # BAM: each task also learns from its own teacher, less and less
    train: list[Corpus] = Field(min_length=1)
    dev: list[Corpus] = []
    held_out: dict[str, str] = {}  # files, with their formats, whose sentences are dropped from the training text
    schedule: Schedule

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.start_from is None) == (self.encoder is None):
            raise ValueError("give either `encoder` or `start_from`")
        if self.encoder and (self.copied_heads or self.replace_labels):
            raise ValueError("`copied_heads` and `replace_labels` need `start_from`")
        trained = {head for corpus in self.train for head in [*corpus.heads, *corpus.taught]}
        if untrained := [head for head in self.replace_labels if head not in trained]:
            raise ValueError(f"`replace_labels` names {', '.join(untrained)}, which no corpus trains")
        return self

    def for_teacher(self, task: Task) -> Self:
        """The recipe for one task alone. The segmenters stay, since no model runs without words."""

        def narrowed(corpora: list[Corpus], tasks: set[Task]) -> list[Corpus]:
            result = []
            for corpus in corpora:
                if heads := {head: steps for head, steps in corpus.heads.items() if task_of(head) in tasks}:
                    result.append(corpus.model_copy(update={"heads": heads, "teacher": None, "taught": []}))
            return result

        # Corpora that only the segmenters need are seldom drawn.
        train = [
            corpus if task in map(task_of, corpus.heads) else corpus.model_copy(update={"weight": corpus.weight / 20})
            for corpus in narrowed(self.train, {task, "seg"})
        ]
        schemes = {
            name: scheme.model_copy(update={"heads": {t: h for t, h in scheme.heads.items() if t in (task, "seg")}})
            for name, scheme in self.schemes.items()
        }
        dev = [corpus for corpus in narrowed(self.dev, {task, "seg"}) if task in map(task_of, corpus.heads)]
        changes = {"name": f"{self.name}-{task}", "train": train, "dev": dev, "schemes": schemes}
        return self.model_copy(update=changes | {"teachers": {}})

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(file_text(path))
        except ValidationError as error:
            raise DataError(f"{path}: {causes(error)}") from None
