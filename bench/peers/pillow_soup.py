"""300 frames of a 100x100 torus at 8 pixels a cell, as a GIF."""
import sys

import numpy as np
from PIL import Image

np.random.seed(1)
cells = np.random.choice([1, 0], 100 * 100, p=[0.2, 0.8]).reshape(100, 100).astype(np.uint8)
frames = []
for _ in range(300):
    frame = Image.fromarray(cells, "P").resize((800, 800), Image.NEAREST)
    frame.putpalette(bytes.fromhex("440154fde725"))
    frames.append(frame)
    columns = cells + np.roll(cells, 1, 0) + np.roll(cells, -1, 0)
    block = columns + np.roll(columns, 1, 1) + np.roll(columns, -1, 1)
    cells = ((block == 3) | ((block == 4) & (cells == 1))).astype(np.uint8)
frames[0].save(sys.argv[1], save_all=True, append_images=frames[1:], duration=50, loop=0)
