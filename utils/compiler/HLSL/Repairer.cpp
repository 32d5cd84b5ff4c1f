// Runs each repair at its time, and holds back code generation until the whole
// source is repaired.

#include "HLSL.h"
#include "Repair.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace llvm::Gen;

static thread_local Shader *Current;

Shader::Shader(CompilerInstance &Clang, clang::Sema &Sema, ASTContext &AST,
               CodeGenerator *Generator)
    : Clang(Clang), Sema(Sema), AST(AST), Generator(Generator) {
  Current = this;
}

Shader::~Shader() {
  if (Current == this)
    Current = nullptr;
}

Shader *Shader::find(const clang::Sema &Actions) {
  return Current && &Current->Sema == &Actions ? Current : nullptr;
}

NamespaceDecl &Shader::getHeader() const {
  return *AST.getTranslationUnitDecl()
              ->lookup(&AST.Idents.get("hlsl"))
              .find_first<NamespaceDecl>();
}

void Shader::refuse(SourceLocation Loc, const Twine &Construct) const {
  DiagnosticsEngine &Diags = Clang.getDiagnostics();
  Diags.Report(Loc, Diags.getCustomDiagID(
                        DiagnosticsEngine::Error,
                        "Gen cannot compile %0 from source; compile the shader "
                        "with DXC, and give gen-dxc its DXIL instead"))
      << Construct.str();
}

void Shader::reject(SourceLocation Loc, const Twine &Message) const {
  DiagnosticsEngine &Diags = Clang.getDiagnostics();
  Diags.Report(Loc, Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

void Shader::warn(SourceLocation Loc, const Twine &Message) const {
  DiagnosticsEngine &Diags = Clang.getDiagnostics();
  Diags.Report(Loc, Diags.getCustomDiagID(DiagnosticsEngine::Warning, "%0"))
      << Message.str();
}

bool Shader::isVulkan() const {
  return Clang.getTarget().getTriple().isSPIRV();
}

void llvm::Gen::repairTarget(CompilerInstance &Clang) {
  for (const Repair &Row : getRepairs())
    if (auto *const *Function = std::get_if<TargetRepair *>(&Row.Function))
      (*Function)(Clang);
}

namespace {
class Repairer final : public MultiplexConsumer {
public:
  Repairer(CompilerInstance &Clang, std::unique_ptr<ASTConsumer> Next,
           CodeGenerator *Generator)
      : MultiplexConsumer(std::move(Next)), Clang(Clang), Generator(Generator) {
  }

private:
  void InitializeSema(Sema &Actions) override;
  void HandleTagDeclDefinition(TagDecl *Tag) override;
  bool HandleTopLevelDecl(DeclGroupRef Group) override;
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Var) override;
  void HandleTranslationUnit(ASTContext &AST) override;

  void repairTokens(Token &First);
  Stmt *repairExpressions(Stmt *Root);
  void repairExpressions(Decl &D);
  void release(Decl &D);
  bool hasFailed() const { return Clang.getDiagnostics().hasErrorOccurred(); }

  CompilerInstance &Clang;
  CodeGenerator *Generator;
  std::optional<Shader> S;
  std::vector<Token> Tokens;
  std::vector<DeclGroupRef> Held;
};
} // namespace

void Repairer::InitializeSema(Sema &Actions) {
  MultiplexConsumer::InitializeSema(Actions);
  S.emplace(Clang, Actions, Clang.getASTContext(), Generator);
  S->run<SetupRepair>();
  // The parser has installed its pragmas by the time it asks for a token.
  Clang.getPreprocessor().setTokenWatcher([this](const Token &T) {
    if (Tokens.empty())
      repairTokens(const_cast<Token &>(T));
  });
}

/// Reads the source from \p First to its end, and hands it back repaired.
void Repairer::repairTokens(Token &First) {
  Preprocessor &PP = Clang.getPreprocessor();
  for (Tokens.push_back(First); Tokens.back().isNot(tok::eof);)
    PP.Lex(Tokens.emplace_back());
  S->run<TokenRepair>(Tokens);
  First = Tokens.front();
  // Tokens can be entered only while a file is open.
  PP.EnterSourceFile(
      Clang.getSourceManager().createFileID(llvm::MemoryBufferRef("", "")),
      /*Dir=*/nullptr, SourceLocation());
  PP.EnterTokenStream(ArrayRef(Tokens).drop_front(),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

void Repairer::HandleTagDeclDefinition(TagDecl *Tag) {
  if (!Tag->isInvalidDecl())
    S->run<TagRepair>(*Tag);
  MultiplexConsumer::HandleTagDeclDefinition(Tag);
}

bool Repairer::HandleTopLevelDecl(DeclGroupRef Group) {
  for (Decl *D : Group)
    if (!D->isInvalidDecl())
      S->run<DeclRepair>(*D);
  Held.push_back(Group);
  return true;
}

void Repairer::HandleCXXStaticMemberVarInstantiation(VarDecl *Var) {
  HandleTopLevelDecl(DeclGroupRef(Var));
}

namespace {
struct Rewriter {
  const ASTContext &AST;
  llvm::function_ref<Stmt *(Stmt &)> Replace;
  /// What has become of each node, as some have several parents.
  llvm::SmallDenseMap<Stmt *, Stmt *, 64> Results;

  Rewriter(const ASTContext &AST, llvm::function_ref<Stmt *(Stmt &)> Replace)
      : AST(AST), Replace(Replace) {}
  Stmt *visit(Stmt *Node);
};
} // namespace

Stmt *Rewriter::visit(Stmt *Node) {
  if (!Node)
    return nullptr;
  if (Stmt *Known = Results.lookup(Node))
    return Known;
  for (Stmt *&Child : Node->children())
    Child = visit(Child);
  Stmt *Result = Node;
  // The source of an opaque value is no child, and cannot be set.
  if (auto *Opaque = dyn_cast<OpaqueValueExpr>(Node))
    if (auto *Source = cast_if_present<Expr>(visit(Opaque->getSourceExpr()));
        Source != Opaque->getSourceExpr())
      Result = new (AST) OpaqueValueExpr(
          Opaque->getLocation(), Opaque->getType(), Opaque->getValueKind(),
          Source->getObjectKind(), Source);
  Result = Replace(*Result);
  return Results[Node] = Result;
}

Stmt *Shader::rewrite(Stmt *Root, function_ref<Stmt *(Stmt &)> Replace) const {
  return Rewriter(AST, Replace).visit(Root);
}

Stmt *Repairer::repairExpressions(Stmt *Root) {
  for (const Repair &Row : getRepairs()) {
    llvm::PrettyStackTraceString Doing(Row.Fault);
    if (auto *const *Function = std::get_if<ExprRepair *>(&Row.Function))
      Root = S->rewrite(Root, [&](Stmt &Node) {
        auto *E = dyn_cast<Expr>(&Node);
        return E ? (*Function)(*S, *E) : &Node;
      });
    else if (auto *const *Function = std::get_if<StmtRepair *>(&Row.Function))
      S->rewrite(Root, [&](Stmt &Node) {
        (*Function)(*S, Node);
        return &Node;
      });
  }
  return Root;
}

void Repairer::repairExpressions(Decl &D) {
  if (D.isTemplated())
    return;
  if (auto *Var = dyn_cast<VarDecl>(&D); Var && Var->hasInit()) {
    if (!Var->isLocalVarDecl())
      *Var->getInitAddress() = repairExpressions(Var->getInit());
    // Sema may have evaluated what is now repaired.
    if (EvaluatedStmt *Value = Var->getEvaluatedStmt())
      Value->WasEvaluated = false;
  }
  auto *F = dyn_cast<FunctionDecl>(&D);
  if (F)
    for (ParmVarDecl *Parameter : F->parameters())
      repairExpressions(*Parameter);
  if (F && F->doesThisDeclarationHaveABody())
    repairExpressions(F->getBody());
  if (auto *Scope = dyn_cast<DeclContext>(&D))
    for (Decl *Inner : Scope->decls())
      if (!isa<ParmVarDecl>(Inner))
        repairExpressions(*Inner);
}

/// Clang gets the contents of a cbuffer as plain globals, and lays out none.
void Repairer::release(Decl &D) {
  if (isa<NamespaceDecl, HLSLBufferDecl>(D))
    for (Decl *Member : cast<DeclContext>(D).decls())
      release(*Member);
  else
    MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(&D));
}

void Repairer::HandleTranslationUnit(ASTContext &AST) {
  if (DiagnosticsEngine &Diags = Clang.getDiagnostics(); hasFailed())
    Diags.Report(Diags.getCustomDiagID(
        DiagnosticsEngine::Note,
        "if DXC compiles this shader, give gen-dxc its DXIL instead"));
  // A repair may instantiate a template, which adds to the list.
  for (size_t I = 0; I != Held.size() && !hasFailed(); ++I)
    for (Decl *D : DeclGroupRef(Held[I]))
      repairExpressions(*D);
  for (DeclGroupRef Group : Held)
    for (Decl *D : Group)
      release(*D);
  MultiplexConsumer::HandleTranslationUnit(AST);
  if (Generator && !hasFailed())
    S->run<ModuleRepair>(*Generator->GetModule());
}

std::unique_ptr<ASTConsumer>
llvm::Gen::createRepairer(CompilerInstance &Clang,
                          std::unique_ptr<ASTConsumer> Next,
                          CodeGenerator *Generator) {
  return std::make_unique<Repairer>(Clang, std::move(Next), Generator);
}
