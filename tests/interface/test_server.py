"""`iterlint-lsp`, driven through pygls's client over its stdin and stdout."""

import asyncio
import subprocess
import sys
from collections import defaultdict
from contextlib import asynccontextmanager
from functools import wraps

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from sandbox import BROKEN, BUG, CONSUMER, FIXED, PRODUCER

START = "import sys; from iterlint.cli import language_server; sys.exit(language_server())"
IMPORTING = f"from feed import pages\n\n\n{CONSUMER}"
HARMLESS = "def pages(api):\n    yield api.get(), None\n"
PATIENCE = 60


class Editor:
    def __init__(self, root):
        self.root = root
        self.client = LanguageClient("test", "1")
        self.published = defaultdict(asyncio.Queue)
        self.registered = []
        self._version = 0

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published[params.uri].put_nowait(params)

        @self.client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def registered(params):
            self.registered += params.registrations

    def uri(self, name):
        return (self.root / name).as_uri()

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    async def open(self, name, text=None):
        text = (self.root / name).read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(self.uri(name), "python", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics(name)

    def type(self, name, text):
        self._version += 1
        document = types.VersionedTextDocumentIdentifier(self._version, self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return self._version

    def save(self, name):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.document(name)))

    def notice(self, name):
        event = types.FileEvent(self.uri(name), types.FileChangeType.Changed)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    async def next(self, name):
        return await asyncio.wait_for(self.published[self.uri(name)].get(), PATIENCE)

    async def diagnostics(self, name):
        return list((await self.next(name)).diagnostics)

    async def codes(self, name):
        return [diagnostic.code for diagnostic in await self.diagnostics(name)]

    async def actions(self, name, at):
        params = types.CodeActionParams(self.document(name), at, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    async def hover(self, name, line):
        params = types.HoverParams(self.document(name), types.Position(line, 4))
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value


@asynccontextmanager
async def editing(project, encoding="utf-16"):
    editor = Editor(project.root)
    await editor.client.start_io(sys.executable, "-c", START, "--stdio")
    watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
    capabilities = types.ClientCapabilities(
        workspace=types.WorkspaceClientCapabilities(did_change_watched_files=watching),
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
    )
    try:
        params = types.InitializeParams(capabilities, root_uri=project.root.as_uri())
        await asyncio.wait_for(editor.client.initialize_async(params), PATIENCE)
        editor.client.initialized(types.InitializedParams())
        yield editor
    finally:
        await asyncio.wait_for(editor.client.shutdown_async(None), PATIENCE)
        editor.client.exit(None)
        await editor.client.stop()


def in_event_loop(test):
    return wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


def applied(text, action, encoding="utf-16"):
    """As a client does it, counting in its own units."""
    codec, size = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1), "utf-32": ("utf-32-le", 4)}[
        encoding
    ]
    lines = [f"{line}\n".encode(codec) for line in text.split("\n")]
    data, (edits,) = text.encode(codec), action.edit.changes.values()

    def offset(position):
        return sum(map(len, lines[: position.line])) + size * position.character

    for edit in reversed(edits):
        start, end = offset(edit.range.start), offset(edit.range.end)
        data = data[:start] + edit.new_text.encode(codec) + data[end:]
    return data.decode(codec)


@in_event_loop
async def test_findings_come_and_go_while_typing(project):
    project.write({"app.py": FIXED})
    async with editing(project) as editor:
        assert await editor.open("app.py") == []
        version = editor.type("app.py", BUG)
        answer = await editor.next("app.py")
        (found,) = answer.diagnostics
        assert (answer.version, found.code, found.source) == (version, "ITL102", "iterlint")
        assert found.range == types.Range(types.Position(9, 19), types.Position(9, 29))
        (found,) = await editor.diagnostics("app.py")
        assert "\nhelp: log the error and go on: " in found.message
        editor.type("app.py", FIXED)
        assert await editor.codes("app.py") == []


@in_event_loop
async def test_a_consumer_follows_its_producer(project):
    project.write({"pyproject.toml": "", "feed.py": HARMLESS, "app.py": IMPORTING})
    async with editing(project) as editor:
        assert await editor.open("app.py") == await editor.open("feed.py") == []
        editor.type("feed.py", PRODUCER)
        (found,) = await editor.diagnostics("app.py")
        (related,) = found.related_information
        assert (related.location.uri, related.location.range.start.line) == (
            editor.uri("feed.py"),
            5,
        )
        closed = types.DidCloseTextDocumentParams(editor.document("feed.py"))
        editor.client.text_document_did_close(closed)
        assert await editor.codes("app.py") == []


@in_event_loop
async def test_the_edited_function_is_answered_for_first_and_the_others_follow(project):
    project.write({"app.py": BUG})
    async with editing(project) as editor:
        await editor.open("app.py")
        editor.type("app.py", BUG.replace("    for cursor", "    api.open()\n    for cursor"))
        (moved,) = await editor.diagnostics("app.py")
        assert moved.range.start.line == 10
        editor.type("app.py", BUG.replace("yield None, exc", "raise"))
        while found := await editor.diagnostics("app.py"):
            assert [diagnostic.code for diagnostic in found] == ["ITL102"]


@in_event_loop
async def test_changes_on_disk_are_followed(project):
    project.write({"pyproject.toml": "", "app.py": IMPORTING})
    async with editing(project) as editor:
        assert await editor.open("app.py") == []
        assert [r.method for r in editor.registered] == [types.WORKSPACE_DID_CHANGE_WATCHED_FILES]
        for producer, codes in ((PRODUCER, ["ITL102"]), (HARMLESS, []), (PRODUCER, ["ITL102"])):
            project.write({"feed.py": producer})
            editor.notice("feed.py")
            assert await editor.codes("app.py") == codes


@in_event_loop
async def test_a_new_override_is_followed(project):
    base = "class Feed:\n    def pages(self, api):\n        raise NotImplementedError\n"
    method = "".join(
        f"    {line}\n" for line in PRODUCER.replace("(api)", "(self, api)").split("\n")
    )
    consumer = "from base import Feed\n\n" + CONSUMER.replace("w(api", "w(api, feed: Feed").replace(
        "in pages", "in feed.pages"
    )
    project.write({"pyproject.toml": "", "base.py": base, "web.py": "", "app.py": consumer})
    async with editing(project) as editor:
        assert await editor.open("app.py") == await editor.open("web.py") == []
        editor.type("web.py", f"from base import Feed\n\nclass Web(Feed):\n{method}")
        assert await editor.codes("app.py") == ["ITL102"]


@in_event_loop
async def test_half_typed_code_is_passed_over_until_it_is_saved(project):
    project.write({"app.py": BUG})
    async with editing(project) as editor:
        (found,) = await editor.open("app.py")
        for ending in ("def f(", 'text = "', "for", "  x = 1", "\0", "(" * 5000, "class A:"):
            editor.type("app.py", f"{BUG}{ending}")
            assert not await editor.actions("app.py", found.range)
            assert await editor.hover("app.py", 9) is None
        version = editor.type("app.py", f"{BUG}x = 1\n")
        assert (await editor.next("app.py")).version == version
        editor.type("app.py", BROKEN)
        project.write({"app.py": BROKEN})
        editor.save("app.py")
        assert await editor.codes("app.py") == ["ITL999"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@in_event_loop
async def test_quick_fixes_land_right_after_text_that_is_not_ascii(project, encoding):
    text = BUG.replace("page, _", "pägé𠮷, _").replace("(page)", "(pägé𠮷)")
    text = f"# 😀\f\u2028\n{text}".replace("\n", "\r\n")
    async with editing(project, encoding) as editor:
        (found,) = await editor.open("not_saved.py", text)
        actions = await editor.actions("not_saved.py", found.range)
        assert [(action.title.partition(": ")[2], action.is_preferred) for action in actions] == [
            ("Log the error and go on", True),
            ("Raise the error", False),
            ("Remember the error and raise it at the end", False),
            ("Ignore it with `# noqa: ITL102`", False),
        ]
        raising = "pägé𠮷, err in pages(api):\r\n        if err:\r\n            raise err\r\n"
        expected = text.replace("pägé𠮷, _ in pages(api):\r\n", raising)
        assert applied(text, actions[1], encoding) == expected
        for action in actions:
            editor.type("not_saved.py", applied(text, action, encoding))
            assert await editor.codes("not_saved.py") == []


@in_event_loop
async def test_a_hover_on_a_loop_says_why(project):
    project.write({"app.py": FIXED})
    async with editing(project) as editor:
        await editor.open("app.py")
        text = await editor.hover("app.py", 9)
        assert "`pages`" in text
        assert f"[app\\.py:11]({editor.uri('app.py')}#L11)" in text
        assert await editor.hover("app.py", 10) is await editor.hover("app.py", 99) is None


@in_event_loop
async def test_the_config_and_the_baseline_are_the_commands(project):
    project.write({"app.py": BUG, "tests/test_app.py": BUG, "old/app.py": BUG})
    project.iterlint("app.py", "--write-baseline", "accepted.json")
    project.configure('baseline = "accepted.json"\nextend-exclude = ["old"]')
    async with editing(project) as editor:
        for name in ("app.py", "tests/test_app.py", "old/app.py"):
            assert await editor.open(name) == []
        editor.type("app.py", BUG + CONSUMER.replace("show", "copy"))
        (found,) = await editor.diagnostics("app.py")
        assert found.range.start.line == 12
        project.configure("selct = []")
        editor.notice("pyproject.toml")
        (found,) = await editor.diagnostics("app.py")
        assert "this file was not checked" in found.message
        assert "did you mean `select`" in found.message
        project.configure('ignore = ["ITL102"]')
        editor.notice("pyproject.toml")
        assert await editor.codes("app.py") == []


def test_a_missing_extra_is_named():
    command = [sys.executable, "-c", f"import sys; sys.modules['pygls'] = None; {START}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "install iterlint with its extra `lsp`" in done.stderr
