"""Drives `--lsp` with pytest-lsp, which also checks each message against what Neovim supports."""

import asyncio
import json

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from support import KERNEL, LAUNCH, LINT, ROWS, SIZED, cut, edited, run, write

pytestmark = pytest.mark.asyncio
OPTIONS = ["--cuda-path=none", "--select=narrow-block,partial-warp,strided-access"]
PATIENCE = 120


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig([str(LINT), "--lsp", *OPTIONS]))
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("neovim")
    await lsp_client.initialize_session(types.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig([str(LINT), "--lsp", "--stdio", "--cuda-path=none"])
)
async def stdio_client(lsp_client: pytest_lsp.LanguageClient):
    """With all rules, and the flag that VS Code's client adds."""
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


class Buffer:
    def __init__(self, client, path, text=None):
        self.client, self.uri, self.version = client, path.as_uri(), 1
        self.id = types.TextDocumentIdentifier(self.uri)
        self.text = path.read_text() if text is None else text
        item = types.TextDocumentItem(self.uri, "cuda", 1, self.text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, text):
        self.text, self.version = text, self.version + 1
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                text_document=types.VersionedTextDocumentIdentifier(self.version, self.uri),
                content_changes=[types.TextDocumentContentChangeWholeDocument(text)],
            )
        )

    def position(self, needle):
        before = self.text[: self.text.index(needle)].split("\n")
        return types.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)

    async def actions(self, at):
        params = types.CodeActionParams(self.id, types.Range(at, at), types.CodeActionContext([]))
        return await asyncio.wait_for(self.client.text_document_code_action_async(params), PATIENCE)

    async def diagnostics(self):
        # A request is answered only once the present text's diagnostics are out.
        await self.actions(types.Position(0, 0))
        return self.client.diagnostics[self.uri]

    async def messages(self):
        return "\n".join(diagnostic.message for diagnostic in await self.diagnostics())

    async def hears(self, words):
        """Sends nothing, so the server has to notice a change by itself."""
        async with asyncio.timeout(PATIENCE):
            while not any(words in d.message for d in self.client.diagnostics.get(self.uri, [])):
                await asyncio.sleep(0.02)

    def hover(self, needle):
        params = types.HoverParams(self.id, self.position(needle))
        return self.client.text_document_hover_async(params)

    def apply(self, action):
        edits = action.edit.changes[self.uri]
        self.type(edited(self.text, [(*ends(edit.range), edit.new_text) for edit in edits]))


def ends(span):
    return (span.start.line, span.start.character), (span.end.line, span.end.character)


async def test_unsaved_text_gets_diagnostics_in_utf16_columns(client, tmp_path):
    text = (KERNEL + LAUNCH).replace("  copy<<<", "\t/* é😀 */ copy<<<").replace("\n", "\r\n")
    buffer = Buffer(client, tmp_path / "nëw file.cu", text)
    [diagnostic] = await buffer.diagnostics()
    assert diagnostic.code == "narrow-block"
    assert diagnostic.severity == types.DiagnosticSeverity.Warning
    assert cut(text, *ends(diagnostic.range)[0])[1].startswith("block>>>")
    assert 4 in [note.location.range.start.line for note in diagnostic.related_information]
    buffer.type(text.replace("4, 64", "64, 4"))
    assert not await buffer.diagnostics()


async def test_quick_fixes_mend_or_hide_the_finding(client, tmp_path):
    text = (KERNEL + LAUNCH).replace("  const dim3 block", "  /* é😀 */ const dim3 block")
    buffer = Buffer(client, tmp_path / "a.cu", text)
    *fixes, hide = await buffer.actions(buffer.position("copy<<<"))
    buffer.apply(hide)
    assert "  // NOLINTNEXTLINE(narrow-block)\n  copy<<<" in buffer.text
    assert not await buffer.diagnostics()

    [fix] = fixes
    assert fix.is_preferred
    buffer.text = text
    buffer.apply(fix)
    assert not await buffer.diagnostics()
    write(tmp_path, {"a.cu": text})
    run(LINT, *OPTIONS, "--fix", "a.cu", cwd=tmp_path)
    assert buffer.text == (tmp_path / "a.cu").read_text()


async def test_stdio_is_accepted(stdio_client, tmp_path):
    assert "block 4x64" in await Buffer(stdio_client, tmp_path / "a.cu", KERNEL + LAUNCH).messages()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
async def test_a_rewrite_is_a_code_action(stdio_client, tmp_path, end):
    text = ROWS.replace("  for", "  /* é😀 */ for").replace("\n", end)
    buffer = Buffer(stdio_client, tmp_path / "a.cu", text)
    [diagnostic] = await buffer.diagnostics()
    assert any("x faster" in note.message for note in diagnostic.related_information)
    rewrite, _ = await buffer.actions(buffer.position("in[row"))
    assert rewrite.title == "use a warp for each row (may change results)"
    assert not rewrite.is_preferred
    buffer.apply(rewrite)
    assert not await buffer.diagnostics()
    write(tmp_path, {"a.cu": text})
    run(LINT, "--cuda-path=none", "--fix", "--unsafe-fixes", "a.cu", cwd=tmp_path)
    assert buffer.text == (tmp_path / "a.cu").read_bytes().decode()
    assert buffer.text.count(end) == buffer.text.count("\n") > text.count("\n")


async def test_hover_gives_the_numbers(client, tmp_path):
    buffer = Buffer(client, tmp_path / "a.cu", KERNEL + LAUNCH)
    load = (await buffer.hover("in[y")).contents.value
    assert "global load of 4 bytes: 8.0 sectors a request with block 4x64x1" in load
    assert "4x64" in (await buffer.hover("<<<")).contents.value
    assert await buffer.hover("const int x") is None


async def test_follows_a_header_on_disk_and_in_the_editor(client, tmp_path):
    write(tmp_path, {"a.cu": '#include "size.h"\n' + SIZED})
    buffer = Buffer(client, tmp_path / "a.cu")
    assert not await buffer.diagnostics()
    for threads in (100, 101):
        write(tmp_path, {"size.h": f"#define THREADS {threads}\n"})
        await buffer.hears(f"block of {threads}")
    header = Buffer(client, tmp_path / "size.h")
    header.type("#define THREADS 102\n")
    await buffer.hears("block of 102")
    client.text_document_did_close(types.DidCloseTextDocumentParams(header.id))
    await buffer.hears("block of 101")


async def test_follows_the_database_and_the_config(client, tmp_path):
    buffer = Buffer(client, tmp_path / "a.cu", SIZED)
    assert not await buffer.diagnostics()
    entry = {"directory": str(tmp_path), "file": "a.cu", "command": "nvcc -DTHREADS=100 -c a.cu"}
    write(tmp_path, {"build/compile_commands.json": json.dumps([entry])})
    await buffer.hears("block of 100")
    write(tmp_path, {".cudalaunch.toml": 'flag = ["-DTHREADS=101"]'})
    await buffer.hears("did you mean 'flags'?")
    write(tmp_path, {".cudalaunch.toml": 'flags = ["-DTHREADS=101"]'})
    await buffer.hears("block of 101")


@pytest.mark.parametrize("name", ["copy.cuh", "copy.cu"])
async def test_an_included_file_is_read_through_its_includer(client, tmp_path, name):
    main = f'typedef float real;\n#include "{name}"\n{LAUNCH}'
    write(tmp_path, {"real/main.cu": main, f"real/{name}": KERNEL.replace("float", "real")})
    (tmp_path / "link").symlink_to("real")
    buffer = Buffer(client, tmp_path / "link" / name)
    for added in range(3):
        [diagnostic] = await buffer.diagnostics()
        assert (diagnostic.code, diagnostic.range.start.line) == ("narrow-block", 4 + added)
        buffer.type("\n" + buffer.text)


TOPS = [
    "",
    "#include <vector>\n#define SIZE 100\n",
    '#include "absent.h"\n#ifdef _WIN32\n#include <windows.h>\n#endif\n',
    "#include <cstdio>\n#ifdef __CUDA_ARCH__\n#define STEP 8\n#else\n#define STEP 1\n#endif\n",
]


@pytest.mark.parametrize("top", TOPS)
async def test_each_edit_gives_what_the_command_line_gives(client, tmp_path, top):
    body = "__global__ void s(float *a) { a[STEP * threadIdx.x] = 0; }\n" + KERNEL + LAUNCH
    body += "void t(float *a) { s<<<4096, 100>>>(a); }\n"
    buffer = Buffer(client, tmp_path / "a.cu", top + body)
    for text in [
        top + body,
        top + "\n\n" + body.replace("<<<", "<< <").replace(">>>", ">> >"),
        top + body.replace("STEP", "16") + "// padding\n" * 10_000,
        "#define STEP 32\n" + top.replace("STEP", "OTHER") + body,
    ]:
        buffer.type(text)
        write(tmp_path, {"a.cu": text})
        report = json.loads(run(LINT, *OPTIONS, "--format=json", "a.cu", cwd=tmp_path, status=1))
        assert [(d.range.start.line + 1, d.message) for d in await buffer.diagnostics()] == [
            (f["line"], f["message"]) for f in report["findings"] if f["severity"] != "note"
        ]


async def test_survives_half_typed_code_and_a_crash(client, tmp_path):
    whole = "#include <cstdio>\n" + KERNEL + LAUNCH
    buffer = Buffer(client, tmp_path / "a.cu", "")
    for length in range(1, len(whole), 7):
        buffer.type(whole[:length])
        assert "crashed" not in await buffer.messages()
    for broken in (
        whole + "#pragma clang __debug crash\n",
        "#pragma clang __debug crash\n" + whole,
    ):
        buffer.type(broken)
        assert "crashed" in await buffer.messages()
        buffer.type(whole)
        assert "block 4x64" in await buffer.messages()


async def test_drops_stale_and_cancelled_work(client, tmp_path):
    endless = (
        "#define A(x) x x x x x x x x x x\n#define B(x) A(A(A(x)))\n#if B(B(B(B(+1))))\n#endif\n"
    )
    buffer = Buffer(client, tmp_path / "a.cu", KERNEL + LAUNCH + endless)
    params = types.HoverParams(buffer.id, buffer.position("<<<"))
    cancelled, stale = (
        asyncio.wrap_future(client.protocol.send_request("textDocument/hover", params, msg_id=name))
        for name in "ab"
    )
    client.protocol.notify("$/cancelRequest", types.CancelParams("a"))
    with pytest.raises(JsonRpcException) as error:
        await asyncio.wait_for(cancelled, PATIENCE)
    assert error.value.code == types.LSPErrorCodes.RequestCancelled
    buffer.type(KERNEL + LAUNCH)
    with pytest.raises(JsonRpcException) as error:
        await asyncio.wait_for(stale, PATIENCE)
    assert error.value.code == types.LSPErrorCodes.ContentModified
    assert "block 4x64" in await buffer.messages()
