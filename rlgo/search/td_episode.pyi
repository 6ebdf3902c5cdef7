"""Nothing here is visible from Python: td_episode.pxd is the interface."""
