"""Draws the figures in docs/plots.md: python examples/figures.py FOLDER"""

import sys
from pathlib import Path

import construal
from construal.rsa import gallery


def draw(folder):
    questions = ["Most students passed.", "All students passed."]
    construal.interpret("Some students passed.", questions).plot(folder / "listeners.png")
    construal.interpret("Al is tall.", "How tall is Al?").plot(folder / "degree.png")
    gallery.reference_game().plot(folder / "game.png")
    gallery.sorites().chain("tall", steps=range(0, 301, 10)).plot(folder / "sorites.png")
    construal.sample_world(["Most birds fly.", "Tweety is a bird."]).plot(folder / "world.png")


if __name__ == "__main__":
    draw(Path(sys.argv[1]))
