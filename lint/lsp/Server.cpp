// One thread does everything, so that forking is safe: the analysts are tended while the transport
// waits for its next message.
#include "lint/lsp/Server.h"

#include "lint/lsp/Documents.h"

#include <llvm/Support/LSP/Transport.h>

#include <unistd.h>

namespace cudalaunch {
namespace {

namespace json = llvm::json;
namespace lsp = llvm::lsp;
using json::Array;
using json::Object;
using Reply = lsp::Callback<json::Value>;

/// For the messages that LLVM has no type for, or too small a one.
struct AnyParams {
  json::Value value = nullptr;

  const json::Value *find(std::initializer_list<llvm::StringRef> keys) const {
    const json::Value *found = &value;
    for (const llvm::StringRef key : keys)
      found = found && found->getAsObject() ? found->getAsObject()->get(key) : nullptr;
    return found;
  }
};

bool fromJSON(const json::Value &value, AnyParams &params, json::Path) {
  params.value = value;
  return true;
}

Position positionOf(const lsp::Position &position) { return {position.line, position.character}; }

class Input : public lsp::JSONTransportInput {
public:
  Input(Documents &documents, json::Value &latestId) : documents_(documents), latestId_(latestId) {
    // A message that waited in stdio's buffer would not wake `poll`.
    setvbuf(stdin, nullptr, _IONBF, 0);
  }

  bool hasError() const override { return file_.hasError(); }
  bool isEndOfInput() const override { return file_.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string &) override { return llvm::failure(); }

  llvm::LogicalResult readStandardMessage(std::string &text) override {
    documents_.workUntilInput(STDIN_FILENO);
    const llvm::LogicalResult result = file_.readStandardMessage(text);
    // LLVM does not tell a handler its request's id, which cancelling goes by.
    const AnyParams message{llvm::expectedToOptional(json::parse(text)).value_or(nullptr)};
    const json::Value *id = message.find({"id"});
    latestId_ = id ? *id : nullptr;
    return result;
  }

private:
  lsp::JSONTransportInputOverFile file_{stdin};
  Documents &documents_;
  json::Value &latestId_;
};

class Server {
public:
  explicit Server(const Options &options)
      : documents_(options, std::bind_front(&Server::publish, this)),
        transport_(std::make_unique<Input>(documents_, latestId_), llvm::outs()) {}

  int run() {
    lsp::MessageHandler handler(transport_);
    handler.method("initialize", this, &Server::initialize);
    handler.method("shutdown", this, &Server::shutDown);
    handler.method("textDocument/hover", this, &Server::hover);
    handler.method("textDocument/codeAction", this, &Server::codeAction);
    handler.notification("textDocument/didOpen", this, &Server::open);
    handler.notification("textDocument/didChange", this, &Server::change);
    handler.notification("textDocument/didSave", this, &Server::save);
    handler.notification("textDocument/didClose", this, &Server::close);
    handler.notification("workspace/didChangeWatchedFiles", this, &Server::filesChanged);
    handler.notification("$/cancelRequest", this, &Server::cancel);
    llvm::consumeError(transport_.run(handler));
    // Requests that still wait are answered through the handler.
    documents_.closeAll();
    return isShutDown_ ? 0 : 1;
  }

private:
  void initialize(const AnyParams &params, Reply reply) {
    const json::Value *formats =
        params.find({"capabilities", "textDocument", "hover", "contentFormat"});
    showsMarkdown_ = formats && formats->getAsArray() &&
                     llvm::is_contained(*formats->getAsArray(), json::Value("markdown"));
    const int wholeTexts = static_cast<int>(lsp::TextDocumentSyncKind::Full);
    reply(
        Object{{"serverInfo", Object{{"name", "cudalaunch-lint"}, {"version", CUDALAUNCH_VERSION}}},
               {"capabilities",
                Object{{"textDocumentSync",
                        Object{{"openClose", true}, {"change", wholeTexts}, {"save", true}}},
                       {"hoverProvider", true},
                       {"codeActionProvider", Object{{"codeActionKinds", Array{"quickfix"}}}}}}});
  }

  void shutDown(const AnyParams &, Reply reply) {
    isShutDown_ = true;
    documents_.closeAll();
    reply(nullptr);
  }

  void setText(const lsp::URIForFile &uri, llvm::StringRef text, int64_t version) {
    text.consume_front("\xEF\xBB\xBF");
    documents_.setText(uri.uri().str(), uri.file().str(), text.str(), version);
  }

  void open(const lsp::DidOpenTextDocumentParams &params) {
    setText(params.textDocument.uri, params.textDocument.text, params.textDocument.version);
  }

  void change(const lsp::DidChangeTextDocumentParams &params) {
    if (!params.contentChanges.empty())
      setText(params.textDocument.uri, params.contentChanges.back().text,
              params.textDocument.version);
  }

  /// Both messages name the file in the same way.
  void save(const lsp::DidCloseTextDocumentParams &params) {
    documents_.save(params.textDocument.uri.uri().str());
  }
  void close(const lsp::DidCloseTextDocumentParams &params) {
    documents_.close(params.textDocument.uri.uri().str());
  }

  void filesChanged(const AnyParams &) { documents_.checkDependencies(); }

  void cancel(const AnyParams &params) {
    if (const json::Value *id = params.find({"id"}))
      documents_.cancel(*id);
  }

  void publish(const std::string &uri, std::optional<int64_t> version,
               const FileDiagnostics &answer) {
    Array diagnostics;
    for (const FileDiagnostics::Item &item : answer.diagnostics)
      diagnostics.push_back(item.payload);
    Object params{{"uri", uri}, {"diagnostics", std::move(diagnostics)}};
    if (version)
      params["version"] = *version;
    transport_.notify("textDocument/publishDiagnostics", std::move(params));
  }

  void answerWith(const lsp::TextDocumentIdentifier &file, bool needsHovers, Reply reply,
                  std::function<json::Value(const FileDiagnostics &)> pick) {
    documents_.request(
        file.uri.uri().str(), latestId_, needsHovers,
        [reply = std::move(reply),
         pick = std::move(pick)](llvm::Expected<const FileDiagnostics &> answer) mutable {
          reply(answer ? llvm::Expected<json::Value>(pick(*answer)) : answer.takeError());
        });
  }

  void hover(const lsp::TextDocumentPositionParams &params, Reply reply) {
    const Position at = positionOf(params.position);
    answerWith(
        params.textDocument, true, std::move(reply), [this, at](const FileDiagnostics &answer) {
          // They are in the order of their starts, so the last is the innermost.
          for (const auto &[span, payload] : llvm::reverse(*answer.hovers)) {
            if (at < span.begin || span.end <= at)
              continue;
            const std::string text = payload.getAsString()->str();
            return json::Value(
                Object{{"range", span},
                       {"contents",
                        Object{{"kind", showsMarkdown_ ? "markdown" : "plaintext"},
                               {"value", showsMarkdown_ ? "```text\n" + text + "\n```" : text}}}});
          }
          return json::Value(nullptr);
        });
  }

  void codeAction(const lsp::CodeActionParams &params, Reply reply) {
    if (!params.context.only.empty() && !llvm::is_contained(params.context.only, "quickfix"))
      return reply(Array());
    const Span asked{positionOf(params.range.start), positionOf(params.range.end)};
    answerWith(params.textDocument, false, std::move(reply),
               [asked](const FileDiagnostics &answer) {
                 Array actions;
                 for (const auto &[span, payload] : answer.actions)
                   if (span.begin <= asked.end && asked.begin < span.end)
                     actions.push_back(payload);
                 return json::Value(std::move(actions));
               });
  }

  json::Value latestId_ = nullptr;
  Documents documents_;
  lsp::JSONTransport transport_;
  bool showsMarkdown_ = false, isShutDown_ = false;
};

} // namespace

int serveEditor(const Options &options) { return Server(options).run(); }

} // namespace cudalaunch
