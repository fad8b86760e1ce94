"""Cards, loading and export: a release is data."""
