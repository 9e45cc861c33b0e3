"""The search page and the console: their templates, scripts and styles, and the layout."""
