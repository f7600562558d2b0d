"""Looks for a second mode that is a mirror image of the one that was sampled.

Many models have such modes: swapping a mixture's labels, or the signs of a network's weights,
changes nothing. An image is no larger than a sample, so it is safe to ask the target about it.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice
from typing import Any

import numpy as np

from helpers.internal.arguments import Array, Mask
from helpers.internal.stretching import MAX_NUMBERS, thinned

DRAWS_PER_IMAGE = 25  # the target is asked about one image for this many draws,
MIN_IMAGES, MAX_IMAGES = 50, 400  # within these limits
MAX_DRAWS = 2000  # enough to measure the draws' shape
DRAWS_PER_DIMENSION = 10  # with fewer, their correlations cannot be measured
FAR = 2  # times the largest squared Mahalanobis distance of a draw

Pair = tuple[int, ...]


def images_of(point: Array, n_draws: int) -> Array:
    """A batch of the point's images, as many as a run of n_draws can afford."""
    coordinates = np.atleast_1d(point)
    orders, signs = _mirrors(len(coordinates))
    n_images = max(MIN_IMAGES, n_draws // DRAWS_PER_IMAGE)
    images = coordinates[orders[:n_images]] * signs[:n_images]
    return images.reshape(len(images), *np.shape(point))


@cache
def _mirrors(d: int) -> tuple[Any, Any]:
    """For each mirror, the order in which it takes the coordinates, and the sign that it gives."""
    orders, signs = [], []
    for swaps, flips in islice(_swaps_and_flips(d), MAX_IMAGES):
        order = np.arange(d)
        for i, j in swaps:
            order[i], order[j] = j, i
        sign = np.ones(d, dtype=int)
        sign[list(flips)] = -1
        orders.append(order)
        signs.append(sign)
    return np.array(orders), np.array(signs)


def _swaps_and_flips(d: int) -> Iterator[tuple[list[Pair], Pair]]:
    """Pairs of coordinates to swap, and coordinates to negate. The likeliest come first."""
    yield [], tuple(range(d))
    if d == 1:
        return
    for i in range(d):
        yield [], (i,)
    pairs = list(islice(_pairs(d), MAX_IMAGES))
    for pair in pairs:
        yield [pair], ()
    if d == 2:
        return
    for pair in pairs:  # a hidden unit's weights, in and out
        yield [], pair
    # Two components with two numbers each, such as a mean and a width, laid out alike.
    double_swaps = list(islice(_double_swaps(pairs), MAX_IMAGES))
    for swaps in double_swaps:
        yield swaps, ()
    # Two components, and the log odds of the first.
    for swaps in [[pair] for pair in pairs] + double_swaps:
        for i in range(d):
            if not any(i in pair for pair in swaps):
                yield swaps, (i,)


def _pairs(d: int) -> Iterator[Pair]:
    """Pairs of coordinates, with neighbours first."""
    for gap in range(1, d):
        for i in range(d - gap):
            yield i, i + gap


def _double_swaps(pairs: list[Pair]) -> Iterator[list[Pair]]:
    for first, second in combinations(pairs, 2):
        have_same_gap = first[1] - first[0] == second[1] - second[0]
        if have_same_gap and not set(first) & set(second):
            yield [first, second]


def far_from(draws: Array, source: Array, images: Array) -> Mask:
    """Whether each image of the draw `source` lies well outside the cloud of draws."""
    n_draws = min(MAX_DRAWS, MAX_NUMBERS / np.size(source))
    some_draws = np.concatenate([thinned(draws, n_draws), [source]])
    rows = some_draws.reshape(len(some_draws), -1)
    centre = rows.mean(axis=0)
    if not np.ptp(rows, axis=0).all():  # chains that never moved have a caveat already
        return np.zeros(len(images), dtype=bool)
    scale = np.abs(rows - centre).mean(axis=0)
    z = (rows - centre) / scale
    z_images = (images.reshape(len(images), -1) - centre) / scale

    n, d = z.shape
    if n >= DRAWS_PER_DIMENSION * d:  # turn to coordinates in which the draws are uncorrelated
        _, widths, directions = np.linalg.svd(z, full_matrices=False)
        whitening = directions.T / np.maximum(widths, 1e-12 * widths.max())
        z, z_images = z @ whitening, z_images @ whitening
    return (z_images**2).sum(axis=1) > FAR * (z**2).sum(axis=1).max()
