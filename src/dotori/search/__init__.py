"""The search funnel, from a request to its results."""
