"""Rows in, verdicts or errors out, on a pool of processes: for the service and bulk scoring alike."""
