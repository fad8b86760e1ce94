import os
import subprocess
import sys


def test_play_compiles_nothing_and_shows_the_same_episode(radzoo_cli, tmp_path):
    from radzoo.envs import grid, gymnasium_env

    gymnasium_env.TokenEnv().reset()
    assert grid._draw.signatures  # so that this process draws its map in compiled code
    arguments = ["play", "Go to token 3 while avoiding token 5, then go to token 7", "--seed=4"]
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    command = [sys.executable, "-m", "radzoo", *arguments]
    first_use = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)
    assert first_use.stdout == radzoo_cli(*arguments)
    assert not list(tmp_path.rglob("*.nbi"))
