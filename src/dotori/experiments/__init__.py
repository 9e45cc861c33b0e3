"""A/B tests and interleaving: who gets which arm, and what the evidence says."""
