"""Compiles a Python solution, or the grader that imports it, into a folder of its own."""

import pathlib
import py_compile
import sys

source, beside, folder, *graded = (pathlib.Path(word).absolute() for word in sys.argv[1:])
try:
    for file in [*graded, source]:
        py_compile.compile(str(file), str(folder / "solution.pyc"), doraise=True)
except py_compile.PyCompileError as error:
    sys.exit(error.msg)

# The modules beside a source come last, so that none of them replaces one of Python's. But a grader
# must find the solution, even if that is called `numbers` or `queue`.
place = "0" if graded else "len(sys.path)"
(folder / "sitecustomize.py").write_text(f"import sys\nsys.path.insert({place}, {str(beside)!a})\n")
# The real interpreter, so that no launcher's time is counted.
(folder / "interpreter").write_bytes(sys.executable.encode())
