"""Runs Python cells for the server. docs/reference/tools.md describes the protocol.

Until a cell needs more, it imports only what is built into the interpreter: json,
ast or traceback would each take longer to load than Python takes to start.
"""

from __future__ import annotations

import _ast
import _json
import _thread
import marshal
import os
import sys
from contextvars import ContextVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from asyncio import AbstractEventLoop
    from collections.abc import Callable
    from types import CodeType
    from typing import Any, NoReturn, TextIO
else:
    import _signal as signal

CHUNK = 4000  # so that a write is atomic, and no other process's output lands inside it
MAX_TEXT = 100_000  # the server keeps less
IS_COROUTINE = 0x80
IMAGE_SIGNATURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}


# A task inherits the cell that it was made in, and a thread has none.
CELL: ContextVar[object] = ContextVar("cell", default=None)


class ToolError(Exception):
    """The server refused a call of a tool."""


class Decoding:
    """What _json needs to know in order to read JSON."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


class Channel:
    """The server, which writes to standard input and reads standard output."""

    def __init__(self) -> None:
        self.mark = os.environ.pop("AGORA_MARK").encode()
        self.requests, self.out = open(os.dup(0), "rb"), os.dup(1)  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.scan = _json.make_scanner(Decoding)  # type: ignore[arg-type]
        self.lock, self.calls = _thread.allocate_lock(), 0

    def close(self) -> None:
        self.requests.close()
        os.close(self.out)

    def receive(self, key: str) -> dict[str, Any]:
        """Skips what an interrupted call has left unread."""
        while line := self.requests.readline():
            try:
                message = self.scan(line.decode(), 0)[0]
            except (StopIteration, ValueError):
                continue
            if isinstance(message, dict) and key in message:
                return message
        os._exit(0)

    def send(self, text: str) -> None:
        flush()
        data = text.encode()
        for start in range(0, len(data), CHUNK):
            flags = (start == 0) + 2 * (start + CHUNK >= len(data))
            os.write(self.out, b"%s%d%s\n" % (self.mark, flags, data[start : start + CHUNK]))

    def finish(self, **fields: str) -> None:
        quoted = (f'"{key}":{_json.encode_basestring_ascii(clip(text))}' for key, text in fields.items())
        self.send('{"done":{' + ",".join(quoted) + "}}")

    def call(self, name: str, arguments: object = None) -> Any:
        with self.lock:
            self.calls += 1
            self.send(to_json({"call": name, "id": self.calls, "arguments": arguments}))
            while (reply := self.receive("replyTo"))["replyTo"] != self.calls:
                pass
        if "error" in reply:
            raise ToolError(reply["error"])
        return reply["result"]


class Tool:
    """The agent's view of the market."""

    def __init__(self, channel: Channel) -> None:
        self._call = channel.call
        self._cell: object = None

    def _begin_cell(self) -> None:
        self._cell = object()
        CELL.set(self._cell)

    def _act(self, name: str, arguments: object) -> Any:
        if CELL.get() is not self._cell:
            raise ToolError(f"tool.{name} cannot be called from a thread, or from what an earlier cell has left running")
        return self._call(name, arguments)

    def offers(self) -> Any:
        return self._call("offers")

    def goals(self) -> Any:
        return self._call("goals")

    def money(self) -> Any:
        return self._call("money")

    def query(self, topic: str | dict[str, Any] = "", seller: str | None = None, **more: Any) -> Any:
        return self._act("query", {"seller": seller, **(topic if isinstance(topic, dict) else {"topic": topic}), **more})

    def submit_plan(self, actions: object) -> None:
        self._act("submit_plan", actions)


class Kernel:
    def __init__(self) -> None:
        self.channel = Channel()
        # Cells live in a module of their own, where pickle and dataclasses look for them.
        self.module = type(sys)("__main__")
        self.tool, self.output = Tool(self.channel), open_output()
        self.loop: AbstractEventLoop | None = None
        self.sources: dict[str, str] = {}
        self.running = False

    def serve(self) -> None:
        pid = os.getpid()
        while True:
            request = self.channel.receive("code")
            signal.signal(signal.SIGINT, self.interrupt)
            code, inputs = request["code"], request.get("inputs")
            outcome = self.attempt(self.cell, code) if inputs is None else self.attempt(self.script_apart, code, inputs)
            if os.getpid() != pid:  # the cell forked
                flush()
                os._exit(0)
            self.channel.finish(**outcome)

    def interrupt(self, *_: object) -> None:
        if self.running:
            raise KeyboardInterrupt

    def attempt(self, work: Callable[..., dict[str, str]], *arguments: object) -> dict[str, str]:
        try:
            try:
                self.running = True
                return work(*arguments)
            finally:
                self.running = False
        except BaseException as error:  # noqa: BLE001
            return {"error": clip(self.explain(error))}

    def cell(self, code: str) -> dict[str, str]:
        # The last cell may have given these names another meaning.
        vars(self.module).update(tool=self.tool, display=self.display, ToolError=ToolError)
        sys.stdout = sys.stderr = self.output = open_output() if self.output.closed else self.output
        self.tool._begin_cell()
        value = self.run(code, f"<cell {len(self.sources) + 1}>")
        return {"value": "" if value is None else repr(value)}

    def script_apart(self, code: str, inputs: dict[str, object]) -> dict[str, str]:
        """Runs a script in a copy of this process, so that nothing it changes is seen by the next."""
        for module in ("datetime", "decimal", "json", "math", "traceback"):
            __import__(module)  # once, and not in every copy
        if not hasattr(os, "fork"):
            return self.script(code, inputs)
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            try:
                self.channel.close()
                with open(writing, "wb") as pipe:
                    pipe.write(marshal.dumps(self.attempt(self.script, code, inputs)))
            finally:
                os._exit(0)
        os.close(writing)
        try:
            with open(reading, "rb") as answer:
                outcome: dict[str, str] = marshal.loads(answer.read(4 * MAX_TEXT + 1000))
                return outcome
        except EOFError:
            return {"error": "the script ended its process"}
        except KeyboardInterrupt:
            os.kill(child, 9)
            raise
        finally:
            os.waitpid(child, 0)

    def script(self, code: str, inputs: dict[str, object]) -> dict[str, str]:
        sys.modules["__main__"] = self.module = type(sys)("__main__")
        vars(self.module).update(inputs)
        self.run(code, "<script>")
        if "result" not in vars(self.module):
            return {"error": "the script did not set the variable result"}
        data = to_json(self.module.result, exact)
        return {"data": data} if len(data) <= MAX_TEXT else {"error": f"result is too large: the limit is {MAX_TEXT} bytes of JSON"}

    def run(self, code: str, name: str) -> object:
        self.sources[name] = code = unindent(code)
        flags = _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        tree: Any = compile(code, name, "exec", flags | _ast.PyCF_ONLY_AST, dont_inherit=True)
        if code.startswith(INDENTED):
            tree.body[:1] = tree.body[0].body
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], _ast.Expr) else None
        statements = compile(tree, name, "exec", flags, dont_inherit=True)
        expression = last and compile(_ast.Expression(last.value), name, "eval", flags, dont_inherit=True)
        self.evaluate(statements)
        return self.evaluate(expression) if expression else None

    def evaluate(self, code: CodeType) -> object:
        value = eval(code, vars(self.module))
        if not code.co_flags & IS_COROUTINE:
            return value
        import asyncio

        if self.loop is None or self.loop.is_closed():
            self.loop = asyncio.new_event_loop()
        task = self.loop.create_task(value)
        try:
            return self.loop.run_until_complete(task)
        finally:
            task.cancel()  # or an interrupted cell would go on in the next

    def explain(self, error: BaseException) -> str:
        import linecache
        import traceback

        if isinstance(error, SystemExit):
            return (
                f"SystemExit: the code called exit({'' if error.code is None else repr(error.code)}), which counts as failing: remove that"
            )
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self.sources]
        lines = [line.rstrip() for line in traceback.format_exception_only(type(error), error)]
        for frame in frames[-8:]:
            source = self.sources[frame.filename]
            linecache.cache[frame.filename] = (len(source), None, source.splitlines(True), frame.filename)
            lines.append(f"  {frame.filename}, line {frame.lineno}: {linecache.getline(frame.filename, frame.lineno or 0).strip()}")
        return "\n".join(lines)

    def display(self, *values: object) -> None:
        """Shows JSON values, images as bytes, and what has _repr_png_ or savefig."""
        for value in values:
            shown: object = image(value) or {"type": "application/json", "data": value}
            self.channel.send(to_json({"display": shown}))


INDENTED = "if True:\n"


def unindent(code: str) -> str:
    def is_indented(text: str) -> bool:
        return next((line[0] in " \t" for line in text.splitlines() if line.strip() and line.lstrip()[0] != "#"), False)

    if not is_indented(code):
        return code
    import textwrap

    # A string or a comment that reaches the margin keeps dedent from doing anything.
    return INDENTED + code if is_indented(code := textwrap.dedent(code)) else code


def image(value: Any) -> dict[str, str] | None:
    import base64
    import io

    if hasattr(value, "savefig"):
        value.savefig(buffer := io.BytesIO(), format="png")
        value = buffer.getvalue()
    elif hasattr(value, "_repr_png_"):
        value = value._repr_png_()
    if not isinstance(value, (bytes, bytearray)):
        return None
    for signature, kind in IMAGE_SIGNATURES.items():
        if value.startswith(signature):
            return {"type": kind, "data": base64.b64encode(value).decode()}
    raise ValueError("display() takes bytes only if they are a PNG, JPEG or GIF image")


def exact(value: Any) -> object:
    """Converts what has one obvious form in JSON."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "as_integer_ratio"):
        return float(value)
    if isinstance(value, (set, frozenset, range)):
        return list(value)
    raise TypeError(f"a {type(value).__name__} is not a JSON value")


def lenient(value: object) -> object:
    try:
        return exact(value)
    except TypeError:
        return str(value)


def to_json(value: object, convert: Callable[[object], object] = lenient) -> str:
    import json

    return json.dumps(value, default=convert, allow_nan=False, separators=(",", ":"))


def clip(text: str) -> str:
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT // 2]}…{text[-MAX_TEXT // 2 :]}"


def open_output() -> TextIO:
    return open(1, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):  # a cell has closed or replaced it
            pass


def no_input(*_: object) -> NoReturn:
    raise EOFError("input() cannot be used: a cell has nobody to ask")


def leave(code: object = None) -> NoReturn:
    """Unlike the usual exit(), it leaves standard input open."""
    raise SystemExit(code)


def main() -> None:
    kernel = Kernel()
    vars(sys.modules["builtins"]).update(input=no_input, exit=leave, quit=leave)
    sys.modules["agora_runner"], sys.modules["__main__"] = sys.modules["__main__"], kernel.module
    # A file in the scratch folder can be imported, but cannot hide a library.
    sys.path.append(sys.path.pop(0))
    # One stream keeps the order of what is written to both.
    sys.stdout = sys.stderr = kernel.output
    kernel.channel.finish()
    kernel.serve()


if __name__ == "__main__":
    main()
