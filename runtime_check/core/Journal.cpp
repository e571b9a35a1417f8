#include "runtime_check/core/Journal.h"

#include "runtime_check/core/Serialize.h"
#include "runtime_check/core/Support.h"

namespace cudalaunch::check {

Journal readJournal(const std::string &path) {
  const std::string text = readFile(path);
  Journal journal;
  for (const std::string &line : linesOf(text.substr(0, text.rfind('\n') + 1)))
    journal.push_back(deserialize<Entry>(line));
  return journal;
}

void record(const std::string &path, const Entry &entry) {
  appendToFile(path, serialize(entry) + '\n');
}

} // namespace cudalaunch::check
