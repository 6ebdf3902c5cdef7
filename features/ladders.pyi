"""Only Cython calls this module; ladders.pxd has its interface."""
