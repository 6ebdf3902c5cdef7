"""A faster 3×3 convolution for ONNX Runtime, on processors with AVX2.

Winograd's method (Lavin and Gray 2016) gets 3×3 outputs from a 5×5 window with 25 products for
each pair of channels, where a plain convolution takes 81. `graph.py` puts it into a network.
"""
