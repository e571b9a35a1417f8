#include "lint/driver/Progress.h"

#include "lint/report/Sources.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>

namespace cudalaunch {
namespace {

constexpr std::chrono::seconds kPatience(1);
constexpr const char *kWipe = "\r\033[K";
/// A line that wrapped could not be wiped.
constexpr const char *kNoWrapping = "\033[?7l", *kWrapping = "\033[?7h";

} // namespace

Progress::Progress(const char *activity, size_t files) : activity_(activity), files_(files) {}

Progress::~Progress() {
  if (isShown_)
    llvm::errs() << kWipe;
}

void Progress::begin(const std::string &file) {
  if (!llvm::is_contained(running_, file))
    running_.push_back(file);
}

void Progress::end(const std::string &file) {
  ++ended_;
  std::erase(running_, file);
}

void Progress::show() {
  const auto taken =
      std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - start_);
  if (taken < kPatience || !llvm::sys::Process::StandardErrHasColors())
    return;
  // The file that began first is the one that is being waited for.
  const std::string state = running_.empty()
                                ? llvm::formatv("{0} files", files_).str()
                                : llvm::formatv("{0} of {1}: {2}", ended_ + 1, files_,
                                                printable(displayPath(running_.front())));
  llvm::errs() << llvm::formatv("{0}{1}[{2}] {3} {4}{5}", kWipe, kNoWrapping, taken, activity_,
                                state, kWrapping)
                      .str();
  isShown_ = true;
}

} // namespace cudalaunch
