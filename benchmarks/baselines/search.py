"""The one search that every baseline uses."""

import math

MOST_MEASUREMENTS = 50


def log_odds(proportion):
    inside = min(max(proportion, 1e-4), 1 - 1e-4)
    return math.log(inside / (1 - inside))


def crossing(proportion_correct, criterion, chance, start, step):
    """The level at which a rising curve meets the criterion, between two levels whose ratio is ``step``.

    The log odds above chance are nearly proportional to the level, so each guess is made along that line.
    """
    goal = log_odds(criterion) - log_odds(chance)
    odds = {}
    below = -math.inf
    above = math.inf
    rung = 0
    for _ in range(MOST_MEASUREMENTS):
        level = start * step**rung
        odds[rung] = log_odds(proportion_correct(level)) - log_odds(chance)
        if odds[rung] < goal:
            below = rung
        else:
            above = rung
        if below in odds and above in odds:
            share = (goal - odds[below]) / (odds[above] - odds[below])
            guess = start * ((1 - share) * step**below + share * step**above)
        else:
            guess = level * goal / max(odds[rung], goal / 4)
        if above - below == 1:
            return guess
        nearest = round(math.log(guess / start, step))
        rung = min(max(nearest, below + 1), above - 1)
    raise ValueError(f"The curve does not cross {criterion:.0%} correct.")
