import sys

import psutil
import pytest

from dacli.core import memory
from dacli.core.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these limits are Linux's")


def test_a_containers_limit_counts(tmp_path, monkeypatch):
    limit = tmp_path / "memory.max"
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [limit])
    limit.write_text("max\n")
    memory.require_memory(2e8, "this", "")
    limit.write_text(f"{psutil.Process().memory_info().rss + 10**8}\n")
    with pytest.raises(InputError, match=r"needs 0\.2 GB of memory and 0\.1 GB is free"):
        memory.require_memory(2e8, "this", "")


def test_ulimit_counts():
    process = psutil.Process()
    before = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 10**8, before[1]))
    try:
        assert memory.free_memory() == pytest.approx(1e8, rel=0.2)
    finally:
        process.rlimit(psutil.RLIMIT_AS, before)
