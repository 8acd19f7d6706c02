"""Files to accuracy with skada or POT: adapt.py SOURCE TARGET METHOD."""

import sys

import numpy as np

from benchmarks.peers.methods import labels

source, target = map(np.load, sys.argv[1:3])
print(100 * np.mean(labels(sys.argv[3], source["X"], source["y"], target["X"]) == target["y"]))
