"""CERLLA's language side: Boolean expressions, and two ways from a mission to one."""
