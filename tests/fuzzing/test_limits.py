import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="It caps memory as Linux does.")
def test_each_stated_limit_refuses_under_a_memory_cap(tmp_path):
    command = [sys.executable, Path(__file__).with_name("outsize.py"), tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-100:] + done.stderr
