import sys
from collections import Counter
rows = [l.split() for l in open(sys.argv[1])]
c = Counter(r[0] for r in rows if r)
for r in rows:
    if not r:
        print()
    else:
        print("_RARE_" if c[r[0]] < 5 else r[0], r[1])
