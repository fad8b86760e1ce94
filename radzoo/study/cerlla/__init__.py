"""CERLLA's three experiments: sample efficiency, convergence and generalisation."""
