// Lets repairs see an expression before Sema checks it: afterwards a valid one
// may have been rejected, or its wrong type have chosen an overload.
//
// Sema has no interface for that. CMakeLists.txt gives the linker's --wrap each
// symbol that is named here, so one whose signature changes fails to link.

#include "Requests.h"
#include "clang/Sema/DeclSpec.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaHLSL.h"

using namespace clang;
using namespace llvm::Gen;

/// Declares real##NAME, and starts the function that is called in its place.
#define GEN_HOOK(RESULT, NAME, SYMBOL, ...)                                    \
  RESULT real##NAME(__VA_ARGS__) asm("__real_" SYMBOL);                        \
  RESULT hook##NAME(__VA_ARGS__) asm("__wrap_" SYMBOL);                        \
  RESULT hook##NAME(__VA_ARGS__)

/// Runs the repairs of \p R, and gives whether one has set the result.
template <typename Kind> static bool answer(Sema &Actions, Kind &R) {
  Shader *S = Shader::find(Actions);
  if (!S || !all_of(R.Operands, [](const Expr *E) {
        return E && !E->isTypeDependent() && !E->getType().isNull();
      }))
    return false;
  for (Expr *&Operand : R.Operands) {
    if (!Operand->hasPlaceholderType(BuiltinType::IncompleteMatrixIdx))
      continue;
    ExprResult Row = Actions.CheckPlaceholderExpr(Operand);
    if (Row.isInvalid()) {
      R.Result = Row;
      return true;
    }
    Operand = Row.get();
  }
  S->run<RequestRepair<Kind>>(R);
  return !R.Result.isUnset();
}

/// After a cast, as in (int)(m[0])[1], parentheses are a list that has no type
/// and that no repair would see. Gives false after an error.
static bool closeList(Sema &Actions, Scope *Where, Expr *&Operand) {
  Operand = Actions.MaybeConvertParenListExprToParenExpr(Where, Operand).get();
  return Operand;
}

static std::optional<BinaryOperatorKind> getBinaryOpcode(tok::TokenKind Token) {
  for (BinaryOperatorKind Opcode : llvm::enum_seq_inclusive(
           BO_Mul, BO_Comma, llvm::force_iteration_on_noniterable_enum))
    if (BinaryOperator::getOpcodeStr(Opcode) ==
        tok::getPunctuatorSpelling(Token))
      return Opcode;
  return std::nullopt;
}

static std::optional<UnaryOperatorKind> getUnaryOpcode(tok::TokenKind Token) {
  switch (Token) {
  case tok::plus:
    return UO_Plus;
  case tok::minus:
    return UO_Minus;
  case tok::tilde:
    return UO_Not;
  case tok::exclaim:
    return UO_LNot;
  case tok::plusplus:
    return UO_PreInc;
  case tok::minusminus:
    return UO_PreDec;
  default:
    return std::nullopt;
  }
}

// clang-format off
GEN_HOOK(ExprResult, BuildBinOp,
         "_ZN5clang4Sema10BuildBinOpEPNS_5ScopeENS_14SourceLocationENS_18BinaryOperatorKindEPNS_4ExprES6_b",
         Sema &Actions, Scope *Where, SourceLocation Loc,
         BinaryOperatorKind Opcode, Expr *LHS, Expr *RHS, bool InFold) {
  Expr *Operands[] = {LHS, RHS};
  BinaryRequest R = {{Loc, Operands}, Opcode};
  return answer(Actions, R)
             ? R.Result
             : realBuildBinOp(Actions, Where, Loc, Opcode, R[0], R[1], InFold);
}

GEN_HOOK(ExprResult, ActOnBinOp,
         "_ZN5clang4Sema10ActOnBinOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprES7_",
         Sema &Actions, Scope *Where, SourceLocation Loc, tok::TokenKind Token,
         Expr *LHS, Expr *RHS) {
  Expr *Operands[] = {LHS, RHS};
  if (auto Opcode = Shader::find(Actions) ? getBinaryOpcode(Token) : std::nullopt)
    if (BinaryRequest R = {{Loc, Operands}, *Opcode}; answer(Actions, R))
      return R.Result;
  return realActOnBinOp(Actions, Where, Loc, Token, Operands[0], Operands[1]);
}

GEN_HOOK(ExprResult, BuildUnaryOp,
         "_ZN5clang4Sema12BuildUnaryOpEPNS_5ScopeENS_14SourceLocationENS_17UnaryOperatorKindEPNS_4ExprEb",
         Sema &Actions, Scope *Where, SourceLocation Loc,
         UnaryOperatorKind Opcode, Expr *Operand, bool IsAfterAmp) {
  UnaryRequest R = {{Loc, Operand}, Opcode};
  return answer(Actions, R)
             ? R.Result
             : realBuildUnaryOp(Actions, Where, Loc, Opcode, Operand, IsAfterAmp);
}

GEN_HOOK(ExprResult, ActOnUnaryOp,
         "_ZN5clang4Sema12ActOnUnaryOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprEb",
         Sema &Actions, Scope *Where, SourceLocation Loc, tok::TokenKind Token,
         Expr *Operand, bool IsAfterAmp) {
  if (std::optional<UnaryOperatorKind> Opcode = getUnaryOpcode(Token))
    if (UnaryRequest R = {{Loc, Operand}, *Opcode}; answer(Actions, R))
      return R.Result;
  return realActOnUnaryOp(Actions, Where, Loc, Token, Operand, IsAfterAmp);
}

GEN_HOOK(ExprResult, ActOnPostfixUnaryOp,
         "_ZN5clang4Sema19ActOnPostfixUnaryOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprE",
         Sema &Actions, Scope *Where, SourceLocation Loc, tok::TokenKind Token,
         Expr *Operand) {
  if (!closeList(Actions, Where, Operand))
    return ExprError();
  UnaryRequest R = {{Loc, Operand}, Token == tok::plusplus ? UO_PostInc : UO_PostDec};
  return answer(Actions, R)
             ? R.Result
             : realActOnPostfixUnaryOp(Actions, Where, Loc, Token, Operand);
}

GEN_HOOK(ExprResult, ActOnConditionalOp,
         "_ZN5clang4Sema18ActOnConditionalOpENS_14SourceLocationES1_PNS_4ExprES3_S3_",
         Sema &Actions, SourceLocation Loc, SourceLocation Colon,
         Expr *Condition, Expr *LHS, Expr *RHS) {
  Expr *Operands[] = {Condition, LHS, RHS};
  ConditionalRequest R = {{Loc, Operands}};
  return answer(Actions, R)
             ? R.Result
             : realActOnConditionalOp(Actions, Loc, Colon, R[0], R[1], R[2]);
}

GEN_HOOK(ExprResult, ActOnArraySubscriptExpr,
         "_ZN5clang4Sema23ActOnArraySubscriptExprEPNS_5ScopeEPNS_4ExprENS_14SourceLocationEN4llvm15MutableArrayRefIS4_EES5_",
         Sema &Actions, Scope *Where, Expr *Base, SourceLocation Loc,
         MultiExprArg Indices, SourceLocation End) {
  if (!closeList(Actions, Where, Base))
    return ExprError();
  if (Indices.size() == 1) {
    Expr *Operands[] = {Base, Indices.front()};
    if (SubscriptRequest R = {{End, Operands}}; answer(Actions, R))
      return R.Result;
    Base = Operands[0];
    Indices.front() = Operands[1];
  }
  return realActOnArraySubscriptExpr(Actions, Where, Base, Loc, Indices, End);
}

GEN_HOOK(ExprResult, ActOnMemberAccessExpr,
         "_ZN5clang4Sema21ActOnMemberAccessExprEPNS_5ScopeEPNS_4ExprENS_14SourceLocationENS_3tok9TokenKindERNS_12CXXScopeSpecES5_RNS_13UnqualifiedIdEPNS_4DeclE",
         Sema &Actions, Scope *Where, Expr *Base, SourceLocation Loc,
         tok::TokenKind Token, CXXScopeSpec &Qualifier, SourceLocation Keyword,
         UnqualifiedId &Member, Decl *Implementation) {
  if (!closeList(Actions, Where, Base))
    return ExprError();
  if (Token == tok::period && Member.getKind() == UnqualifiedIdKind::IK_Identifier)
    if (MemberRequest R = {{Member.getBeginLoc(), Base}, Member.Identifier->getName()};
        answer(Actions, R))
      return R.Result;
  return realActOnMemberAccessExpr(Actions, Where, Base, Loc, Token, Qualifier,
                                   Keyword, Member, Implementation);
}

GEN_HOOK(ExprResult, BuildMemberReferenceExpr,
         "_ZN5clang4Sema24BuildMemberReferenceExprEPNS_4ExprENS_8QualTypeENS_14SourceLocationEbRNS_12CXXScopeSpecES4_PNS_9NamedDeclERKNS_19DeclarationNameInfoEPKNS_24TemplateArgumentListInfoEPKNS_5ScopeEPNS0_26ActOnMemberAccessExtraArgsE",
         Sema &Actions, Expr *Base, QualType BaseType, SourceLocation Loc,
         bool IsArrow, CXXScopeSpec &Qualifier, SourceLocation Keyword,
         NamedDecl *FirstQualifier, const DeclarationNameInfo &Member,
         const TemplateArgumentListInfo *Arguments, const Scope *Where,
         Sema::ActOnMemberAccessExtraArgs *Extra) {
  if (const IdentifierInfo *Name = Member.getName().getAsIdentifierInfo()) {
    const Expr *Written = Base;
    if (MemberRequest R = {{Member.getLoc(), Base}, Name->getName()}; answer(Actions, R))
      return R.Result;
    if (Base != Written)
      BaseType = Base->getType();
  }
  return realBuildMemberReferenceExpr(Actions, Base, BaseType, Loc, IsArrow,
                                      Qualifier, Keyword, FirstQualifier,
                                      Member, Arguments, Where, Extra);
}

GEN_HOOK(ExprResult, ActOnCallExpr,
         "_ZN5clang4Sema13ActOnCallExprEPNS_5ScopeEPNS_4ExprENS_14SourceLocationEN4llvm15MutableArrayRefIS4_EES5_S4_",
         Sema &Actions, Scope *Where, Expr *Callee, SourceLocation Loc,
         MultiExprArg Arguments, SourceLocation End, Expr *Configuration) {
  CallRequest R = {{Loc, Arguments}, Callee, End};
  return answer(Actions, R) ? R.Result
                            : realActOnCallExpr(Actions, Where, R.Callee, Loc,
                                                Arguments, End, Configuration);
}

GEN_HOOK(ExprResult, BuildCXXTypeConstructExpr,
         "_ZN5clang4Sema25BuildCXXTypeConstructExprEPNS_14TypeSourceInfoENS_14SourceLocationEN4llvm15MutableArrayRefIPNS_4ExprEEES3_b",
         Sema &Actions, TypeSourceInfo *Type, SourceLocation Loc,
         MultiExprArg Arguments, SourceLocation End, bool HasBraces) {
  ConstructorRequest R = {{Loc, Arguments}, Type, End};
  return !HasBraces && answer(Actions, R)
             ? R.Result
             : realBuildCXXTypeConstructExpr(Actions, Type, Loc, Arguments, End, HasBraces);
}

GEN_HOOK(ExprResult, ActOnCXXTypeConstructExpr,
         "_ZN5clang4Sema25ActOnCXXTypeConstructExprENS_9OpaquePtrINS_8QualTypeEEENS_14SourceLocationEN4llvm15MutableArrayRefIPNS_4ExprEEES4_b",
         Sema &Actions, ParsedType Type, SourceLocation Loc,
         MultiExprArg Arguments, SourceLocation End, bool HasBraces) {
  TypeSourceInfo *Written = nullptr;
  Sema::GetTypeFromParser(Type, &Written);
  ConstructorRequest R = {{Loc, Arguments}, Written, End};
  return Written && !HasBraces && answer(Actions, R)
             ? R.Result
             : realActOnCXXTypeConstructExpr(Actions, Type, Loc, Arguments, End, HasBraces);
}

GEN_HOOK(void, AddInitializerToDecl,
         "_ZN5clang4Sema20AddInitializerToDeclEPNS_4DeclEPNS_4ExprEb",
         Sema &Actions, Decl *D, Expr *Init, bool IsDirect) {
  if (auto *Var = dyn_cast_if_present<VarDecl>(D)) {
    ConversionRequest R = {{Var->getLocation(), Init}, Var->getType()};
    if (answer(Actions, R))
      return Actions.ActOnInitializerError(D);
  }
  realAddInitializerToDecl(Actions, D, Init, IsDirect);
}

GEN_HOOK(ExprResult, PerformCopyInitialization,
         "_ZN5clang4Sema25PerformCopyInitializationERKNS_17InitializedEntityENS_14SourceLocationENS_12ActionResultIPNS_4ExprELb1EEEbb",
         Sema &Actions, const InitializedEntity &Entity, SourceLocation Loc,
         ExprResult Init, bool IsTopLevel, bool AllowsExplicit) {
  if (Init.isUsable()) {
    Expr *Value = Init.get();
    ConversionRequest R = {{Loc, Value}, Entity.getType()};
    Init = answer(Actions, R) ? R.Result : Value;
  }
  return realPerformCopyInitialization(Actions, Entity, Loc, Init, IsTopLevel,
                                       AllowsExplicit);
}

GEN_HOOK(ExprResult, BuildCStyleCastExpr,
         "_ZN5clang4Sema19BuildCStyleCastExprENS_14SourceLocationEPNS_14TypeSourceInfoES1_PNS_4ExprE",
         Sema &Actions, SourceLocation Loc, TypeSourceInfo *Type,
         SourceLocation End, Expr *Operand) {
  ConversionRequest R = {{Loc, Operand}, Type->getType(), /*IsCast=*/true};
  return answer(Actions, R) ? R.Result
                            : realBuildCStyleCastExpr(Actions, Loc, Type, End, Operand);
}

GEN_HOOK(Sema::ConditionResult, ActOnCondition,
         "_ZN5clang4Sema14ActOnConditionEPNS_5ScopeENS_14SourceLocationEPNS_4ExprENS0_13ConditionKindEb",
         Sema &Actions, Scope *Where, SourceLocation Loc, Expr *Condition,
         Sema::ConditionKind Kind, bool MayBeMissing) {
  ConversionRequest R = {{Loc, Condition}, Actions.Context.BoolTy};
  if (Kind != Sema::ConditionKind::Switch && answer(Actions, R))
    return Sema::ConditionError();
  return realActOnCondition(Actions, Where, Loc, Condition, Kind, MayBeMissing);
}

GEN_HOOK(bool, TransformInitList,
         "_ZN5clang8SemaHLSL17transformInitListERKNS_17InitializedEntityEPNS_12InitListExprE",
         SemaHLSL &Actions, const InitializedEntity &Entity, InitListExpr *List) {
  ListRequest R = {{List->getBeginLoc(), {}}, *List, Entity.getType()};
  return answer(Actions.SemaRef, R) ? R.Result.isUsable()
                                    : realTransformInitList(Actions, Entity, List);
}

GEN_HOOK(void, HandleSemanticAttr,
         "_ZN5clang8SemaHLSL18handleSemanticAttrEPNS_4DeclERKNS_10ParsedAttrE",
         SemaHLSL &Actions, Decl *D, const ParsedAttr &Semantic) {
  Shader *S = Shader::find(Actions.SemaRef);
  auto *Value = dyn_cast<ValueDecl>(D);
  if (!S || !Value)
    return realHandleSemanticAttr(Actions, D, Semantic);
  QualType Declared = Value->getType(), Checked = Declared;
  S->run<SemanticRepair>(Checked);
  Value->setType(Checked);
  realHandleSemanticAttr(Actions, D, Semantic);
  Value->setType(Declared);
}
// clang-format on
