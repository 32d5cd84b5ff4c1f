// The dynamic loader answers with the stand-in when it is asked for
// libigc.so.2, so the search for the real one is by folders.

#include "RealCompiler.h"
#include <climits>
#include <cstdlib>
#include <dlfcn.h>
#include <sstream>
#include <stdexcept>

using namespace genigc;

/// Tells a stand-in, of any build of Gen, from Intel's library.
extern "C" const bool GenIsStandIn = true;

/// The loader's cache and defaults cannot be listed, but Intel's assembler is
/// installed beside its compiler.
static std::string findIntelFolder() {
  char Folder[PATH_MAX] = "";
  if (void *Assembler = dlopen("libiga64.so.2", RTLD_LAZY)) {
    dlinfo(Assembler, RTLD_DI_ORIGIN, Folder);
    dlclose(Assembler);
  }
  return Folder;
}

/// Leaves CreateMain null, and says why in \p Problem, if \p Path will not do.
static RealCompiler load(const std::string &Path, std::string &Problem) {
  RealCompiler Result = {Path, nullptr};
  void *Library = dlopen(Path.c_str(), RTLD_LAZY);
  if (!Library) {
    Problem = dlerror();
    return Result;
  }
  void *Entry = dlsym(Library, "CIFCreateMain");
  if (!Entry || dlsym(Library, "GenIsStandIn")) {
    Problem = Path + " is not Intel's compiler";
    dlclose(Library);
    return Result;
  }
  Result.CreateMain = reinterpret_cast<decltype(Result.CreateMain)>(Entry);
  return Result;
}

RealCompiler genigc::loadRealCompiler() {
  std::string Problem;
  if (const char *Named = std::getenv("GEN_REAL_IGC"); Named && *Named) {
    if (RealCompiler Real = load(Named, Problem); Real.CreateMain)
      return Real;
    throw std::runtime_error("GEN_REAL_IGC: " + Problem);
  }

  const char *Path = std::getenv("LD_LIBRARY_PATH");
  std::istringstream Folders(std::string(Path ? Path : "") + ":" +
                             findIntelFolder());
  for (std::string Folder; std::getline(Folders, Folder, ':');)
    if (!Folder.empty())
      if (RealCompiler Real = load(Folder + "/libigc.so.2", Problem);
          Real.CreateMain)
        return Real;
  throw std::runtime_error("cannot find Intel's libigc.so.2, which the driver "
                           "needs even with Gen; name it in GEN_REAL_IGC");
}
