"""Train the expert's two networks from a seed: `python -m benchmarks.train_instinct`.

Instinct comes first, as it is one of the styles that reading learns to read.
"""

import argparse
from functools import partial

import numba
import numpy as np

from benchmarks.training import instinct as playing
from benchmarks.training import reading as watching
from benchmarks.training.common import train
from games.bots.engine import instinct, reading
from games.bots.styles.traits import BOOK, CASHER, INSTINCT, STYLES

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.train_instinct", description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000, help="for each network; default: 10000")
    steps = parser.parse_args().steps
    numba.config.LOOP_VECTORIZE = True
    learned = train(playing.gradient_of, instinct.ROWS, instinct.FACTS, steps, playing.RATE)
    np.save(instinct.FILE, learned)
    for aim, name in enumerate(("without trumps", "with trumps", "in a pass hand")):
        gained = [playing.tricks_gained(learned, INSTINCT, style, aim, 20_000) for style in range(STYLES)]
        print(f"{name}: {gained[BOOK]:+.2f} tricks a hand on the book, {np.mean(gained[CASHER:]):+.2f} on the styles")
    gradient_of = partial(watching.gradient_of, learned)
    np.save(reading.FILE, train(gradient_of, reading.ROWS, reading.FACTS, steps, watching.RATE))
