# Ladder reading: a chain of ataris is too long for a small network to see, and cheap to play out.

from rlgo.board.board cimport Board


# Whether the chain at `stone`, which is in atari, is lost even if its owner moves first.
cdef bint ladder_traps(const Board* board, int stone) noexcept nogil
# Whether an atari at `point` captures the chain at `stone`, which has two liberties.
cdef bint ladder_starts(const Board* board, int stone, int point) noexcept nogil
