"""How many cores this process may use, which in a container is fewer than the machine has."""


def available_cpus() -> int:
    """The least of the CPU affinity and the container's CPU limit, rounded up."""
    from loky import cpu_count

    return int(cpu_count())
