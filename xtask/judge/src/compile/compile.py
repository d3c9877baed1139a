"""Compiles a Python solution into a folder of its own."""

import pathlib
import py_compile
import sys

source, beside, folder = (pathlib.Path(word).absolute() for word in sys.argv[1:])
try:
    py_compile.compile(str(source), str(folder / "solution.pyc"), doraise=True)
except py_compile.PyCompileError as error:
    sys.exit(error.msg)

# The modules beside the source come last, so that none of them replaces one of Python's.
(folder / "sitecustomize.py").write_text(f"import sys\nsys.path.append({str(beside)!a})\n")
# The real interpreter, so that no launcher's time is counted.
(folder / "interpreter").write_bytes(sys.executable.encode())
