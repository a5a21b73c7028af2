import json
import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which the repository does not hold. CI must have it."""
    folder = os.environ.get("LSQ_DATA_DIR")
    if not folder or not (Path(folder) / "nist").is_dir():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("NOT TESTED: LSQ_DATA_DIR does not name a folder with the public test data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def r_values():
    return json.loads((Path(__file__).parent / "reference" / "r_values.json").read_text())
