// Clang's HLSL is unfinished, and in places means something else than DXC's. A
// repair makes one such construct right, or refuses it. Repairs.cpp lists them.

#ifndef GEN_COMPILER_HLSL_REPAIR_H
#define GEN_COMPILER_HLSL_REPAIR_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/PrettyStackTrace.h"
#include <memory>
#include <variant>
#include <vector>

namespace clang {
class ASTContext;
class CodeGenerator;
class CompilerInstance;
class Decl;
class Expr;
class NamespaceDecl;
class QualType;
class Sema;
class Stmt;
class TagDecl;
class Token;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace llvm::Gen {

struct BinaryRequest;
struct CallRequest;
struct ConditionalRequest;
struct ConstructorRequest;
struct ConversionRequest;
struct ListRequest;
struct MemberRequest;
struct SubscriptRequest;
struct UnaryRequest;

/// The source that is being compiled.
class Shader {
public:
  Shader(clang::CompilerInstance &Clang, clang::Sema &Sema,
         clang::ASTContext &AST, clang::CodeGenerator *Generator);
  Shader(const Shader &) = delete;
  ~Shader();

  /// Null unless \p Actions is reading a shader.
  static Shader *find(const clang::Sema &Actions);
  /// Runs the repairs of one type.
  template <typename Kind, typename... Operands> void run(Operands &...Ops);
  /// Replaces each node under \p Root, operands first, and then that itself.
  clang::Stmt *
  rewrite(clang::Stmt *Root,
          function_ref<clang::Stmt *(clang::Stmt &)> Replace) const;

  /// Reports that Gen cannot compile \p Construct, which is a noun phrase.
  void refuse(clang::SourceLocation Loc, const Twine &Construct) const;
  /// These report what DXC too takes to be wrong, or doubtful.
  void reject(clang::SourceLocation Loc, const Twine &Message) const;
  void warn(clang::SourceLocation Loc, const Twine &Message) const;

  bool isVulkan() const;
  /// The namespace of hlsl.h.
  clang::NamespaceDecl &getHeader() const;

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
/// Before Sema checks an expression, as Requests.h describes.
template <typename Request> using RequestRepair = void(Shader &, Request &);
/// On the type by which Sema judges a semantic. The declaration keeps its own.
using SemanticRepair = void(Shader &, clang::QualType &);
/// As soon as a struct or an enum is defined or instantiated.
using TagRepair = void(Shader &, clang::TagDecl &);
/// On each top-level declaration and each instance of a function template, as
/// soon as it is complete.
using DeclRepair = void(Shader &, clang::Decl &);
/// On each expression outside templates, operands first, once the whole source
/// is parsed. Gives the expression or its replacement.
using ExprRepair = clang::Expr *(Shader &, clang::Expr &);
/// The same on each statement, which stays.
using StmtRepair = void(Shader &, clang::Stmt &);
/// On the IR, before it is verified and optimised.
using ModuleRepair = void(Shader &, Module &);

struct Repair {
  /// What Clang gets wrong.
  const char *Fault;
  std::variant<
      TargetRepair *, SetupRepair *, TokenRepair *,
      RequestRepair<BinaryRequest> *, RequestRepair<CallRequest> *,
      RequestRepair<ConditionalRequest> *, RequestRepair<ConstructorRequest> *,
      RequestRepair<ConversionRequest> *, RequestRepair<MemberRequest> *,
      RequestRepair<SubscriptRequest> *, RequestRepair<UnaryRequest> *,
      RequestRepair<ListRequest> *, SemanticRepair *, TagRepair *, DeclRepair *,
      ExprRepair *, StmtRepair *, ModuleRepair *>
      Function;
};

/// Repairs of the same type run in this order. Each ExprRepair sees all that
/// those before it have made.
ArrayRef<Repair> getRepairs();

template <typename Kind, typename... Operands>
void Shader::run(Operands &...Ops) {
  for (const Repair &Row : getRepairs())
    if (Kind *const *Function = std::get_if<Kind *>(&Row.Function)) {
      PrettyStackTraceString Doing(Row.Fault);
      (*Function)(*this, Ops...);
    }
}

} // namespace llvm::Gen

#endif
