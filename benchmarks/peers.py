"""What `infer` is measured against. Each function gives the seconds to a standard error of `TOLERANCE`."""

import json
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from scipy.special import ndtr, owens_t

TOLERANCE = 0.005
HERE = Path(__file__).parent


def find_webppl() -> str | None:
    return shutil.which("webppl", path=HERE / "node_modules/.bin") or shutil.which("webppl")


def webppl(executable: str, example: str, runs: int = 20) -> float:
    """One run's time, scaled by how many runs its variance calls for."""
    command = [executable, str(HERE / "published.wppl"), "--random-seed", "1", "--"]
    command += ["--example", example, "--runs", str(runs)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    answers, seconds = zip(*json.loads(output.splitlines()[-1]), strict=True)
    return statistics.mean(seconds) * statistics.variance(answers) / TOLERANCE**2


def numpy_rejection(seed: int, batch: int = 50_000) -> float:
    """The bird example under bernardy2018, by vectorised rejection with exact inner integrals."""

    def share(h, k, rho):
        """Of the half-plane with bias h, the part inside the one with bias k."""
        root = np.sqrt(1 - rho**2)
        owen = owens_t(h, (k / h - rho) / root) + owens_t(k, (h / k - rho) / root)
        first = ndtr(h)
        return ((first + ndtr(k) - (h * k < 0)) / 2 - owen) / first

    rng, start = np.random.default_rng(seed), time.perf_counter()
    conclusions = np.empty(0, bool)
    while len(conclusions) < 100 or conclusions.var() / len(conclusions) > TOLERANCE**2:
        animal, bird, fly = rng.standard_normal((3, batch))
        animal_angle, bird_angle, fly_angle = rng.uniform(0, 2 * np.pi, (3, batch))
        animal_bird = np.cos(animal_angle - bird_angle)
        kept = share(animal, -fly, -np.cos(animal_angle - fly_angle)) > 0.7
        kept &= share(bird, fly, np.cos(bird_angle - fly_angle)) > 0.7
        kept &= share(bird, animal, animal_bird) > 0.99
        conclusions = np.append(conclusions, share(animal[kept], -bird[kept], -animal_bird[kept]) > 0.7)
    return time.perf_counter() - start
