"""The functions of `helpers`."""

import tracemalloc
from functools import partial

import cv2
import numpy as np
import skimage.io
from numpy.testing import assert_allclose
from scipy.special import xlogy
from sklearn.metrics import average_precision_score

from helpers import load_library, log_scores, mean_average_precision, mle

from .measure import race, save_photos


def with_scikit_image(paths):
    return [np.histogram(skimage.io.imread(path, as_gray=True), 4, (0, 1))[0] for path in paths]


def with_opencv(paths):
    greys = (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths)
    return [cv2.calcHist([grey], [0], None, [4], [0, 256]).ravel() for grey in greys]


def counts_agree(ours, theirs):
    # scikit-image weighs the colours differently, so only the mean share can be close.
    assert_allclose(ours.counts.sum(axis=1), np.sum(theirs, axis=1), rtol=1e-6)
    assert_allclose(mle(ours.counts).mean(axis=0), mle(theirs).mean(axis=0), atol=0.05)
    if np.asarray(theirs).dtype == np.float32:  # OpenCV's weights are ours; it rounds differently
        assert_allclose(mle(ours.counts).mean(axis=0), mle(theirs).mean(axis=0), atol=0.003)


def loading(folder):
    for work, number, size, suffix in (
        ("10 JPEGs of 12 megapixels", 10, (4000, 3000), "jpg"),
        ("40 JPEGs of 2 megapixels", 40, (1732, 1155), "jpg"),
        ("1,000 PNGs of 64 × 64", 1000, (64, 64), "png"),
    ):
        paths = save_photos(folder / work, number, size, suffix)
        peers = {
            "scikit-image": partial(with_scikit_image, paths),
            "OpenCV": partial(with_opencv, paths),
        }
        race(f"`load_library`, {work}", partial(load_library, folder / work), peers, counts_agree)


def simulate(images, bins):
    rng = np.random.default_rng(0)
    labels = np.arange(images) % 10
    means = rng.dirichlet(np.ones(bins), size=10)[labels]
    return rng.multinomial(4096, mle(rng.gamma(3 * bins * means) + 1e-12)), labels


def with_xlogy(query, library, etas):
    q, rho, sizes = mle(query), library.sum(axis=0) / library.sum(), library.sum(axis=1)[:, None]
    return [xlogy(q, (library + eta * rho) / (sizes + eta)).sum(axis=1) for eta in etas]


def scores(_folder):
    etas = np.geomspace(1e-2, 1e6, 50)
    for images, bins in ((6, 4), (100_000, 4), (10_000, 256)):
        library = simulate(images, bins)[0]
        arguments = library[0] + 1, library, etas  # a query with no empty bin is the hardest
        peers = {"`xlogy`": partial(with_xlogy, *arguments)}
        work = f"`log_scores`, 50 etas, {images:,} × {bins}"
        race(work, partial(log_scores, *arguments), peers, partial(assert_allclose, rtol=1e-12))


def with_scikit_learn(library, labels, eta):
    q, rho = mle(library), library.sum(axis=0) / library.sum()
    log_u = np.log((library + eta * rho) / (library.sum(axis=1)[:, None] + eta))
    return np.mean(
        [
            average_precision_score(np.delete(labels == label, m), np.delete(log_u @ q[m], m))
            for m, label in enumerate(labels)
        ]
    )


def precision(_folder):
    for images, bins in ((1000, 4), (1000, 64), (10_000, 4), (10_000, 64)):
        arguments = *simulate(images, bins), 10
        tracemalloc.start()
        mean_average_precision(*arguments)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        race(
            f"`mean_average_precision`, {images:,} × {bins}",
            partial(mean_average_precision, *arguments),
            {"scikit-learn": partial(with_scikit_learn, *arguments)},
            partial(assert_allclose, atol=1e-3),  # the rules for ties differ
            rounds=3,
            note=f", {peak / 1e6:.0f} MB",
        )
