"""Running this project's own models without torch: a checkpoint's card, the search, the punctuator and ONNX Runtime."""
