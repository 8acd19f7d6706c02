import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets that DACLI_TEST_DATA names."""
    folder = os.environ.get("DACLI_TEST_DATA")
    if not folder:
        pytest.skip("DACLI_TEST_DATA is not set")
    return Path(folder)
