"""The Go Text Protocol, from both ends, and the CGOS client."""
