"""Ask/tell optimisation of lab experiments."""
