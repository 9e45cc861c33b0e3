"""The search page: its template, its scripts and styles, and the layout that suits a collection."""
