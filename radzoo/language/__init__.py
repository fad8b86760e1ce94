"""Language models, and the ways between tasks and English that use them."""
