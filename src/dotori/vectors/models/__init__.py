"""Transformer models from Hugging Face or a folder, run by ONNX Runtime."""
