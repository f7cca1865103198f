"""Scores a tagger's named entities: python score_entities.py ner_dev.key predictions.txt"""

import sys
from pathlib import Path


def read(name):
    """The words, and each entity as its first line, its last line and its type."""
    words, entities, previous = [], [], ""
    for line in Path(name).read_text("utf-8").split("\n"):
        word, tag, *_ = line.split() or ("", "O")
        if tag.startswith("I-") and tag[2:] == previous:
            entities[-1][1] = len(words)
        elif tag != "O":
            entities.append([len(words), len(words), tag[2:]])
        words += [word] if word else []
        previous = tag[2:]
    return words, set(map(tuple, entities))


(gold_words, gold), (words, found) = read(sys.argv[1]), read(sys.argv[2])
if words != gold_words:
    sys.exit("The two files do not have the same words.")
correct = len(gold & found)
print(f"Found {len(found)} entities and expected {len(gold)}; {correct} are correct.")
print(f"Precision: {correct / (len(found) or 1):.6f}")
print(f"Recall: {correct / (len(gold) or 1):.6f}")
print(f"F1: {2 * correct / (len(found) + len(gold) or 1):.6f}")
