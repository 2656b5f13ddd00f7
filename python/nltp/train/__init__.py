"""Trains models and exports them for the core. Needs the `train` extra."""

from .evaluation import evaluate_file, evaluate_recipe
from .readers import DataError
from .recipe import Recipe
from .trainer import Run

__all__ = ["DataError", "Recipe", "Run", "evaluate_file", "evaluate_recipe"]
