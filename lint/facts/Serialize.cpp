// Facts as MessagePack. Expressions and paths go into tables, because facts share most of theirs.
#include "lint/facts/Facts.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/SaveAndRestore.h>
#include <nlohmann/json.hpp>

namespace cudalaunch {
namespace {

using Json = nlohmann::json;

struct Tables {
  Json nodes = Json::array();
  llvm::DenseMap<uint64_t, size_t> nodeIndex;
  std::vector<Expr> exprs;
  std::vector<std::string> files;
  llvm::StringMap<size_t> fileIndex;
};

// The library's conversion hooks take no context.
thread_local Tables *tables = nullptr;

size_t indexOf(const Expr &value) {
  if (const auto found = tables->nodeIndex.find(value.hash()); found != tables->nodeIndex.end())
    return found->second;
  Json node{value.op(), value.type()};
  if (value.isLeaf())
    node.insert(node.end(), {value.value(), value.name()});
  for (const Expr &operand : value.operands())
    node.push_back(indexOf(operand));
  tables->nodes.push_back(std::move(node));
  return tables->nodeIndex[value.hash()] = tables->nodes.size() - 1;
}

Expr readNode(const Json &node) {
  if (node.back().is_string())
    return Expr::leaf(node.at(0), node.at(1), node.at(2), node.at(3));
  std::vector<Expr> operands{tables->exprs.at(node.at(2))};
  for (size_t i = 3; i < node.size(); ++i)
    operands.push_back(tables->exprs.at(node[i]));
  return Expr::make(node.at(0), node.at(1), std::move(operands));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, misc-use-anonymous-namespace): found by their names.
static void to_json(Json &json, const Expr &value) { json = indexOf(value); }
static void from_json(const Json &json, Expr &value) { value = tables->exprs.at(json); }

static void to_json(Json &json, const Location &location) {
  const auto [entry, added] = tables->fileIndex.try_emplace(location.file, tables->files.size());
  if (added)
    tables->files.push_back(location.file);
  json = {entry->second, location.line, location.column, location.length};
}

static void from_json(const Json &json, Location &location) {
  location = {tables->files.at(json.at(0)), json.at(1), json.at(2), json.at(3)};
}

// Fields go by position: their names would be most of the bytes.
#define WRITE_FIELD(field) json.push_back(value.field);
#define READ_FIELD(field) json.at(index++).get_to(value.field);
#define FIELDS(Fact, ...)                                                                          \
  static void to_json(Json &json, const Fact &value) {                                             \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WRITE_FIELD, __VA_ARGS__))                            \
  }                                                                                                \
  static void from_json(const Json &json, Fact &value) {                                           \
    size_t index = 0;                                                                              \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(READ_FIELD, __VA_ARGS__))                             \
  }

FIELDS(Remark, location, message)
FIELDS(Context, condition, loops)
FIELDS(Access, location, calls, space, kind, address, bytes, width, context)
FIELDS(Loop, id, continues)
FIELDS(Excerpt, location, offset, text)
FIELDS(Event, kind, location, value, detail, name, context, factor, holder)
FIELDS(Work, context, floats, doubles, indices, others)
FIELDS(SharedArray, root, name, location, bytes, isDynamic, elementBytes, columns, columnsText)
FIELDS(Parameter::Value, type, kind, bytes)
FIELDS(Parameter, name, value, element)
FIELDS(Kernel, key, name, symbol, location, sourceHash, isExternal, assumption, assumesSize,
       maxThreads, parameters, sharedArrays, axisLetters, accesses, loops, events, work)
FIELDS(Knob, symbol, value, use, definition, isReal)
FIELDS(AxisText, whole, isInline, isArgument, dividend, divisor)
FIELDS(Spelling, site, owner, grid, block, arguments, knobs, configurationTexts, argumentTexts,
       gridTexts, blockTexts, sharedText, axisLetters)
FIELDS(HostEvent, kind, location, name, subject, site, loops, arms)
FIELDS(HostLoop, trips, endsOnCondition)
FIELDS(HostFunction, key, location, isExternal, isDamaged, idleStream, events, loops)
FIELDS(SharedOptIn, kernel, bytes)
FIELDS(Oddity, kind, part, location, text, source)
FIELDS(Launch, site, blockRange, calls, entry, kernel, grid, block, sharedBytes, arguments, path,
       loops, owner, oddities, isSpecial, counts, allocations)
FIELDS(Site, id, location, obstacle)
FIELDS(Call, callee, location, entry, arguments)
FIELDS(FileFacts, path, includes, missingHeaders, errors, errorCount, sites, kernels, launches,
       calls, spellings, functions, optIns, uninstantiated, skipped)
// NOLINTEND(readability-identifier-naming, misc-use-anonymous-namespace)

std::string serialize(const FileFacts &facts) {
  Tables own;
  const llvm::SaveAndRestore scope(tables, &own);
  Json body = facts;
  std::string bytes;
  Json::to_msgpack(Json::array({std::move(own.nodes), own.files, std::move(body)}), bytes);
  return bytes;
}

std::optional<FileFacts> deserialize(std::string_view bytes) {
  Tables own;
  const llvm::SaveAndRestore scope(tables, &own);
  try {
    const Json json = Json::from_msgpack(bytes);
    for (const Json &node : json.at(0))
      own.exprs.push_back(readNode(node));
    json.at(1).get_to(own.files);
    return json.at(2).get<FileFacts>();
  } catch (const std::exception &) {
    return std::nullopt;
  }
}

} // namespace cudalaunch
