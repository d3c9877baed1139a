"""Compiles a Python solution, or the grader that imports it, into a folder of its own."""

import pathlib
import py_compile
import sys

words = (word.split("=", 1) for word in sys.argv[1:])
paths = {name: str(pathlib.Path(path).absolute()) for name, path in words}
folder = pathlib.Path(paths["dir"])


def compile_as_solution(file: str) -> None:
    try:
        py_compile.compile(file, str(folder / "solution.pyc"), doraise=True)
    except py_compile.PyCompileError as error:
        sys.exit(error.msg)


if "graded" in paths:
    compile_as_solution(paths["graded"])
compile_as_solution(paths["source"])

# Python sets `__file__` to the compiled file, but a checker looks for its data beside its source.
if "tool" in paths and b"__file__" in pathlib.Path(paths["source"]).read_bytes():
    code = f"compile(__import__('pathlib').Path({paths['source']!a}).read_bytes(), __file__, 'exec')"
    (folder / "start.py").write_text(f"__file__ = {paths['tool']!a}\nexec({code})\n")
    compile_as_solution(str(folder / "start.py"))

# The modules beside a source come last, so that none of them replaces one of Python's. But a grader
# must find the solution, even if that is called `numbers` or `queue`.
place = "0" if "graded" in paths else "len(sys.path)"
(folder / "sitecustomize.py").write_text(
    f"import sys\nsys.path.insert({place}, {paths['beside']!a})\nsys.path.append({paths['own']!a})\n"
)
# The real interpreter, so that no launcher's time is counted.
(folder / "interpreter").write_bytes(sys.executable.encode())
