#include "lint/parse/CompilerFlags.h"

#include "lint/parse/ParseOptions.h"
#include "lint/support/Paths.h"
#include "lint/support/TextFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

namespace cudalaunch {
namespace {

namespace fs = llvm::sys::fs;

constexpr int kMaxNesting = 16;

enum class Use : uint8_t {
  Drop,
  Keep,
  Codegen,
  Macro,
  Folder,
  Header,
  Standard,
  Target,
  Language,
  Stream,
  Toolkit,
  HostOptions,
  OptionsFile,
  Forward
};

enum class Value : uint8_t {
  None,
  /// `-name value` or `-name=value`.
  Apart,
  /// Also `-namevalue`.
  Joined
};

struct Flag {
  /// Its spellings. One of several letters may also be written with two dashes.
  llvm::StringRef names;
  Value value;
  Use use;
  /// What is passed on in front of the value.
  llvm::StringRef spelling = {};
};

const Flag kFlags[] = {
    {"-D -define-macro", Value::Joined, Use::Macro, "-D"},
    {"-U -undefine-macro", Value::Joined, Use::Macro, "-U"},
    {"-I -include-path -include-directory", Value::Joined, Use::Folder, "-I"},
    {"-isystem -system-include", Value::Joined, Use::Folder, "-isystem"},
    {"-iquote", Value::Joined, Use::Folder, "-iquote"},
    {"-idirafter", Value::Joined, Use::Folder, "-idirafter"},
    {"-include -pre-include", Value::Apart, Use::Header, "-include"},
    {"-imacros", Value::Apart, Use::Header, "-imacros"},
    {"-std", Value::Apart, Use::Standard},
    {"-arch -gpu-architecture -code -gpu-code -gencode -generate-code -cuda-gpu-arch -offload-arch",
     Value::Apart, Use::Target},
    {"-x", Value::Joined, Use::Language},
    {"-default-stream -fgpu-default-stream", Value::Apart, Use::Stream},
    {"-cuda-path", Value::Apart, Use::Toolkit},
    {"-Xcompiler -compiler-options", Value::Apart, Use::HostOptions},
    {"-optf -options-file", Value::Apart, Use::OptionsFile},
    {"-ftemplate-depth", Value::Apart, Use::Keep, "-ftemplate-depth="},
    {"-fconstexpr-depth", Value::Apart, Use::Keep, "-fconstexpr-depth="},
    {"-funsigned-char -fsigned-char -fshort-enums -fms-extensions", Value::None, Use::Keep},
    {"-maxrregcount", Value::Apart, Use::Codegen, "-maxrregcount="},
    {"-rdc -relocatable-device-code", Value::Apart, Use::Codegen, "-rdc="},
    {"-dc -device-c", Value::None, Use::Codegen, "-rdc=true"},
    {"-Xptxas -ptxas-options", Value::Apart, Use::Codegen, "-Xptxas="},
    {"-ccbin -compiler-bindir", Value::Apart, Use::Codegen, "-ccbin="},
    {"-forward-unknown-to-host-compiler -forward-unknown-to-host-linker -forward-unknown-opts",
     Value::None, Use::Forward},
    {"-use_fast_math -restrict -extra-device-vectorization -expt-relaxed-constexpr "
     "-extended-lambda -expt-extended-lambda",
     Value::None, Use::Codegen},
    {"-o -output-file -MF -dependency-output -MT -dependency-target-name -MQ -MJ -odir "
     "-output-directory -arbin -archiver-binary -cudart -cudadevrt -ldir "
     "-libdevice-directory -target-dir -target-directory -opt-info -optimization-info -optimize "
     "-Ofc -Ofast-compile -dopt -ftemplate-backtrace-limit -m -machine -library -library-path "
     "-Xlinker -linker-options -Xarchive -archive-options -Xnvlink "
     "-nvlink-options -Xcudafe -Xcicc -Xfatbin -static-global-template-stub "
     "-device-entity-has-hidden-visibility -t -threads -split-compile -split-compile-extended "
     "-fdevice-time-trace -keep-dir -time -run-args -e -entries -ftz -prec-div -prec-sqrt -fmad "
     "-diag-error -diag-suppress -diag-warn -hls -host-linker-script -brief-diag "
     "-brief-diagnostics -jtd -jump-table-density -device-stack-protector -compress-mode "
     "-frandom-seed -sanitize -Xclang -Xcuda-ptxas -Xcuda-fatbinary -mllvm -include-pch -l -L "
     "-O -idp -input-drive-prefix -ddp -dependency-drive-prefix -dp -drive-prefix -qpp-config "
     "-fatbin-options -cicc-options -Xnvasm -nvvm-version",
     Value::Apart, Use::Drop},
    {"-c -compile -dw -device-w -dlink -device-link -cuda -cubin -fatbin -ptx "
     "-optix-ir -ltoir -E -preprocess -M -MM -MD -MMD -MP -generate-dependencies "
     "-generate-dependencies-with-compile -generate-nonsystem-dependencies-with-compile -shared "
     "-objtemp -objdir-as-tempdir -allow-unsupported-compiler -use-local-env -profile -debug -G "
     "-device-debug -lineinfo -generate-line-info -dlto -dlink-time-opt -lto -gen-opt-lto -noeh "
     "-no-exceptions -m64 -dryrun -v -verbose -keep -save-temps -disable-warnings "
     "-keep-device-functions -src-in-ptx -source-in-ptx -res-usage -resource-usage -ewp "
     "-extensible-whole-program -no-compress -err-no -display-error-number -jobserver -run "
     "-link -lib -generate-nonsystem-dependencies -generate-dependency-targets -force-cl-env-setup "
     "-pg -nohdinitlist -no-host-device-initializer-list -nohdmoveforward "
     "-no-host-device-move-forward -noprof -dont-use-profile -fdevice-syntax-only -clean "
     "-clean-targets -no-align-double -nodlink -no-device-link -astoolspatch "
     "-compile-as-tools-patch -code-ls -list-gpu-code -arch-ls -list-gpu-arch -no-err-no "
     "-no-display-error-number -aug-hls -augment-host-linker-script -r -relocatable-link "
     "-reloc-ptx -relocatable-ptx -h -help -V -version",
     Value::None, Use::Drop},
};

struct Match {
  const Flag *flag = nullptr;
  std::optional<llvm::StringRef> value = {};
};

Match findFlag(llvm::StringRef argument) {
  if (argument.starts_with("--"))
    argument = argument.drop_front();
  // `-t4` and `-O3`.
  if (argument.size() > 2 && llvm::is_contained("tO", argument[1]) &&
      llvm::all_of(argument.drop_front(2), llvm::isDigit))
    return {findFlag("-t").flag, argument};
  const auto [name, value] = argument.split('=');
  for (const Flag &flag : kFlags)
    if (llvm::is_contained(llvm::split(flag.names, ' '), name))
      return {&flag, name == argument ? std::nullopt : std::optional(value)};
  for (const Flag &flag : kFlags)
    if (flag.value == Value::Joined && argument.consume_front(flag.names.split(' ').first))
      return {&flag, argument};
  return {};
}

/// nvcc's lists. A comma in quotes or brackets, or after a backslash, belongs to the item.
std::vector<std::string> splitList(llvm::StringRef list) {
  std::vector<std::string> items(1);
  int depth = 0;
  bool quoted = false;
  for (; !list.empty(); list = list.drop_front()) {
    const bool escaped = list.starts_with("\\,") && list.consume_front("\\");
    const char next = list.front();
    quoted ^= next == '"';
    depth += static_cast<int>(next == '(' || next == '{') - (next == ')' || next == '}');
    if (next == ',' && !escaped && !quoted && depth <= 0)
      items.emplace_back();
    else
      items.back() += next;
  }
  return items;
}

bool startsWithName(llvm::StringRef text) {
  return !text.empty() && (llvm::isAlpha(text.front()) || text.front() == '_');
}

/// PyTorch's own headers take many seconds a file, and the stand-in says all that matters here.
bool holdsTorch(const std::string &folder) {
  return fs::exists(folder + "/ATen/Config.h") ||
         (fs::exists(folder + "/torch/all.h") && llvm::StringRef(folder).contains("/csrc/api/"));
}

class Translator {
public:
  explicit Translator(std::string directory) : directory_(std::move(directory)) {}

  llvm::Error read(llvm::ArrayRef<std::string> arguments, FlagSource source, int depth = 0) {
    if (depth > kMaxNesting)
      return llvm::createStringError("the files of compiler options name each other in a circle");
    while (!arguments.empty()) {
      const llvm::StringRef argument = arguments.consume_front();
      Match match = argument.starts_with("@") ? Match{findFlag("-optf").flag, argument.drop_front()}
                                              : findFlag(argument);
      if (!match.flag) {
        // nvcc's -Werror takes a value, and Clang's does not.
        if (argument.ends_with("-Werror") && !arguments.empty() &&
            !arguments.front().starts_with("-"))
          arguments.consume_front();
        else if (source == FlagSource::User && !(forwards_ && argument.starts_with("-")) &&
                 !argument.starts_with("--W") && !argument.starts_with("-W"))
          flags.parse.push_back(argument.str());
        continue;
      }
      if (match.flag->value == Value::None)
        match.value = match.flag->spelling.empty() ? argument : "";
      if (!match.value && arguments.empty())
        return llvm::createStringError("the compiler flag '" + argument + "' needs a value");
      const llvm::StringRef value = match.value ? *match.value : arguments.consume_front();
      if (llvm::Error error = apply(*match.flag, value, source, depth))
        return error;
    }
    return llvm::Error::success();
  }

  CompilerFlags flags;

private:
  llvm::Error apply(const Flag &flag, llvm::StringRef value, FlagSource source, int depth) {
    switch (flag.use) {
    case Use::Drop:
      break;
    case Use::Keep:
    case Use::Codegen:
      (flag.use == Use::Keep ? flags.parse : flags.codegen)
          .push_back((flag.spelling + value).str());
      break;
    case Use::Forward:
      forwards_ = true;
      break;
    case Use::Macro:
      addMacros(flag.spelling, value, source);
      break;
    case Use::Folder:
      for (const std::string &folder : pathsIn(value, source))
        addFolder(flag.spelling, absolutePath(folder, directory_));
      break;
    case Use::Header:
      for (const std::string &header : pathsIn(value, source)) {
        const std::string here = absolutePath(header, directory_);
        llvm::append_values(flags.parse, flag.spelling.str(), fs::exists(here) ? here : header);
      }
      break;
    case Use::Standard:
      // The default, C++17, reads older code too, and the toolkit's libraries need it.
      if (value.contains("++2"))
        flags.parse.push_back("-std=" + value.str());
      break;
    case Use::Target:
      addTargets(value);
      break;
    case Use::Language:
      flags.forcesCuda = value == "cu" || value == "cuda";
      break;
    case Use::Stream:
      if (value == "per-thread")
        flags.parse.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      break;
    case Use::Toolkit:
      addToolkit(absolutePath(value, directory_));
      break;
    case Use::HostOptions:
      // The host compiler preprocesses for both sides, so its macros and folders count.
      llvm::consumeError(read(splitCommand(llvm::join(splitList(value.trim('"')), " ")),
                              FlagSource::OtherCompiler, depth + 1));
      break;
    case Use::OptionsFile:
      return readFiles(value, source, depth);
    }
    return llvm::Error::success();
  }

  llvm::Error readFiles(llvm::StringRef list, FlagSource source, int depth) {
    for (const std::string &name : pathsIn(list, source)) {
      const std::string file = absolutePath(name, directory_);
      flags.optionFiles.push_back(file);
      llvm::Expected<std::string> text = readSettingsFile(file);
      if (!text)
        return llvm::createStringError("cannot read the compiler options in '" + file +
                                       "': " + toString(text.takeError()));
      if (llvm::Error error = read(splitCommand(*text), source, depth + 1))
        return error;
    }
    return llvm::Error::success();
  }

  std::vector<std::string> pathsIn(llvm::StringRef list, FlagSource source) const {
    if (source == FlagSource::OtherCompiler || fs::exists(absolutePath(list, directory_)))
      return {list.str()};
    std::vector<std::string> paths = splitList(list);
    for (std::string &item : paths)
      std::erase(item, '"');
    return paths;
  }

  void addMacros(llvm::StringRef spelling, llvm::StringRef list, FlagSource source) {
    std::vector<std::string> macros = splitList(list);
    if (source == FlagSource::OtherCompiler || !llvm::all_of(macros, startsWithName))
      macros = {list.str()};
    for (const std::string &macro : macros)
      // A recorder of builds also sees the commands that nvcc runs, and one is for the device.
      if (source == FlagSource::User || !macro.starts_with("__CUDA_ARCH__"))
        flags.parse.push_back(spelling.str() + macro);
  }

  bool addToolkit(const std::string &root) {
    const bool isToolkit = toolkitHeaders(root).has_value();
    if (isToolkit)
      flags.toolkit = root;
    return isToolkit;
  }

  void addFolder(llvm::StringRef spelling, const std::string &folder) {
    // The parser adds a toolkit's folders itself, as a library's, and never mixes two toolkits.
    llvm::StringRef root = folder;
    root.consume_back("/cccl");
    if (!(root.consume_back("/include") && addToolkit(root.str())) && !holdsTorch(folder))
      flags.parse.push_back(spelling.str() + folder);
  }

  void addTargets(llvm::StringRef text) {
    static const llvm::Regex kTarget("(sm|compute|lto)_([0-9]{2,3})(.*)");
    for (llvm::SmallVector<llvm::StringRef> match; kTarget.match(text, &match); text = match[3]) {
      flags.targets.insert(std::stoi(match[2].str()));
      if (match[3].starts_with("a") || match[3].starts_with("f"))
        flags.codegen.push_back(("-arch=sm_" + match[2] + match[3].take_front()).str());
    }
  }

  std::string directory_;
  /// Whether nvcc hands the flags that it does not know to the host compiler.
  bool forwards_ = false;
};

} // namespace

std::vector<std::string> splitCommand(llvm::StringRef command) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

llvm::Expected<CompilerFlags> translateFlags(llvm::ArrayRef<std::string> arguments,
                                             const std::string &directory, FlagSource source) {
  Translator translator(directory);
  if (llvm::Error error = translator.read(arguments, source))
    return error;
  return std::move(translator.flags);
}

} // namespace cudalaunch
