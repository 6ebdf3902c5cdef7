"""Where a worker's engines wait between games, so that each starts only once."""

import threading

from rlgo.arena.contestant import Contestant, Entrant

# A worker of a cluster outlives the match, and nobody tells it when that ends.
_IDLE_SECONDS = 10

_idle: dict[Contestant, tuple[Entrant, threading.Timer]] = {}
_lock = threading.Lock()  # such a worker may also play several games at once


def call_up(entrant: Entrant) -> Contestant:
    """A contestant that is waiting, or else a new one."""
    with _lock:
        for contestant, (recipe, timer) in _idle.items():
            if recipe == entrant:
                timer.cancel()
                del _idle[contestant]
                return contestant
    return entrant.start()


def keep(entrant: Entrant, contestant: Contestant) -> None:
    """Let a contestant wait for its next game, and close it if none comes."""
    timer = threading.Timer(_IDLE_SECONDS, _retire, [contestant])
    timer.daemon = True
    with _lock:
        _idle[contestant] = entrant, timer
        timer.start()


def retire_all() -> None:
    for contestant in list(_idle):
        _retire(contestant)


def _retire(contestant: Contestant) -> None:
    with _lock:
        waiting = _idle.pop(contestant, None)
    if waiting:
        waiting[1].cancel()
        contestant.close()
