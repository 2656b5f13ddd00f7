"""Analysis on a Ray cluster. It needs the `ray` extra."""

from ..extras import require_extra

require_extra("ray", "nltp.ray")

from .actor import document_type  # noqa: E402
from .data import analyze  # noqa: E402
from .local import local_cluster  # noqa: E402

__all__ = ["analyze", "document_type", "local_cluster"]
