"""Time the kit against its peers. Run `make bench`; docs/performance.md has the method."""
