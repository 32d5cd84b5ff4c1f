// Turns a build request into a command line for gen-clang, and runs it.

#include "CompileJob.h"
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

using namespace genjob;
namespace fs = std::filesystem;

/// gen-clang's exit status when it refuses its command line.
static constexpr int BadOptionsStatus = 2;

/// Clang searches the host's directory before any other, so this lays the
/// program's headers over it.
static constexpr const char *HeaderOverlay =
    "{version: 0, overlay-relative: true, roots: [{type: directory-remap, "
    "name: '.', external-contents: include}]}";

[[noreturn]] static void failWith(int Error, const std::string &What) {
  throw std::system_error(Error, std::generic_category(), What);
}

namespace {

class TemporaryDirectory {
public:
  TemporaryDirectory() {
    std::string Name = fs::temp_directory_path() / "gen-opencl-XXXXXX";
    if (!mkdtemp(Name.data()))
      failWith(errno, "cannot create " + Name);
    Path = Name;
  }
  TemporaryDirectory(const TemporaryDirectory &) = delete;
  ~TemporaryDirectory() {
    std::error_code Ignored;
    fs::remove_all(Path, Ignored);
  }

  std::string pathOf(const fs::path &Name) const { return Path / Name; }

  std::string write(const fs::path &Name, const std::string &Contents) const {
    fs::create_directories((Path / Name).parent_path());
    if (!(std::ofstream(Path / Name, std::ios::binary)
          << Contents << std::flush))
      failWith(errno, "cannot write " + pathOf(Name));
    return pathOf(Name);
  }

  std::optional<std::string> read(const fs::path &Name) const {
    std::ifstream File(Path / Name, std::ios::binary);
    if (!File)
      return std::nullopt;
    std::ostringstream Contents;
    Contents << File.rdbuf();
    return Contents.str();
  }

private:
  fs::path Path;
};

} // namespace

std::string genjob::findFromLibrary(std::string_view Relative) {
  Dl_info Library = {};
  dladdr(reinterpret_cast<void *>(&findFromLibrary), &Library);
  std::error_code Ignored;
  fs::path Directory = fs::canonical(Library.dli_fname, Ignored).parent_path();
  return (Directory / Relative).lexically_normal();
}

std::optional<std::vector<std::string>>
genjob::splitOptions(std::string_view Text) {
  std::vector<std::string> Words;
  bool InWord = false;
  bool InQuotes = false;
  for (size_t I = 0; I != Text.size(); ++I) {
    char C = Text[I];
    if (!InQuotes && std::strchr(" \t\r\n", C)) {
      InWord = false;
      continue;
    }
    if (!InWord)
      Words.emplace_back();
    InWord = true;
    if (C == '\\' && I + 1 != Text.size() && std::strchr("\" \\", Text[I + 1]))
      Words.back() += Text[++I];
    else if (C == '"')
      InQuotes = !InQuotes;
    else
      Words.back() += C;
  }
  if (InQuotes)
    return std::nullopt;
  return Words;
}

/// Returns the child's wait status, or zero if the host has reaped it.
static int runChild(std::vector<std::string> Command, const std::string &Input,
                    const std::string &Log) {
  std::vector<char *> Words;
  for (std::string &Word : Command)
    Words.push_back(Word.data());
  Words.push_back(nullptr);
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, Input.c_str(),
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Files, STDOUT_FILENO, Log.c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&Files, STDOUT_FILENO, STDERR_FILENO);
  pid_t Child;
  int Error =
      posix_spawn(&Child, Words[0], &Files, nullptr, Words.data(), environ);
  posix_spawn_file_actions_destroy(&Files);
  if (Error)
    failWith(Error, "cannot run " + Command[0]);
  int Status = 0;
  while (waitpid(Child, &Status, 0) < 0 && errno == EINTR)
    continue;
  return Status;
}

static std::vector<std::string> makeCommand(const CompileJob &Job,
                                            const TemporaryDirectory &Folder) {
  std::vector<std::string> Command = {Job.Compiler, "-c", "-target",
                                      "spir64-intel-" + Job.DeviceName};
  auto Append = [&](const std::vector<std::string> &Words) {
    Command.insert(Command.end(), Words.begin(), Words.end());
  };
  // Our pipeline drops the functions that no kernel calls, so it must wait.
  if (Job.StopsBeforeLink)
    Append({"-emit-llvm", "-Xclang", "-disable-llvm-passes"});
  for (size_t I = 0; I != Job.Modules.size(); ++I) {
    const std::string &Module = Job.Modules[I];
    bool IsSPIRV = Module.rfind("\x03\x02\x23\x07", 0) == 0;
    Append(
        {Folder.write(std::to_string(I) + (IsSPIRV ? ".spv" : ".bc"), Module)});
  }
  for (auto [ID, Bits] : Job.SpecConstants)
    Append(
        {"-spec-constant=" + std::to_string(ID) + "=" + std::to_string(Bits)});
  // In reverse, because the first header of a name counts.
  for (auto Header = Job.Headers.rbegin(); Header != Job.Headers.rend();
       ++Header) {
    fs::path Name = fs::path(Header->Name).lexically_normal();
    if (Name.empty() || Name.is_absolute() || *Name.begin() == "..")
      failWith(EINVAL, "header name '" + Header->Name + "'");
    Folder.write("include" / Name, Header->Text);
  }
  if (!Job.Headers.empty())
    Append({"-I", Folder.pathOf("include"), "-ivfsoverlay",
            Folder.write("overlay", HeaderOverlay)});
  // Reading standard input makes the host's directory the one for includes.
  if (Job.Modules.empty())
    Append({"-x", "cl", "-"});
  Append({"-o", Folder.pathOf("output")});
  Append(Job.Options);
  return Command;
}

CompileResult genjob::compile(const CompileJob &Job) {
  CompileResult Result;
  try {
    TemporaryDirectory Folder;
    int Status =
        runChild(makeCommand(Job, Folder), Folder.write("source", Job.Source),
                 Folder.pathOf("log"));
    Result.Log = Folder.read("log").value_or("");
    if (WIFSIGNALED(Status))
      Result.Log +=
          "gen-clang: " + std::string(strsignal(WTERMSIG(Status))) + "\n";
    if (Status == 0)
      Result.Binary = Folder.read("output");
    Result.OptionsAreInvalid =
        WIFEXITED(Status) && WEXITSTATUS(Status) == BadOptionsStatus;
  } catch (const std::system_error &Error) {
    Result.Log = Error.what();
  }
  return Result;
}
