"""The write path: documents go to the store, and the index follows the store's sequence."""
