"""`make bench` times the product beside its peers. docs/benchmarks.md gives the method and the figures."""
