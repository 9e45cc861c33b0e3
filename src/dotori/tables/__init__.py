"""Files of records, read as people save them."""
