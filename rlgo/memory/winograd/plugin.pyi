"""Nothing here is visible from Python: ONNX Runtime calls it."""
