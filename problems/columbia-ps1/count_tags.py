"""Prints the counts of a tagged text: python count_tags.py ner_train.dat > ner.counts"""

import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

counts = Counter()
lines = Path(sys.argv[1]).read_text("utf-8").split("\n")
for is_sentence, rows in groupby(map(str.split, lines), bool):
    if is_sentence:
        tags = ["*", "*"]
        for word, tag in rows:
            counts.update([f"WORDTAG {tag} {word}", f"1-GRAM {tag}"])
            tags.append(tag)
        tags.append("STOP")
        for n in (2, 3):
            counts.update(f"{n}-GRAM {' '.join(tags[at : at + n])}" for at in range(len(tags) - n + 1))
for event, count in sorted(counts.items()):
    print(count, event)
