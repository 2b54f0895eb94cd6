"""The method in PyTorch and NumPy. Nothing here knows spaCy."""
