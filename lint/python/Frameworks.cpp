// What the calls of CuPy, PyCUDA and PyTorch mean.
#include "lint/python/Formatting.h"
#include "lint/python/Interpreter.h"

#include <algorithm>

namespace cudalaunch::python {
namespace {

constexpr size_t kByName = SIZE_MAX;

/// The strings of an argument that is one or a list of them.
std::vector<Text> textsOf(const Value *value) {
  if (!value || value->is(Kind::None))
    return {};
  std::vector<Text> texts;
  for (const Value &item : value->is(Kind::Sequence) ? value->items : std::vector{*value})
    texts.push_back(toText(item));
  return texts;
}

/// Adds the options that bear on parsing. False if one that cannot be seen may define a macro.
bool addFlags(const Value *options, std::vector<std::string> &flags) {
  bool isKnown = true;
  std::string pending;
  for (const Text &option : textsOf(options)) {
    std::string flag = pending + strip(option, true, true).bytes;
    for (const auto &[name, letter] : {std::pair("--define-macro", "-D"), {"--include-path", "-I"}})
      if (const std::string_view word = name; flag.starts_with(word))
        flag = letter + flag.substr(std::min(word.size() + 1, flag.size()));
    if (flag.starts_with("-D "))
      flag.erase(2, 1);
    pending = isAmong(flag, {"-D", "-U", "-I"}) ? flag : "";
    if (option.hasHole())
      isKnown &= flag[0] != kHole && !flag.starts_with("-D");
    else if (pending.empty() && isAmong(flag.substr(0, 2), {"-D", "-U", "-I"}))
      flags.push_back(flag);
  }
  return isKnown;
}

/// The unknown divisors of the grid that the block lacks, and the reverse.
std::vector<std::string> looseEnds(const KernelCall &launch) {
  std::vector<std::string> ends;
  const auto collect = [&](const std::string &code, const std::string &other, bool divisorsOnly) {
    for (size_t at = 0; (at = code.find('@', at)) != std::string::npos;) {
      const size_t end = code.find('@', at + 1) + 1;
      const std::string unknown = code.substr(at, end - at);
      if (other.find(unknown) == std::string::npos &&
          (!divisorsOnly || code.substr(0, at).ends_with("/ ")))
        ends.push_back(unknown);
      at = end;
    }
  };
  collect(launch.grid, launch.block, true);
  if (launch.grid.find('/') != std::string::npos)
    collect(launch.block, launch.grid, false);
  return ends;
}

} // namespace

std::optional<Value> Interpreter::callCompiler(const Node &call, std::string_view path,
                                               const Arguments &arguments) {
  const std::string_view name = path.substr(path.rfind('.') + 1);
  Module module{.offset = call.offset, .source = {}, .flags = {}};
  const auto options = [&](size_t position, std::string_view key) {
    const Value *given = arguments.find(position, key);
    return given ? *given : arguments.isComplete ? Value{} : unknown();
  };
  const auto addFolders = [&](size_t position, std::string_view key) {
    for (const Text &folder : textsOf(arguments.find(position, key)))
      if (!folder.hasHole())
        module.flags.push_back("-I" + folder.bytes);
  };
  if (path.starts_with("cupy.") && isAmong(name, {"RawKernel", "RawModule"})) {
    const Value flags = options(name == "RawKernel" ? 2 : kByName, "options");
    const std::optional<Value> added = addModule(module, arguments.find(0, "code"), &flags);
    return added && name == "RawKernel" ? addKernel(call, *added, arguments.find(1, "name"))
                                        : added;
  }
  if (path.starts_with("pycuda.") && isAmong(name, {"SourceModule", "DynamicSourceModule"})) {
    module.isPyCuda = true;
    addFolders(kByName, "include_dirs");
    const Value flags = options(2, "options");
    return addModule(module, arguments.find(0, "source"), &flags);
  }
  if (path != "torch.utils.cpp_extension.load_inline")
    return std::nullopt;
  const Value source = options(2, "cuda_sources"), flags = options(kByName, "extra_cuda_cflags");
  if (textsOf(&source).empty())
    return std::nullopt;
  addFolders(kByName, "extra_include_paths");
  if (options(kByName, "no_implicit_headers").constant() != 1)
    for (const char *header : {"torch/types.h", "cuda.h", "cuda_runtime.h"})
      module.flags.insert(module.flags.end(), {"-include", header});
  addModule(module, &source, &flags);
  return unknown();
}

std::optional<Value> Interpreter::addModule(Module module, const Value *source,
                                            const Value *options) {
  for (const Text &part : textsOf(source)) {
    module.source.add(part);
    module.source.add('\n', kNowhere);
  }
  const bool knowsFlags = addFlags(options, module.flags);
  const char *problem = nullptr;
  if (module.source.bytes.find_first_not_of(std::string{kHole, '\n'}) == std::string::npos)
    problem = "the CUDA source is not a string that this file spells out";
  else if (module.source.hasHole())
    problem = "the CUDA source holds a value that is known only at run time";
  else if (!knowsFlags && module.source.bytes.find("#if") != std::string::npos)
    problem = "the CUDA source tests macros, and its options are known only at run time";
  if (problem) {
    program_.skipped.emplace(module.offset, problem);
    return std::nullopt;
  }
  if (!knowsFlags)
    program_.skipped.emplace(module.offset, "some options are known only at run time");
  std::vector<Module> &all = program_.modules;
  const int64_t index = std::ranges::find_if(all,
                                             [&](const Module &other) {
                                               return other.source.bytes == module.source.bytes &&
                                                      other.flags == module.flags;
                                             }) -
                        all.begin();
  if (index == std::ssize(all))
    all.push_back(std::move(module));
  return Value{.kind = Kind::Module, .number = index};
}

std::optional<Value> Interpreter::addKernel(const Node &call, const Value &module,
                                            const Value *name) {
  if (!name || !name->string() || name->string()->find_first_of("\n\r@") != std::string::npos) {
    program_.skipped.emplace(call.offset, "the kernel's name is known only at run time");
    return unknown();
  }
  const Kernel kernel{call.offset, static_cast<size_t>(*module.number), *name->string()};
  std::vector<Kernel> &all = program_.kernels;
  const auto isSame = [&](const Kernel &other) {
    return other.module == kernel.module && other.name == kernel.name;
  };
  const int64_t index = std::ranges::find_if(all, isSame) - all.begin();
  if (index == std::ssize(all))
    all.push_back(kernel);
  return Value{.kind = Kind::Kernel, .number = index};
}

std::optional<Value> Interpreter::callCuda(const Node &call, const Value &object,
                                           std::string_view method, const Arguments &arguments) {
  if (object.is(Kind::Module) && method == "get_function")
    return addKernel(call, object, arguments.find(0, "name"));
  if (isAmong(method, {"set_attribute", "funcSetAttribute"}) && !arguments.positional.empty() &&
      call.text.find("MAX_DYNAMIC_SHARED") != std::string_view::npos)
    raiseSharedLimit(object, arguments.positional.back());
  if (!object.is(Kind::Kernel))
    return std::nullopt;
  if (method == "prepare")
    return object;
  const auto from = [&](size_t first) -> std::optional<Value> {
    const std::vector<Value> &all = arguments.positional;
    if (!arguments.isComplete || first > all.size())
      return std::nullopt;
    return makeSequence({all.begin() + static_cast<ptrdiff_t>(first), all.end()});
  };
  if (method.starts_with("prepared_")) {
    addLaunch(call, object, arguments.find(0, "grid"), arguments.find(1, "block"),
              arguments.find(kByName, "shared_size"),
              from(method == "prepared_async_call" ? 3 : 2));
  } else if (!method.empty()) {
    return std::nullopt;
  } else if (program_.modules[program_.kernels[*object.number].module].isPyCuda) {
    const Value one = makeInteger(1), *grid = arguments.find(kByName, "grid");
    addLaunch(call, object, grid ? grid : &one, arguments.find(kByName, "block"),
              arguments.find(kByName, "shared"), from(0));
  } else {
    const Value *list = arguments.find(2, "args");
    addLaunch(call, object, arguments.find(0, "grid"), arguments.find(1, "block"),
              arguments.find(3, "shared_mem"),
              list && arguments.isComplete ? std::optional(*list) : std::nullopt);
  }
  return unknown();
}

void Interpreter::addLaunch(const Node &call, const Value &kernel, const Value *grid,
                            const Value *block, const Value *shared,
                            const std::optional<Value> &arguments) {
  program_.kernels[*kernel.number].isCalled = true;
  if (!isAlive_)
    return;
  if (!grid || !block || !arguments || !arguments->is(Kind::Sequence)) {
    program_.skipped.emplace(call.offset, "the launch's arguments are known only at run time");
    return;
  }
  const auto integer = [&](const Value &value) {
    const std::optional<std::string> code = asOperand(value).integer();
    return code ? *code : unknown().code;
  };
  const auto extents = [&](const Value &value) {
    if (value.constant())
      return integer(value);
    const bool isKnown = value.is(Kind::Sequence) && value.items.size() <= 3;
    const Value whole = value.is(Kind::Unknown) ? value : unknown();
    std::string list;
    for (const Value &item :
         isKnown ? value.items
                 : std::vector{partOf(whole, "0"), partOf(whole, "1"), partOf(whole, "2")})
      list += (list.empty() ? "" : ", ") + integer(item);
    return list;
  };
  KernelCall launch{call.offset,
                    static_cast<size_t>(*kernel.number),
                    extents(*grid),
                    extents(*block),
                    shared && !shared->is(Kind::None) ? integer(*shared) : "0",
                    {},
                    conditions_};
  for (const Value &argument : arguments->items)
    launch.arguments.push_back(asOperand(argument).integer().value_or(""));
  // The link between a block and its grid's divisor may be one that was not followed. Tying the
  // loose end to another unknown keeps the rules from choosing a value for it.
  for (const std::string &loose : looseEnds(launch))
    launch.conditions.push_back("(" + loose + " == " + unknownFor("tied" + loose, "").code + ")");
  program_.calls.push_back(std::move(launch));
}

void Interpreter::raiseSharedLimit(const Value &kernel, const Value &bytes) {
  if (!kernel.is(Kind::Kernel)) {
    program_.anyMayOptIn = true;
    return;
  }
  Kernel &known = program_.kernels[*kernel.number];
  known.sharedLimit = known.optsIn ? std::nullopt : bytes.constant();
  known.optsIn = true;
}

} // namespace cudalaunch::python
