"""Says where this interpreter really is, and compiles the runner on standard input for it."""

import base64
import json
import marshal
import os
import sys


def main() -> None:
    if sys.implementation.name != "cpython" or sys.version_info < (3, 9):
        sys.exit("CPython 3.9 or later is needed")
    # Not the prefixes as a whole: a virtualenv may have been made in a project's folder.
    prefixes = dict.fromkeys([sys.prefix, sys.base_prefix])
    readable = [os.path.join(prefix, name) for prefix in prefixes for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    readable += [os.path.realpath(sys.executable), "/etc/python{}.{}".format(*sys.version_info)]
    runner = marshal.dumps(compile(sys.stdin.buffer.read(), "<runner>", "exec"))
    print(json.dumps({"path": sys.executable, "readable": readable, "runner": base64.b64encode(runner).decode()}))


if __name__ == "__main__":
    main()
