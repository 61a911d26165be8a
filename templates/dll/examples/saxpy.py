"""Calls the library from Python. Give the path of the built library as the argument."""

import ctypes
import os
import sys


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    library = ctypes.CDLL(os.path.abspath(sys.argv[1]))
    floats = ctypes.POINTER(ctypes.c_float)
    library.@@identifier@@_saxpy.argtypes = [ctypes.c_float, floats, floats, ctypes.c_size_t]
    library.@@identifier@@_last_error.restype = ctypes.c_char_p

    x = (ctypes.c_float * 3)(1, 2, 3)
    y = (ctypes.c_float * 3)(10, 20, 30)
    if library.@@identifier@@_saxpy(2, x, y, len(x)) != 0:
        sys.exit(library.@@identifier@@_last_error().decode(errors="replace"))
    print(list(y))


if __name__ == "__main__":
    main()
