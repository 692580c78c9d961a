"""Times tadpole beside its peers and the memory floor. scripts/bench runs it."""
