"""The frozen models written out as ONNX graphs, which a CPU runs at eight bits."""
