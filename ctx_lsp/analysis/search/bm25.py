"""The parts of Okapi BM25."""

import math


def inverse_frequency(holding: int, total: int) -> float:
    """Never negative, so a word that most texts hold still counts for a little."""
    return math.log(1 + (max(total - holding, 0) + 0.5) / (holding + 0.5))


def saturated(frequency: float, k1: float) -> float:
    return frequency and frequency * (k1 + 1) / (frequency + k1)


def length_factor(length: float, mean: float, b: float) -> float:
    """What a frequency is divided by."""
    return 1 - b + b * max(length, 1) / mean
