"""Types into a file through the language server, and prints what each edit cost, as JSON.

    python editor.py FILE EDITS

It runs in the virtualenv that holds the server. Each edit changes the body of the first reported
loop, which is the costliest place: that function is analysed, and its fixes are built, anew.
"""

import asyncio
import json
import sys
import tempfile
import time
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

#: Between an answer and the next key.
_PAUSE_SECONDS = 0.03
_SERVER = (
    "import os, sys; from iterlint.cli import language_server;"
    "open(sys.argv.pop(), 'w').write(str(os.getpid())); language_server()"
)


def resident_megabytes(pid_file: Path) -> float:
    status = Path(f"/proc/{pid_file.read_text()}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) * 1024 / 1e6


async def type_into(path: Path, edits: int, pid_file: Path) -> dict[str, list[float]]:
    client, answers = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: answers.put_nowait(p))
    await client.start_io(sys.executable, "-Ic", _SERVER, str(pid_file))
    root = Path.cwd().as_uri()
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=root))
    client.initialized(types.InitializedParams())
    uri, lines = path.as_uri(), path.read_text("utf-8").splitlines(keepends=True)
    item = types.TextDocumentItem(uri, "python", 0, "".join(lines))
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    found = (await answers.get()).diagnostics
    row = (
        next(r for r in range(found[0].range.end.line, len(lines)) if lines[r].endswith(":\n")) + 1
    )
    indent = lines[row].removesuffix(lines[row].lstrip())
    seconds, megabytes = [], []
    for version in range(1, edits + 1):
        text = "".join([*lines[:row], f"{indent}typed = {version}\n", *lines[row:]])
        document = types.VersionedTextDocumentIdentifier(version, uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        await asyncio.sleep(_PAUSE_SECONDS)
        start = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        answer = await answers.get()
        seconds.append(time.perf_counter() - start)
        megabytes.append(resident_megabytes(pid_file))
        if answer.version != version or len(answer.diagnostics) != len(found):
            raise SystemExit(f"edit {version} was answered wrongly: {answer}")
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return {"seconds": seconds, "megabytes": megabytes}


if __name__ == "__main__":
    with tempfile.NamedTemporaryFile() as scratch:
        costs = asyncio.run(
            type_into(Path(sys.argv[1]).resolve(), int(sys.argv[2]), Path(scratch.name))
        )
    print(json.dumps(costs))
