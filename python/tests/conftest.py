from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def background():
    with ThreadPoolExecutor() as pool:
        yield pool.submit
