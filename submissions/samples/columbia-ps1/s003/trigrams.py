from hmm import *
load(sys.argv[1])
for line in sys.stdin:
    print("%.4f" % lq(*line.split()))
