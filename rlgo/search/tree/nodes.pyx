"""Storage for the tree, which never grows past its cap. nodes.pxd describes a node."""

cimport cython
from libc.math cimport atanhf
from libc.string cimport memset

import numpy as np


@cython.final
cdef class Pool:
    def __cinit__(self, int size, double megabytes):
        self.stride = (sizeof(Node) + size * size * sizeof(Edge) + 7) // 8 * 8
        # There must be room for all the root's children, and for some below them.
        self.capacity = max(2 * size * size + 64, int(megabytes * 1e6 / self.stride))
        self.storage = np.empty(self.capacity * self.stride, np.uint8)

    cdef Node* take(self) noexcept nogil:
        cdef Node* node = self.free_list
        if node:
            self.free_list = node.next_sibling
        else:
            node = <Node*>&self.storage[self.touched * self.stride]
            self.touched += 1
        self.used += 1
        memset(node, 0, sizeof(Node))
        return node

    cdef void release(self, Node* node) noexcept nogil:
        self.release_children(node)
        node.next_sibling = self.free_list
        self.free_list = node
        self.used -= 1

    cdef void release_children(self, Node* node) noexcept nogil:
        cdef Node* child
        while node.first_child:
            child = node.first_child
            node.first_child = child.next_sibling
            self.release(child)

    cdef void make_room(self, Node* root) noexcept nogil:
        cdef int64_t most_visits = 2
        while self.used > self.capacity * 0.75 and most_visits < 2 * root.visits:
            self.fold(root, most_visits)
            most_visits *= 2

    cdef void fold(self, Node* node, int64_t most_visits) noexcept nogil:
        cdef Node* child = node.first_child
        if not child:
            return
        if node.visits > most_visits or node.pending or not node.parent:
            while child:
                self.fold(child, most_visits)
                child = child.next_sibling
            return
        # The node keeps its visits, and takes what they found as its own opinion.
        self.release_children(node)
        node.own_logit = atanhf(0.9999 * node.value)
        node.own_lead = node.lead
        node.feature_count = node.child_count = 0
        line_up_edge(node)
