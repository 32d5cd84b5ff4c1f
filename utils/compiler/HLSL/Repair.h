// Clang's HLSL is unfinished, and in places means something else than DXC's. A
// repair makes one such construct right, or refuses it. Repairs.cpp lists them.

#ifndef GEN_COMPILER_HLSL_REPAIR_H
#define GEN_COMPILER_HLSL_REPAIR_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Twine.h"
#include <memory>
#include <variant>
#include <vector>

namespace clang {
class ASTContext;
class CodeGenerator;
class CompilerInstance;
class Decl;
class Expr;
class Sema;
class TagDecl;
class Token;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace llvm::Gen {

/// The source that is being compiled.
class Shader {
public:
  Shader(clang::CompilerInstance &Clang, clang::Sema &Sema,
         clang::ASTContext &AST, clang::CodeGenerator *Generator)
      : Clang(Clang), Sema(Sema), AST(AST), Generator(Generator) {}

  /// Reports that Gen cannot compile \p Construct, which is a noun phrase.
  void refuse(clang::SourceLocation Loc, const Twine &Construct) const;
  /// These report what DXC too takes to be wrong, or doubtful.
  void reject(clang::SourceLocation Loc, const Twine &Message) const;
  void warn(clang::SourceLocation Loc, const Twine &Message) const;

  bool isVulkan() const;

  /// The shader's one \p State, in which a repair leaves notes for a later one.
  template <typename State> State &get() {
    static char Key;
    std::shared_ptr<void> &Slot = States[&Key];
    if (!Slot)
      Slot = std::make_shared<State>();
    return *static_cast<State *>(Slot.get());
  }

  clang::CompilerInstance &Clang;
  clang::Sema &Sema;
  clang::ASTContext &AST;
  /// Null if no IR is wanted.
  clang::CodeGenerator *Generator;

private:
  DenseMap<const void *, std::shared_ptr<void>> States;
};

// The type of a repair says when it runs. These are in the order of time.

/// Before there is a preprocessor or an AST.
using TargetRepair = void(clang::CompilerInstance &);
/// Before the first token is read.
using SetupRepair = void(Shader &);
/// On all the preprocessed tokens, hlsl.h's included, before any is parsed.
using TokenRepair = void(Shader &, std::vector<clang::Token> &);
/// As soon as a struct or an enum is defined or instantiated.
using TagRepair = void(Shader &, clang::TagDecl &);
/// On each top-level declaration and each instance of a function template, as
/// soon as it is complete.
using DeclRepair = void(Shader &, clang::Decl &);
/// On each expression outside templates, operands first, once the whole source
/// is parsed. Gives the expression or its replacement.
using ExprRepair = clang::Expr *(Shader &, clang::Expr &);
/// On the IR, before it is verified and optimised.
using ModuleRepair = void(Shader &, Module &);

struct Repair {
  /// What Clang gets wrong.
  const char *Fault;
  std::variant<TargetRepair *, SetupRepair *, TokenRepair *, TagRepair *,
               DeclRepair *, ExprRepair *, ModuleRepair *>
      Function;
};

/// Repairs of the same type run in this order.
ArrayRef<Repair> getRepairs();

} // namespace llvm::Gen

#endif
