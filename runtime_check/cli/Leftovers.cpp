#include "runtime_check/cli/Leftovers.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <thread>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

bool hasSetting(const fs::path &process, const std::string &setting) {
  std::ifstream environment(process / "environ");
  for (std::string entry; std::getline(environment, entry, '\0');)
    if (entry == setting)
      return true;
  return false;
}

/// Those of `known` that still run, those with the setting, and the descendants of both.
std::set<pid_t> family(const std::set<pid_t> &known, const std::string &setting) {
  std::set<pid_t> found;
  std::map<pid_t, pid_t> parents;
  for (const auto &entry : fs::directory_iterator("/proc")) {
    // "PID (NAME) STATE PARENT ...", where the name may hold anything.
    std::string status;
    std::getline(std::ifstream(entry.path() / "stat"), status, '\0');
    std::istringstream fields(status.substr(0, status.find('(')) +
                              status.substr(status.rfind(')') + 1));
    pid_t process = 0, parent = 0;
    char state = 0;
    if (!(fields >> process >> state >> parent) || state == 'Z')
      continue;
    parents[process] = parent;
    if (known.contains(process) || hasSetting(entry.path(), setting))
      found.insert(process);
  }
  for (size_t before = 0; before != found.size();) {
    before = found.size();
    for (const auto &[process, parent] : parents)
      if (found.contains(parent))
        found.insert(process);
  }
  return found;
}

} // namespace

void endProcessesWith(const std::string &setting) {
  std::set<pid_t> left = family({}, setting);
  for (const int signal : {SIGTERM, SIGKILL}) {
    for (const pid_t process : left)
      kill(process, signal);
    for (int wait = 0; wait < 40 && !left.empty(); ++wait) {
      std::this_thread::sleep_for(50ms);
      left = family(left, setting);
    }
  }
}

} // namespace cudalaunch::check
