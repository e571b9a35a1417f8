// Keeps the start of each parse in the cache, as a stack of precompiled layers: the CUDA prelude,
// the large libraries, the includes that the file shares with others, its other library includes,
// and then its own. An edit costs the layers from the one that read the edited file on.
#pragma once

#include "lint/parse/LargeLibraries.h"
#include "lint/parse/ParseOptions.h"
#include "lint/parse/PreambleScan.h"
#include "lint/parse/Trace.h"
#include "lint/support/Cache.h"

namespace cudalaunch {

struct Compilation;

class Precompiler {
public:
  Precompiler(const Cache &cache, Disk &disk) : cache_(cache), disk_(disk) {}

  /// Names a file that is about to be parsed. A zero byte must follow the text.
  void expect(const std::string &file, std::string_view text, const ParseOptions &options);
  /// Loads and checks the layers that the file shares, so that forked workers need not each do it.
  void loadShared(const std::string &file);
  /// Names the layers above the prelude that the file shares with others.
  std::vector<std::string> sharedLayersOf(const std::string &file) const;
  /// Gives the compilation of an expected file its layers, and makes those that the cache lacks.
  void addPchs(Compilation &compilation);
  /// The same with the large libraries first. False if there are none, or the order matters.
  bool addHoistedPchs(Compilation &compilation);

private:
  struct Plan {
    std::vector<PreambleStep> steps;
    /// For the layer that ends after each number of steps. The prelude ends after none.
    std::vector<std::string> keys;
    int cudaArch = 0;
    /// As in Compilation. The first steps include the former.
    std::vector<std::string> hoisted = {};
    std::string skippedIncludes = {};
  };
  struct Plans {
    Plan inOrder;
    std::optional<Plan> hoisting = {};

    const Plan &preferred() const { return hoisting ? *hoisting : inOrder; }
  };
  struct Head {
    /// Where the layer below ends, and the hash of its AST.
    size_t baseSteps = 0;
    uint64_t baseHash = 0;
    Side side = Side::Host;
    /// Whether this layer or one below it would differ on the other side.
    bool testsCudaArch = false;
    /// Whether it or one below it rules out that libraries are hoisted.
    bool dependsOnOrder = false;
    Trace trace;
    std::string record;
    std::vector<std::string> includes;
  };
  struct Stored {
    Cache::Entry entry;
    Head head;

    bool isUsable() const { return !entry.body.empty(); }
  };
  /// The layers from the prelude up, by where they end.
  using Stack = std::map<size_t, const Stored *>;

  void addKeys(Plan &plan, const std::string &folder);
  static std::string keyOf(const Plan &plan, size_t steps, Side side);
  /// Where the files that open like this one part ways with it.
  std::set<size_t> branchesOf(const Plan &plan) const;
  /// Empty unless the layer and all below it are there and up to date.
  Stack load(const std::string &file, const Plan &plan, size_t steps, Side side);
  void build(const Compilation &compilation, const Plan &plan, const Stack &base, size_t steps);
  /// False if the layers are not those of the plan.
  bool addPchs(Compilation &compilation, const Plan &plan);

  const Cache &cache_;
  Disk &disk_;
  LibraryScan libraries_;
  std::map<std::string, Plans> plans_;
  llvm::StringMap<int> users_;
  std::map<std::string, Stored> loaded_;
};

} // namespace cudalaunch
