"""The study of RAD embeddings against language embeddings, with its controls."""
