"""Runs the six tasks from whichever nltp is installed: `python tests/smoke.py before|after|never` imports torch so."""

import importlib
import sys

[order] = sys.argv[1:]
if order == "before":
    importlib.import_module("torch")
ltp = importlib.import_module("nltp").LTP()
document = ltp.analyze("他叫汤姆去拿外衣。").to_dict()

[sentence] = document["sentences"]
assert {"entities", "frames", "edges"} <= sentence.keys()
assert all(word["pos"] and word["deprel"] for word in sentence["words"])
if order == "never":
    assert "torch" not in sys.modules
else:
    assert importlib.import_module("torch").ones(64, 64).matrix_power(2).sum() == 64**3
    assert ltp.analyze(document["text"]).to_dict() == document
print(f"torch imported {order}: six tasks ran")
