"""300 frames of a 100x100 torus, the way that most Life scripts make a video."""
import sys

import matplotlib
import numpy as np

matplotlib.use("Agg")
import matplotlib.pyplot as plt
from matplotlib.animation import FuncAnimation

SIDE = 100
np.random.seed(1)
cells = np.random.choice([1, 0], SIDE * SIDE, p=[0.2, 0.8]).reshape(SIDE, SIDE)
figure, axes = plt.subplots()
image = axes.imshow(cells, interpolation="nearest")


def show_next(_):
    before = cells.copy()
    for y in range(SIDE):
        north, south = y - 1, (y + 1) % SIDE
        for x in range(SIDE):
            west, east = x - 1, (x + 1) % SIDE
            count = (
                before[north, west] + before[north, x] + before[north, east]
                + before[y, west] + before[y, east]
                + before[south, west] + before[south, x] + before[south, east]
            )
            cells[y, x] = count == 3 or (count == 2 and before[y, x] == 1)
    image.set_data(cells)
    return (image,)


FuncAnimation(figure, show_next, frames=300).save(sys.argv[1], fps=30, codec="libx264")
