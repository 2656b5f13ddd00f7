"""Sets a joint model beside its six teachers, in dev scores, speed and memory, and prints Markdown tables."""

import argparse
import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import nltp
from compare import read_texts
from contenders import latency, throughput


def measure(models: list[str], sentences: list[str]) -> str:
    """Every task of every model on the CPU, in one process."""
    opened = [nltp.LTP(model, device="cpu") for model in models]

    def call(texts: list[str]) -> object:
        return [ltp.analyze(texts, split=False) for ltp in opened]

    call(sentences[-32:])
    speed = f"{throughput(call, sentences):,.0f} | {latency(call, sentences):.0f}"
    return f"{speed} | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path, help="the joint model's, which names it and its teachers")
    parser.add_argument("data", type=Path, help="where the corpora are")
    parser.add_argument("text", type=Path, help="a UTF-8 file of paragraphs, one a line")
    parser.add_argument("--joint", help="the joint model's folder (default: the recipe's name)")
    arguments = parser.parse_args()
    # A child's peak memory starts from its parent's, so the children start before torch is imported.
    with ProcessPoolExecutor(2, get_context("forkserver"), max_tasks_per_child=1) as pool:
        sentences = pool.submit(read_texts, arguments.text).result()["sentences"]
        from nltp.train import Recipe, evaluate_recipe

        recipe = Recipe.read(arguments.recipe)
        joint = arguments.joint or recipe.name
        print("| | Characters/s | One sentence, ms | Peak MB |\n|---|--:|--:|--:|")
        for name, models in (("Six teachers", list(recipe.teachers.values())), ("Joint", [joint])):
            print(f"| {name} | {pool.submit(measure, models, sentences).result()} |", flush=True)

    together = evaluate_recipe(joint, recipe, arguments.data)
    print("\n| Dev set | Head | Teacher | Joint |\n|---|---|--:|--:|")
    for task, teacher in recipe.teachers.items():
        for name, score in evaluate_recipe(teacher, recipe.for_teacher(task), arguments.data).items():
            if name.endswith(task):
                print(f"| {' | '.join(name.split())} | {score:.2f} | {together[name]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
