from hmm import *
load(sys.argv[1])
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
