from hmm import *
load(sys.argv[1])
for s in sentences(sys.argv[2]):
    for x in s:
        k = x if x in em else "_RARE_"
        y = max(em[k], key=lambda y: le(k, y))
        print(x, y, le(k, y))
    print()
