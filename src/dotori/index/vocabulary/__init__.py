"""The real words of a segment, for respelling and completing what people type."""
