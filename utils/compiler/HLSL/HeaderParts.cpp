// Finds the parts of hlsl.h that a shader needs. It runs the preprocessor, as
// a name may come from a header or from pasting.

#include "HLSL.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace {
struct Part {
  llvm::StringLiteral Macro;
  bool (*Declares)(StringRef Name);
};

struct CollectNames final : PreprocessorFrontendAction {
  llvm::StringSet<> Names;

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.EnterMainSourceFile();
    Token T;
    for (PP.Lex(T); T.isNot(tok::eof); PP.Lex(T))
      if (T.is(tok::identifier))
        Names.insert(T.getIdentifierInfo()->getName());
  }
};
} // namespace

/// Whether \p Name ends as float4x4 does.
static bool isMatrixType(StringRef Name) {
  StringRef Shape = Name.take_back(3);
  return Shape.size() == 3 && llvm::isDigit(Shape[0]) && Shape[1] == 'x';
}

static bool isTextureOrSampler(StringRef Name) {
  return Name.starts_with("Texture") || Name.starts_with("RWTexture") ||
         Name.starts_with_insensitive("sampler");
}

static constexpr Part Parts[] = {
    {"__GEN_NO_MATRIX_TYPES", isMatrixType},
    {"__GEN_NO_RARE_TYPES",
     [](StringRef Name) {
       return Name.starts_with("min1") || Name.starts_with("dword");
     }},
    {"__GEN_NO_QUADS",
     [](StringRef Name) {
       return Name.starts_with("Quad") || Name.starts_with("ddx") ||
              Name.starts_with("ddy") || Name == "fwidth" ||
              Name == "IsHelperLane";
     }},
    {"__GEN_NO_PACKING",
     [](StringRef Name) { return Name.contains("pack") || Name == "msad4"; }},
    {"__GEN_NO_ATOMICS",
     [](StringRef Name) { return Name.starts_with("Interlocked"); }},
    {"__GEN_NO_BYTE_ADDRESS_BUFFERS",
     [](StringRef Name) { return Name.ends_with("ByteAddressBuffer"); }},
    {"__GEN_NO_CONSTANT_BUFFERS",
     [](StringRef Name) { return Name == "ConstantBuffer"; }},
    {"__GEN_NO_TEXTURES", isTextureOrSampler},
    {"__GEN_NO_1D_TEXTURES",
     [](StringRef Name) { return Name.contains("Texture1D"); }},
    {"__GEN_NO_2D_TEXTURE_ARRAYS",
     [](StringRef Name) { return Name.ends_with("Texture2DArray"); }},
    {"__GEN_NO_3D_TEXTURES",
     [](StringRef Name) { return Name.ends_with("Texture3D"); }},
    {"__GEN_NO_CUBES",
     [](StringRef Name) { return Name.starts_with("TextureCube"); }},
    {"__GEN_NO_COMPARISONS",
     [](StringRef Name) { return Name.starts_with("SampleCmp"); }},
    {"__GEN_NO_GATHERS",
     [](StringRef Name) { return Name.starts_with("Gather"); }},
    {"__GEN_NO_WAVES",
     [](StringRef Name) { return Name.starts_with("Wave"); }}};

std::string llvm::Gen::skipUnusedBuiltins(CompilerInstance &Clang) {
  // A pipe can be read only once.
  const FrontendInputFile &Input = Clang.getFrontendOpts().Inputs.front();
  StringRef Path = Input.isFile() ? Input.getFile() : "-";
  auto Status = Clang.getVirtualFileSystem().status(Path);
  if (Path == "-" || !Status || !Status->isRegularFile())
    return {};

  CompilerInstance Scanner(
      std::make_shared<CompilerInvocation>(Clang.getInvocation()));
  Scanner.getDependencyOutputOpts() = {};
  Scanner.getHeaderSearchOpts().Verbose = false;
  Scanner.setVirtualFileSystem(Clang.getVirtualFileSystemPtr());
  Scanner.createDiagnostics(new IgnoringDiagConsumer);
  CollectNames Action;
  Scanner.ExecuteAction(Action);

  std::string Macros;
  for (const Part &P : Parts)
    if (none_of(Action.Names.keys(), P.Declares))
      Macros += ("#define " + P.Macro + "\n").str();
  return Macros;
}
