"""The values that every layer shares: documents, queries, filters, settings and errors."""
