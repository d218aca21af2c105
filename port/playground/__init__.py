"""A page on which to watch descent. The browser only shows what the port computes and draws."""
