"""The values of one field in one segment, for filters, sorting and facets."""
