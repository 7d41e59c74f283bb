"""Compiling with Numba: when it happens, what is cached, and what lifegen assumes of Numba."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import lifegen
from lifegen.base.cores import count_cores
from lifegen.base.kernel_cache import KERNEL_PACKAGES, is_compiled
from tests.helpers import ENVIRONMENT, LIFEGEN, ROOT, cli, run, write

KERNEL = """
from lifegen.base.compiling import kernel
from lifegen.life.engines.bitwise import ADDED

@kernel
def add(number):
    return number + ADDED

print(add(1), "cached" if add.stats.cache_hits else "compiled")
"""


def test_a_kernel_is_compiled_again_when_a_module_that_it_uses_changes():
    shutil.copytree(ROOT / "lifegen", "lifegen", ignore=shutil.ignore_patterns("__pycache__"))
    module = Path("lifegen/life/engines/bitwise.py")
    source = module.read_text("utf-8")
    command = sys.executable, write("add.py", KERNEL)
    environment = ENVIRONMENT | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    write(module, f"{source}\nADDED = 1\n")
    assert run(*command, env=environment).stdout == "2 compiled\n"
    assert run(*command, env=environment).stdout == "2 cached\n"
    write(module, f"{source}\nADDED = 10\n")
    assert run(*command, env=environment).stdout == "11 compiled\n"


def test_kernels_import_only_from_the_packages_that_key_the_cache():
    sources = [path.read_text("utf-8") for path in ROOT.glob("lifegen/**/*.py")]
    with_kernels = "\n".join(source for source in sources if "@kernel" in source)
    imported = set(re.findall(r"(?m)^(?:from|import) lifegen\.(\w+)", with_kernels))
    assert {"base", "life"} <= imported <= set(KERNEL_PACKAGES)


def test_numba_still_names_its_cache_files_as_lifegen_expects():
    lifegen.evolve([(0, 0)], 1, engine="tiles")
    advice = "Numba's cache has another layout; update `is_compiled`, or every run seems the first"
    assert is_compiled("life/engines/tiles", "run"), advice
    assert not is_compiled("life/engines/tiles", "no_such_kernel"), advice


def test_numba_still_heeds_the_private_option_that_turns_off_reference_counting():
    from numba.core.errors import NumbaError

    from lifegen.base.compiling import inlined

    # Without reference counting, Numba refuses to make a list.
    with pytest.raises(NumbaError, match="NRT"):
        inlined(lambda: len([1, 2])).compile(())


@pytest.mark.skipif(count_cores() < 2, reason="needs a second core to compile on")
def test_the_process_that_compiles_ends_with_a_render_that_is_killed():
    command = [*LIFEGEN, "render", "acorn", "-oa.gif", "--set", "engine=tiles"]
    environment = ENVIRONMENT | {"NUMBA_CACHE_DIR": str(Path.cwd() / "cache")}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as render:
        while not (children := psutil.Process(render.pid).children()):
            assert render.poll() is None
            time.sleep(0.02)
        render.kill()
    with suppress(psutil.NoSuchProcess):
        while children[0].status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.02)
    assert not list(Path("cache").glob("encode*/*.nbc"))  # the last that it would have compiled


def test_a_methuselah_needs_no_compiling_and_is_the_same_either_way():
    command = "render", "acorn", "--set", "output.size=100", "-o"
    cold = cli(
        *command, "cold.gif", env=ENVIRONMENT | {"NUMBA_CACHE_DIR": str(Path.cwd() / "cache")}
    )
    assert "compiling" not in cold.stderr
    cli(*command, "tiles.gif", "--set", "engine=tiles")
    assert Path("cold.gif").read_bytes() == Path("tiles.gif").read_bytes()
