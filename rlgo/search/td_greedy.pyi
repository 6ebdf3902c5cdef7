"""Nothing here is visible from Python: td_greedy.pxd is the interface."""
