"""Search by meaning: models that embed text, passages, and the index of their vectors."""
