"""The baselines that the README and the model cards quote. Each task's module has a run function that yields rows."""
