#include "lint/python/Launcher.h"

#include <algorithm>
#include <cctype>
#include <map>

namespace cudalaunch::python {

const std::string_view kLauncherSupport =
    "namespace cudalaunch_python { template <int I, class F> struct At; "
    "template <class A, class... R> struct At<0, void (*)(A, R...)> { using Type = A; }; "
    "template <int I, class A, class... R> struct At<I, void (*)(A, R...)> "
    ": At<I - 1, void (*)(R...)> {}; "
    "template <auto K, int I> using Parameter = typename At<I, decltype(K)>::Type; } ";

namespace {

/// What is a name in Python, but not in C++.
constexpr std::string_view kReserved =
    " alignas alignof asm auto bitand bitor bool case catch char compl concept const consteval "
    "constexpr decltype default delete do double enum errno explicit export extern false float "
    "friend goto inline int linux long mutable namespace new noexcept nullptr operator private "
    "protected public register requires short signed sizeof static struct switch template this "
    "throw true typedef typeid typename union unix unsigned using virtual void volatile xor dim3 ";

class Parameters {
public:
  Parameters(const Program &program, const std::string &kernel)
      : program_(program), taken_{kernel.substr(0, kernel.find('<'))} {}

  /// Declares the unknowns of an expression as integers, and spells it with their names.
  std::string spell(const std::string &code) {
    std::string text;
    for (size_t at = 0; at < code.size(); ++at) {
      if (code[at] != '@') {
        text += code[at];
        continue;
      }
      const size_t end = code.find('@', at + 1);
      const std::string unknown = code.substr(at, end + 1 - at);
      if (!knows(unknown))
        names_[unknown] = declare("long long", nameOf(unknown));
      text += names_[unknown];
      at = end;
    }
    return text;
  }

  bool knows(const std::string &unknown) const { return names_.contains(unknown); }
  const std::string &list() const { return list_; }

  std::string nameOf(const std::string &unknown) const {
    return unknown.empty() ? "" : program_.unknowns[std::stoul(unknown.substr(1))];
  }

  std::string declare(const std::string &type, std::string name) {
    std::ranges::replace_if(name, [](unsigned char byte) { return !std::isalnum(byte); }, '_');
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])))
      name = "value" + name;
    if (isReserved(name))
      name += '_';
    const std::string stem = name;
    for (int count = 2; !taken_.insert(name).second; ++count)
      name = stem + std::to_string(count);
    list_ += (list_.empty() ? "" : ", ") + type + " " + name;
    return name;
  }

private:
  bool isReserved(const std::string &name) const {
    const auto defines = [&](const Module &module) {
      return module.source.bytes.find("define " + name + " ") != std::string::npos ||
             std::ranges::any_of(module.flags, [&](const std::string &flag) {
               return (flag + "=").starts_with("-D" + name + "=");
             });
    };
    return name.starts_with("__") || kReserved.find(" " + name + " ") != std::string_view::npos ||
           std::ranges::any_of(program_.modules, defines);
  }

  const Program &program_;
  std::set<std::string> taken_;
  std::map<std::string, std::string> names_;
  std::string list_;
};

} // namespace

Launcher writeLauncher(const Program &program, const KernelCall &call, const std::string &kernel) {
  Parameters parameters(program, kernel);
  const std::string shared = parameters.spell(call.shared);
  std::string tail = kernel + "<<<dim3(" + parameters.spell(call.grid);
  tail += "), dim3(" + parameters.spell(call.block) + "), " + shared + ">>>(";
  std::string guards;
  for (const std::string &condition : call.conditions)
    guards += "if (!(" + parameters.spell(condition) + ")) return; ";
  for (size_t at = 0; at < call.arguments.size(); ++at) {
    const std::string &code = call.arguments[at];
    const std::string type =
        "cudalaunch_python::Parameter<&" + kernel + " , " + std::to_string(at) + ">";
    tail += at ? ", " : "";
    // Only the kernel can say whether an unknown that nothing computes with is an integer.
    if (code.empty() || (code.starts_with('@') && !parameters.knows(code)))
      tail += parameters.declare(type, parameters.nameOf(code));
    else
      tail += "(" + type + ")" + parameters.spell(code);
  }
  if (const Kernel &known = program.kernels[call.kernel]; known.optsIn || program.anyMayOptIn)
    guards += "if (cudaFuncSetAttribute(" + kernel +
              ", cudaFuncAttributeMaxDynamicSharedMemorySize, " +
              (known.sharedLimit ? std::to_string(*known.sharedLimit) : shared) +
              ") != cudaSuccess) throw 0; ";
  // CuPy and PyCUDA raise an exception when a launch fails.
  return {"(" + parameters.list() + ") { " + guards,
          tail + "); if (cudaGetLastError() != cudaSuccess) throw 0; }"};
}

} // namespace cudalaunch::python
