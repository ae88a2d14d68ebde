"""Timing, and the pictures to time on."""

import statistics
import time

import numpy as np
import skimage.data
from PIL import Image


def seconds(value):
    return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.3g} ms"


def race(work, ours, peers=None, agree=None, rounds=5, note=""):
    """Median times of runs that take turns. `agree` checks our answer against each peer's."""
    jobs = {"": ours, **(peers or {})}
    times, answers = {name: [] for name in jobs}, {}
    for _ in range(rounds):
        for name, job in jobs.items():
            started = time.perf_counter()
            answers[name] = job()
            times[name].append(time.perf_counter() - started)
    mine = statistics.median(times.pop(""))
    for name, taken in times.items():
        agree(answers[""], answers[name])
        theirs = statistics.median(taken)
        row = f"{work} | {seconds(mine)}{note} | {name} | {seconds(theirs)} | {theirs / mine:.1f}×"
        print(f"| {row} |", flush=True)
    if not peers:
        print(f"| {work} | {seconds(mine)}{note} | | | |", flush=True)


def save_photos(folder, number, size, suffix):
    """Random crops of colour photographs; enlarged ones get grain, as from a camera."""
    rng = np.random.default_rng(0)
    names = "astronaut", "chelsea", "coffee", "immunohistochemistry", "rocket"
    photographs = [getattr(skimage.data, name)() for name in names]
    folder.mkdir(parents=True)
    for m in range(number):
        pixels = photographs[m % len(photographs)]
        if size[0] > 256:
            pixels = np.asarray(Image.fromarray(pixels).resize(size))
            pixels = (pixels + rng.normal(0, 4, (*size[::-1], 1))).clip(0, 255).astype(np.uint8)
        else:
            y, x = rng.integers(np.subtract(pixels.shape[:2], size[::-1]))
            pixels = pixels[y : y + size[1], x : x + size[0]]
        Image.fromarray(pixels).save(folder / f"{m}.{suffix}", quality=90)
    return [folder / f"{m}.{suffix}" for m in range(number)]
