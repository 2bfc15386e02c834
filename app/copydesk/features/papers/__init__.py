"""The families that only the papers use."""
