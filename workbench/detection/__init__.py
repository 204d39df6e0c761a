"""One known signal in noise: the likelihood ratio, the criterion, and what an unknown place costs."""
