"""Alphabets, trees, Freeman chains, and the kernels that find edit scripts."""
