import sys, math
from collections import Counter, defaultdict
em, ng = defaultdict(dict), Counter()
def load(path):
    for l in open(path):
        r = l.split()
        if r[1] == "WORDTAG": em[r[3]][r[2]] = int(r[0])
        else: ng[tuple(r[2:])] = int(r[0])
def sentences(path):
    return [s.split("\n") for s in open(path).read().strip().split("\n\n")]
def lq(w, u, v):
    return math.log2(ng[w, u, v] / ng[w, u]) if ng[w, u, v] else -math.inf
def le(x, y):
    return math.log2(em[x][y] / ng[y,])
def cls(x):
    return "_RARE_"
