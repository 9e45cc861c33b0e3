"""Train the search ranker, from clicks or from judgments."""
