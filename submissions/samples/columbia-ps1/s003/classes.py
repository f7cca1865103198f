from hmm import *
def cls(x):
    if x.isdigit(): return "_NUM_"
    if x.isupper(): return "_CAPS_"
    return "_CAP_" if x[0].isupper() else "_RARE_"
train = [[l.split() for l in s] for s in sentences(sys.argv[1])]
c = Counter(x for s in train for x, y in s)
for s in train:
    t = ["*", "*"] + [y for x, y in s] + ["STOP"]
    ng.update(zip(t, t[1:])); ng.update(zip(t, t[1:], t[2:]))
    for x, y in s:
        k = x if c[x] >= 5 else cls(x)
        em[k][y] = em[k].get(y, 0) + 1
        ng[y,] += 1
for s in sentences(sys.argv[2]):
    pi = {("*", "*"): (0, [])}
    for x in s:
        k = x if x in em else cls(x)
        if k not in em: k = "_RARE_"
        new = {}
        for (w, u), (p, path) in pi.items():
            for v in em[k]:
                z = p + lq(w, u, v) + le(k, v)
                if (u, v) not in new or z > new[u, v][0]:
                    new[u, v] = (z, path + [(x, v, z)])
        pi = new
    best = max(pi, key=lambda b: pi[b][0] + lq(*b, "STOP"))
    for row in pi[best][1]:
        print(*row)
    print()
