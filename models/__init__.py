"""The trained ONNX models. README.md beside them is their card."""
