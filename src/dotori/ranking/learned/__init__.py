"""The search ranker as requests use it: its features, its click signals, and its trees."""
