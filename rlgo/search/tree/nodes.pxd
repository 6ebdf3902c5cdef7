# The nodes of a search tree, in a pool of fixed size. The caller sees to locking.
#
# Values and leads are from Black's side. A lead is by area, without komi.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

cdef enum:
    NODE_FEATURES = 14  # enough for squares up to 3×3

# A move that may be tried: the high bits of its prior as a float, over nine bits of point. Edges
# therefore compare as their priors do.
ctypedef uint32_t Edge

cdef union Bits:
    float real
    uint32_t word

cdef struct Node:
    Node* next_sibling
    int64_t visits  # 0 until the network has answered
    int pending  # descents through here that wait for the network
    float prior
    # Means over the subtree.
    float value
    float value_square
    float lead
    uint16_t point  # the move that led here
    uint8_t to_move
    uint8_t is_final  # the game is over, so the means are exact

    Node* parent
    Node* first_child
    uint64_t key  # equal for positions that repeat each other
    # The network's own opinion. It stands for every visit that no child accounts for.
    float own_logit
    float own_lead
    int feature_count
    int features[NODE_FEATURES]  # in the short-term memory
    # The first child_count edges have children. The next is the likeliest of the others.
    uint16_t child_count
    uint16_t edge_count
    Edge edges[1]  # really one for each point, and the pass


cdef class Pool:
    cdef readonly int capacity, used
    cdef int touched  # nodes from here on have never been used, and take no memory yet
    cdef size_t stride
    cdef uint8_t[::1] storage
    cdef Node* free_list

    # A blank node. The pool must not be full.
    cdef Node* take(self) noexcept nogil
    # Frees a node and its subtree. Its parent must no longer list it.
    cdef void release(self, Node* node) noexcept nogil
    cdef void release_children(self, Node* node) noexcept nogil
    # Frees a quarter of the pool if it can, by folding the least visited subtrees into their tops.
    cdef void make_room(self, Node* root) noexcept nogil
    cdef void fold(self, Node* node, int64_t most_visits) noexcept nogil


cdef inline Edge make_edge(float prior, int point) noexcept nogil:
    cdef Bits bits
    bits.real = prior
    return bits.word & ~511U | point


cdef inline int edge_point(Edge edge) noexcept nogil:
    return edge & 511


cdef inline float edge_prior(Edge edge) noexcept nogil:
    cdef Bits bits
    bits.word = edge & ~511U
    return bits.real


cdef inline void line_up_edge(Node* node) noexcept nogil:
    """One step of a selection sort. Most nodes never need a second."""
    cdef Edge* edges = node.edges
    cdef Edge best = 0
    cdef int i, first = node.child_count
    for i in range(first, node.edge_count):
        best = max(best, edges[i])
    for i in range(first, node.edge_count):
        if edges[i] == best:
            edges[i] = edges[first]
            edges[first] = best
            return
