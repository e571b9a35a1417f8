#include "runtime_check/cli/Build.h"

#include "runtime_check/cli/Overlay.h"
#include "runtime_check/core/Edits.h"
#include "runtime_check/core/Elf.h"
#include "runtime_check/core/Process.h"
#include "runtime_check/core/Ptx.h"
#include "runtime_check/core/Support.h"

#include <algorithm>
#include <future>
#include <map>
#include <semaphore>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

Exit runNvcc(const Compiler &compiler, std::vector<std::string> arguments,
             const std::string &directory = {}) {
  static std::counting_semaphore<> cores(std::max(1U, std::thread::hardware_concurrency()));
  cores.acquire();
  const std::unique_ptr<decltype(cores), void (*)(decltype(cores) *)> turn(
      &cores, [](auto *semaphore) { semaphore->release(); });
  arguments.insert(arguments.begin(), compiler.nvcc);
  arguments.insert(arguments.end(), compiler.flags.begin(), compiler.flags.end());
  return run({.arguments = arguments, .directory = directory});
}

void requireBuilt(const Exit &exit, const std::string &what) {
  if (exit.succeeded())
    return;
  for (const std::string &line : linesOf(exit.output))
    fprintf(stderr, "%s\n", printable(line).c_str());
  throw Error("nvcc could not " + what);
}

/// nvcc picks the language by the extension, and refuses a header's.
std::vector<std::string> inputArguments(const fs::path &source) {
  if (source.extension() == ".cuh" || source.extension() == ".h")
    return {"-x", "cu", source};
  return {source};
}

std::vector<std::string> unitsOf(const LintReport &report) {
  std::vector<std::string> units = report.files;
  std::erase_if(units, [](const std::string &file) { return !file.ends_with(".cu"); });
  return units;
}

/// The linted file whose compilation yields the site's kernel.
fs::path unitOf(const Site &site, const LintReport &report) {
  const fs::path base = report.directory;
  const std::vector<std::string> units = unitsOf(report);
  for (const std::string &file : {site.kernelFile, site.file})
    if (std::ranges::count(units, file) > 0)
      return base / file;
  for (const std::string &file : units)
    if (readFile(base / file).find(fs::path(site.file).filename()) != std::string::npos)
      return base / file;
  return base / site.file;
}

/// For the steps whose input is no source, as `-x cu` would have it read.
Compiler withoutLanguage(Compiler compiler) {
  if (const auto x = std::ranges::find(compiler.flags, "-x"); compiler.flags.end() - x >= 2)
    compiler.flags.erase(x, x + 2);
  return compiler;
}

/// Throws the first error, without the `overlay` in its path.
void requireChangeBuilt(const Exit &exit, const std::string &overlay) {
  if (exit.succeeded())
    return;
  const std::vector<std::string> lines = linesOf(exit.output);
  const auto error = std::ranges::find_if(lines, [](const std::string &line) {
    return line.find("error") != std::string::npos || line.find("fatal") != std::string::npos;
  });
  std::string message = error == lines.end() ? exit.describe() : *error;
  if (message.starts_with(overlay))
    message.erase(0, overlay.size());
  throw Error("nvcc failed (--nvcc-flag passes flags): " + message);
}

bool isRelocatable(const Compiler &compiler) {
  const std::string flags = " " + join(compiler.flags, " ") + " ";
  for (const std::string name : {" -rdc", " --relocatable-device-code"})
    for (const char *value : {"=true ", " true "})
      if (flags.find(name + value) != std::string::npos)
        return true;
  return false;
}

/// The driver loads relocatable device code only once it is linked.
Exit linkDeviceCode(const Compiler &compiler, std::vector<std::string> inputs,
                    const std::string &image) {
  inputs.insert(inputs.end(), {"-dlink", "-fatbin", "-o", image});
  return runNvcc(withoutLanguage(compiler), inputs);
}

/// One file of device code to make.
struct Change {
  fs::path unit;
  std::vector<Edit> edits = {};
  bool swapsRegisters = false;

  auto operator<=>(const Change &) const = default;
};

Change changeOf(const fs::path &unit, const Candidate &candidate) {
  if (candidate.edits.empty() && candidate.kind != "swap-axes")
    throw Error("the linter cannot write this change");
  if (unit.extension() == ".py")
    throw Error("a kernel inside a Python file cannot be compiled again; move it to a .cu file");
  return {unit, candidate.edits, candidate.edits.empty()};
}

std::string compileImage(Compiler compiler, const Change &change, const fs::path &base,
                         const std::vector<std::string> &units, size_t number) {
  const auto &[unit, edits, swapsRegisters] = change;
  const std::string stem = compiler.scratch / ("change" + std::to_string(number));
  const Overlay overlay(stem, edits, base);
  for (std::string &flag : compiler.flags)
    flag = overlay.redirect(flag);
  std::vector<std::string> arguments = inputArguments(overlay.pathOf(unit));
  const std::string image = stem + ".fatbin", ptx = stem + ".ptx";
  const fs::path directory = overlay.pathOf(fs::current_path());
  const auto loadable = [&] {
    std::string linked = stem + ".linked.fatbin";
    if (!isRelocatable(compiler))
      return std::string(image);
    // Alone first: the report may hold several programs, which cannot be linked together.
    std::vector<std::string> parts = {image};
    if (linkDeviceCode(compiler, parts, linked).succeeded())
      return linked;
    for (const std::string &other : units) {
      if (base / other == change.unit)
        continue;
      parts.push_back(stem + format(".part%zu.fatbin", parts.size()));
      requireChangeBuilt(runNvcc(compiler,
                                 {overlay.pathOf(base / other), "-fatbin", "-o", parts.back()},
                                 directory),
                         stem);
    }
    requireChangeBuilt(linkDeviceCode(compiler, parts, linked), stem);
    return linked;
  };
  if (swapsRegisters) {
    arguments.insert(arguments.end(), {"-ptx", "-o", ptx});
    requireChangeBuilt(runNvcc(compiler, arguments, directory), stem);
    writeFile(ptx, withAxesSwapped(readFile(ptx)));
    requireChangeBuilt(runNvcc(withoutLanguage(compiler), {ptx, "-fatbin", "-o", image}), stem);
    return loadable();
  }
  arguments.insert(arguments.end(), {"-fatbin", "-o", image, "-MD", "-MF", stem + ".d"});
  requireChangeBuilt(runNvcc(compiler, arguments, directory), stem);

  // An include by a path that leaves the overlay would bring in the unchanged kernel.
  const auto originals = editsByFile(edits, base);
  bool tookEdits = edits.empty();
  for (std::string line : linesOf(readFile(stem + ".d"))) {
    line.erase(0, line.find(" : ") == std::string::npos ? 0 : line.find(" : ") + 3);
    std::erase(line, '\\');
    line.erase(line.find_last_not_of(' ') + 1).erase(0, line.find_first_not_of(' '));
    const fs::path included = fs::weakly_canonical(directory / line);
    if (originals.contains(included))
      throw Error("'" + included.string() + "' is included by a path that misses its changed copy");
    tookEdits |= std::ranges::count(overlay.edited(), included) > 0;
  }
  if (!tookEdits)
    throw Error("compiling '" + unit.filename().string() + "' does not reach the changed file");
  return loadable();
}

} // namespace

Compiler compilerFor(const std::string &nvcc, std::vector<std::string> flags,
                     const std::string &target, const fs::path &scratch) {
  if (std::ranges::none_of(flags, [](const std::string &flag) {
        return flag.starts_with("-arch") || flag.starts_with("--gpu-architecture") ||
               flag.starts_with("-gencode") || flag.starts_with("--generate-code");
      }))
    flags.push_back("-arch=" + target);
  // Changed kernels are compiled from another working directory.
  return {nvcc.find('/') == std::string::npos ? nvcc : fs::absolute(nvcc).string(),
          std::move(flags), scratch};
}

Built build(const Compiler &compiler, const std::vector<std::string> &sources) {
  std::vector<std::string> objects;
  std::vector<std::future<Exit>> jobs;
  for (const std::string &source : sources) {
    objects.push_back(compiler.scratch / format("source%zu.o", objects.size()));
    std::vector<std::string> arguments = inputArguments(source);
    // Host line numbers tell the launches of one kernel apart; device code is not touched.
    arguments.insert(arguments.end(), {"-c", "-g", "-o", objects.back()});
    jobs.push_back(std::async(std::launch::async, runNvcc, compiler, arguments, ""));
  }

  Built built;
  for (size_t i = 0; i < sources.size(); ++i) {
    requireBuilt(jobs[i].get(), "compile '" + sources[i] + "'");
    const std::string object = readFile(objects[i]);
    if (std::ranges::any_of(elfSymbols(object), [](const ElfSymbol &symbol) {
          return symbol.name == "main" && symbol.isFunction;
        }))
      built.program = compiler.scratch / fs::path(sources[i]).stem().concat(".out");
    built.images.emplace_back();
    if (const std::string_view image = elfSection(object, ".nv_fatbin"); !image.empty())
      writeFile(built.images.back() = objects[i] + ".fatbin", image);
  }
  std::erase(built.images, "");
  if (!built.program.empty()) {
    objects.insert(objects.end(), {"-o", built.program});
    requireBuilt(runNvcc(withoutLanguage(compiler), objects), "link the program");
  } else if (!objects.empty() && isRelocatable(compiler)) {
    built.images = {compiler.scratch / "linked.fatbin"};
    requireBuilt(linkDeviceCode(compiler, objects, built.images[0]), "link the device code");
  }
  return built;
}

void buildChangedKernels(const Compiler &compiler, LintReport &report, bool rebuildOriginals) {
  using Job = std::shared_future<std::string>;
  std::map<Change, Job> jobs;
  const auto start = [&](const Change &change) {
    Job &job = jobs[change];
    if (!job.valid())
      job = std::async(std::launch::async, compileImage, compiler, change,
                       fs::path(report.directory), unitsOf(report), jobs.size());
    return job;
  };

  // The first pass starts every job, and the second waits for them.
  for (const bool collect : {false, true})
    for (Site &site : report.sites)
      for (Candidate &candidate : site.candidates) {
        if (!site.wanted || !candidate.changesKernel())
          continue;
        try {
          const fs::path unit = unitOf(site, report);
          const Job changed = start(changeOf(unit, candidate));
          const Job rebuilt = rebuildOriginals ? start({unit}) : Job();
          if (collect) {
            candidate.image = changed.get();
            site.rebuiltImage = rebuildOriginals ? rebuilt.get() : "";
          }
        } catch (const std::exception &error) {
          candidate.problem = error.what();
        }
      }
}

} // namespace cudalaunch::check
