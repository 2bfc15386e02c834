"""What families are built from: counts, hashed tables and word lists."""
