"""Filtering a corpus: each shard is scored, and then copied without the rows that were rejected."""
