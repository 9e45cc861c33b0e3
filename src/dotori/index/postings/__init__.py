"""The inverted lists of one segment, with the kernels that write and read them."""
