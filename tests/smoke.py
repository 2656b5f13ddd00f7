"""Runs the six tasks from whichever nltp is installed, which must need no torch."""

import sys

from nltp import LTP

[sentence] = LTP(device="cpu").analyze("他叫汤姆去拿外衣。").to_dict()["sentences"]
assert all(sentence[layer] for layer in ("entities", "frames", "edges"))
assert all(word["pos"] and word["deprel"] for word in sentence["words"])
assert "torch" not in sys.modules
print("six tasks ran")
