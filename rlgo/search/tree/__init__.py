"""The tree search that the deep player and its self-play share.

In reading order: nodes (storage), batch (positions on their way through the network), cache,
tree (PUCT and the short-term memory), gumbel (the root's schedule in self-play).
"""
