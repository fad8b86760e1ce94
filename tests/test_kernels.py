import numpy as np

from radzoo.kernels import kernel


def test_a_kernel_runs_where_there_is_nowhere_to_keep_it():
    # Numba finds no folder for a function without a file, as for one in a read-only installation.
    namespace = {}
    exec(compile("def total(values): return values.sum()", "<nowhere>", "exec"), namespace)
    assert kernel(namespace["total"])(np.arange(4)) == 6
