"""The API's JSON. Requests are checked against these; the rest only describe what the core writes."""

from pydantic import BaseModel, ConfigDict, Field


class Query(BaseModel):
    """Either `text` or `texts`."""

    model_config = ConfigDict(
        extra="forbid", strict=True, json_schema_extra={"examples": [{"text": "他叫汤姆去拿外衣。"}]}
    )

    text: str | None = Field(None, description="Gives one document.")
    texts: list[str] | None = Field(None, fail_fast=True, description="Gives a list of documents.")
    tasks: list[str] | None = Field(
        None, fail_fast=True, description="Among seg, pos, ner, dep, sdp and srl. By default all that the scheme has."
    )
    split: bool = Field(True, description="If false, each text is one sentence.")
    now: str | list[str | None] | None = Field(
        None, description="When the texts were written, such as 2025-03-01T09:30: one time for all, or one for each."
    )


class Word(BaseModel):
    text: str
    start: int
    end: int
    pos: str | None = None
    head: int | None = Field(None, description="An index into the sentence's words. Null for the root.")
    deprel: str | None = None


class Span(BaseModel):
    label: str
    text: str
    start: int
    end: int
    words: tuple[int, int] = Field(description="The range of the fewest words that cover it.")


class Entity(Span):
    """In the scheme `detailed`, a time or an amount has those of the further keys that apply."""

    value: int | float | str | None = Field(None, description="A number, or a time or duration in ISO 8601.")
    low: int | float | str | None = Field(None, description="The start of a range, or a lower bound.")
    high: int | float | str | None = Field(None, description="The end of a range, or an upper bound.")
    unit: str | None = Field(None, description="A currency's ISO 4217 code, or a quantity's measure.")
    per: str | None = Field(None, description="What the amount is for each of.")
    date: str | None = Field(None, description="The likeliest date on which a time starts.")
    approximate: bool = False


class Frame(BaseModel):
    predicate: int
    arguments: list[Span]


class Edge(BaseModel):
    dependent: int
    head: int | None
    label: str


class Sentence(BaseModel):
    """The keys of tasks that were not asked for are absent."""

    start: int
    end: int
    words: list[Word]
    entities: list[Entity] | None = None
    frames: list[Frame] | None = None
    edges: list[Edge] | None = None


class Document(BaseModel):
    """Offsets count code points from 0, and ranges exclude their end."""

    text: str
    sentences: list[Sentence]


class Problem(BaseModel):
    detail: str = Field(description="The cause.")


class Health(BaseModel):
    status: str
    version: str
    model: str
    scheme: str
    tasks: list[str]
    device: str
