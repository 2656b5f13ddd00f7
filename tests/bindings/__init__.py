"""Every language behind one interface, which `python.py` defines. Results are plain data in the shape of the JSON,
with each language's own offsets. A failure is a `Refusal`."""

from dataclasses import dataclass

TASKS = ["seg", "pos", "ner", "dep", "sdp", "srl"]


@dataclass
class Refusal(Exception):
    kind: str  # a variant of the core's ErrorKind
    message: str
