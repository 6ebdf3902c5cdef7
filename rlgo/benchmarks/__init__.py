"""Speed and memory of the hot paths, as `rlgo bench` reports them."""
