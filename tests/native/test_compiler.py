import os
import subprocess
import sys

ANALYSE = """
from dotori.analysis.chunks import chunks_of
print(chunks_of(["oak elm"]).starts.tolist())
"""


def test_compiling_is_announced_and_happens_once(tmp_path):
    def run():
        environment = os.environ | {"DOTORI_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", ANALYSE]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    first, second = run(), run()
    assert first.stdout == second.stdout == "[0, 4, 7]\n"
    assert (first.stderr.count("Compiling"), second.stderr) == (1, "")
    assert any(tmp_path.rglob("*.nbc"))
