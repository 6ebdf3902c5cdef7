"""Nothing here is visible from Python: kernel.pxd is the interface."""
