"""The language server: what an editor sends, and when its files are checked."""

from __future__ import annotations

import asyncio
import gc
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from iterlint import __version__
from iterlint.editing import OpenFiles
from iterlint.errors import InternalError, UsageError
from iterlint.finding import Finding
from iterlint.report import protocol
from iterlint.report.terminal import printable
from iterlint.source.lines import Lines
from iterlint.source.read import is_notebook

#: Long enough for the changes that are already on their way to arrive.
_PAUSE_SECONDS = 0.001
#: Until typing stops for this long, only the edited function is checked.
_LULL_SECONDS = 0.2
_WATCHED = "**/*.{py,pyi,toml,json,cfg}"

Check = Callable[[str], list[Finding]]


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: pygls would misplace a change after a form feed, which ends a line for it.
        super().__init__("iterlint", __version__, types.TextDocumentSyncKind.Full)
        self.files = OpenFiles((), self._warn)
        #: By path, the name by which the client knows each open file.
        self._uris: dict[str, str] = {}
        self._published: dict[str, list[types.Diagnostic]] = {}
        #: The files that have been edited or opened since they were last answered for.
        self._awaited: dict[str, None] = {}
        self._has_read_files = False
        self._checking: asyncio.Task[None] | None = None

    def start(self) -> None:
        folders = [folder.uri for folder in self.workspace.folders.values()]
        uris = filter(None, (*folders, self.workspace.root_uri))
        self.files = OpenFiles([*filter(None, map(_path_of, uris))], self._warn)
        watching = getattr(self.client_capabilities.workspace, "did_change_watched_files", None)
        if watching and watching.dynamic_registration:
            watchers = [types.FileSystemWatcher(_WATCHED)]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            self.client_register_capability(
                types.RegistrationParams([types.Registration("iterlint", method, options)])
            )

    def settle(self, uri: str) -> None:
        if (path := _path_of(uri)) and not is_notebook(path):
            self._uris[path] = uri
            self.files.settle(path, self._text(path))
            self._has_read_files = True
            self._check_soon(path)

    def edit(self, uri: str) -> None:
        if (path := _path_of(uri)) in self._uris and self.files.edit(path, self._text(path)):
            self._check_soon(path)

    def close(self, uri: str) -> None:
        if (path := _path_of(uri)) in self._uris:
            del self._uris[path]
            self._published.pop(path, None)
            self.files.close(path)
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
            self._check_soon()

    def catch_up(self) -> None:
        self.files.expect_changes_on_disk()
        self._check_soon()

    def quick_fixes(self, uri: str, wanted: types.Range) -> list[types.CodeAction]:
        path = self._current(uri)
        if not path:
            return []
        code, document = self.files.source(path).text, self._documents()
        return [
            action
            for finding in self.files.findings(path)
            if finding.location.row - 1 <= wanted.end.line
            and wanted.start.line <= finding.end_location.row - 1
            for action in protocol.quick_fixes(finding, uri, code, document)
        ]

    def explain(self, uri: str, row: int) -> types.Hover | None:
        """Only on a loop's header or a finding, so that other hovers are not crowded out."""
        path = self._current(uri)
        if not path:
            return None
        rows = [(f.location.row, f.end_location.row) for f in self.files.findings(path)]
        is_loop = Lines(self.files.source(path).text).has_loop_on(row)
        is_wanted = is_loop or any(first <= row <= last for first, last in rows)
        found = [e for e in self.files.explain(path, row) if e.remarks] if is_wanted else []
        return protocol.hover(found) if found else None

    def _check_soon(self, path: str | None = None) -> None:
        if path:
            self._awaited[path] = None
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.ensure_future(self._check_all())

    async def _check_all(self) -> None:
        """Any open file may consume what has changed. A new change starts this again."""
        await self._publish_each(reversed(self._awaited), self.files.first_findings)
        await asyncio.sleep(_PAUSE_SECONDS)
        self._collect_garbage()
        await asyncio.sleep(_LULL_SECONDS)
        await self._publish_each(self._uris, self.files.findings)

    async def _publish_each(self, paths: Iterable[str], check: Check) -> None:
        for path in list(paths):
            await asyncio.sleep(_PAUSE_SECONDS)
            if path in self._uris and self._current(self._uris[path]):
                self._publish(path, check)

    def _collect_garbage(self) -> None:
        """What is left after a save is likely to stay, so only the next save looks at it again."""
        if self._has_read_files:
            gc.unfreeze()
        gc.collect()
        if self._has_read_files:
            gc.freeze()
        self._has_read_files = False

    def _publish(self, path: str, check: Check) -> None:
        try:
            document = self._documents()
            found = [protocol.diagnostic(f, document) for f in check(path)]
        except (UsageError, InternalError) as error:
            found = [protocol.failure(str(error))]
        if path in self._awaited or found != self._published.get(path):
            self._awaited.pop(path, None)
            self._published[path], uri = found, self._uris[path]
            version = self.workspace.get_text_document(uri).version
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found, version)
            )

    def _current(self, uri: str) -> str | None:
        """The path of an open file, unless it is half typed."""
        path = _path_of(uri)
        return path if path in self._uris and self.files.texts[path] == self._text(path) else None

    def _text(self, path: str) -> str:
        return self.workspace.get_text_document(self._uris[path]).source

    def _documents(self) -> Callable[[str], protocol.Document]:
        files, measure = self.files, self.workspace.position_codec.client_num_units
        return cache(
            lambda p: protocol.Document(files.texts.get(p) or files.source(p).text, measure)
        )

    def _warn(self, problem: str) -> None:
        message = f"iterlint: {printable(problem)}"
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))


def _path_of(uri: str) -> str:
    """Empty for what is not a file, such as a notebook's cell."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.abspath(path) if path else ""


def serve() -> None:
    """On stdin and stdout, until the client leaves."""
    server = Server()
    feature = server.feature

    @feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        server.start()

    @feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.settle(params.text_document.uri)

    @feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        server.settle(params.text_document.uri)

    @feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        server.edit(params.text_document.uri)

    @feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.close(params.text_document.uri)

    @feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        server.catch_up()

    @feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
    )
    def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
        with suppress(UsageError, InternalError):  # A diagnostic has told of it.
            return server.quick_fixes(params.text_document.uri, params.range)
        return []

    @feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        with suppress(UsageError, InternalError):
            return server.explain(params.text_document.uri, params.position.line + 1)
        return None

    gc.disable()  # `Server` collects garbage while nobody is waiting.
    server.start_io()
