"""Pre-processing and parsing, as the paper does them."""
