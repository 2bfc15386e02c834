import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="Only Linux has CPU affinity.")
def test_a_process_pinned_to_one_core_has_one():
    script = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "from copydesk.cpus import available_cpus; print(available_cpus())"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"1"
