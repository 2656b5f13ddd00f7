"""Trains models and exports them for the core. Needs the `train` extra."""

from .evaluation import Score, evaluate_recipe, score_file, score_recipe
from .readers import DataError
from .recipe import Recipe
from .trainer import Run

__all__ = ["DataError", "Recipe", "Run", "Score", "evaluate_recipe", "score_file", "score_recipe"]
