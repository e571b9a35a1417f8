#include "lint/workspace/CompileDatabase.h"

#include "lint/parse/ParseOptions.h"
#include "lint/support/JsonFile.h"
#include "lint/support/Paths.h"

#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace cudalaunch {
namespace {

namespace path = llvm::sys::path;

bool endsCommand(llvm::StringRef word) { return word == "&&" || word == "||" || word == ";"; }

} // namespace

std::vector<std::string> databasePlaces(const std::string &file) {
  std::vector<std::string> places;
  for (const std::string &folder : foldersAbove(file))
    llvm::append_values(places, folder + "compile_commands.json",
                        folder + "build/compile_commands.json");
  return places;
}

llvm::Expected<CompileDatabase> CompileDatabase::load(const std::string &path) {
  CompileDatabase database;
  const std::string folder = path::parent_path(realPath(path)).str();
  llvm::Error error = readJsonFile(path, [&](const nlohmann::json &entries) {
    if (!entries.is_array())
      throw std::runtime_error("expected an array of commands");
    for (const nlohmann::json &entry : entries) {
      const std::string directory = absolutePath(entry.at("directory").get<std::string>(), folder);
      const std::string file = absolutePath(entry.at("file").get<std::string>(), directory);
      if (!entry.contains("command") && !entry.contains("arguments"))
        throw std::runtime_error("the entry for " + file +
                                 " has neither 'command' nor 'arguments'");
      database.add(file, directory,
                   entry.contains("arguments")
                       ? entry.at("arguments").get<std::vector<std::string>>()
                       : splitCommand(entry.at("command").get<std::string>()));
    }
  });
  if (error)
    return llvm::createStringError("cannot read the compile database '" + path +
                                   "': " + toString(std::move(error)));
  return database;
}

void CompileDatabase::add(const std::string &file, std::string directory,
                          llvm::ArrayRef<std::string> words) {
  const auto namesFile = [&](llvm::StringRef word) {
    return path::filename(word) == path::filename(file);
  };
  llvm::ArrayRef<std::string> part;
  do {
    part = words.take_until(endsCommand);
    words = words.drop_front(std::min(part.size() + 1, words.size()));
    if (part.size() == 2 && part[0] == "cd")
      directory = absolutePath(part[1], directory);
  } while (!words.empty() && llvm::none_of(part, namesFile));

  Command command{directory, part.vec(), {}};
  // Launchers such as ccache stand in front of the compiler.
  const auto *nvcc =
      llvm::find_if(part, [](llvm::StringRef word) { return path::stem(word) == "nvcc"; });
  if (nvcc != part.end())
    command.nvcc = *nvcc;
  if (!isCudaSource(file)) {
    if (llvm::none_of(part, [](llvm::StringRef word) { return word.ltrim('-').starts_with("x"); }))
      return;
    const auto flags =
        llvm::expectedToOptional(translateFlags(part, directory, FlagSource::OtherCompiler));
    if (!flags || !flags->forcesCuda)
      return;
  }
  // A recorder of builds may also list the host compiler that nvcc ran on the same file.
  const auto [entry, added] = commands_.try_emplace(realPath(file), command);
  if (!added && command.nvcc && !entry->second.nvcc)
    entry->second = std::move(command);
}

std::vector<std::string> CompileDatabase::cudaFiles() const {
  const auto files = llvm::make_first_range(commands_);
  return {files.begin(), files.end()};
}

bool CompileDatabase::compilesAsCuda(const std::string &file) const {
  return commands_.contains(file);
}

llvm::Expected<CompilerFlags> CompileDatabase::flagsFor(const std::string &file) const {
  auto entry = commands_.find(file);
  if (entry == commands_.end())
    entry = std::ranges::min_element(commands_, {}, [&](const auto &other) {
      return std::pair(distance(file, other.first), path::stem(other.first) != path::stem(file));
    });
  if (entry == commands_.end())
    return CompilerFlags();
  const auto &[directory, arguments, nvcc] = entry->second;
  llvm::Expected<CompilerFlags> flags =
      translateFlags(arguments, directory, nvcc ? FlagSource::Nvcc : FlagSource::OtherCompiler);
  if (flags && nvcc && path::has_parent_path(*nvcc)) {
    const std::string program = realPath(absolutePath(*nvcc, directory));
    const std::string root = path::parent_path(path::parent_path(program)).str();
    if (toolkitHeaders(root))
      flags->toolkit = root;
  }
  return flags;
}

} // namespace cudalaunch
