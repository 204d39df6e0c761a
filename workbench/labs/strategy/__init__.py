"""`StrategyLab`."""
