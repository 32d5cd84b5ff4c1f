// Gives literals DXC's types and precision. Clang has those of HLSL 202x in
// every version of the language.

#include "Literals.h"
#include "Expressions.h"
#include "Requests.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace llvm;
using namespace llvm::Gen;

static bool hasTypedLiterals(const Shader &S) {
  return S.AST.getLangOpts().getHLSLVersion() >= LangOptions::HLSL_202x;
}

// 5ul  ->  5u, as only ll makes 64 bits. 0x5l is unsigned.
void Gen::shortenLongLiterals(Shader &S, std::vector<Token> &Tokens) {
  for (Token &T : Tokens) {
    if (T.isNot(tok::numeric_constant) || hasTypedLiterals(S))
      continue;
    StringRef Text(T.getLiteralData(), T.getLength());
    StringRef Digits = Text.rtrim("uUlL"), Suffix = Text.substr(Digits.size());
    if (uint32_t Value; Suffix.count('l') + Suffix.count('L') != 1 ||
                        Digits.getAsInteger(0, Value))
      continue;
    bool IsUnsigned =
        Suffix.size() == 2 || (Digits.size() > 1 && Digits[0] == '0');
    S.Sema.getPreprocessor().CreateString(
        (Digits + (IsUnsigned ? "u" : "")).str(), T, T.getLocation(),
        T.getLocation());
  }
}

static std::string getSpelling(const Shader &S, const Expr *Literal) {
  const SourceManager &Sources = S.AST.getSourceManager();
  SmallString<32> Buffer;
  return Lexer::getSpelling(Sources.getSpellingLoc(Literal->getBeginLoc()),
                            Buffer, Sources, S.AST.getLangOpts())
      .lower();
}

/// The operands that give \p E its type, or none if it has one of its own.
static SmallVector<Expr *, 2> getTypeSources(const Expr *E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return {const_cast<Expr *>(Paren->getSubExpr())};
  if (const auto *Op = dyn_cast<UnaryOperator>(E))
    if (is_contained({UO_Plus, UO_Minus, UO_Not}, Op->getOpcode()))
      return {Op->getSubExpr()};
  if (const auto *Op = dyn_cast<BinaryOperator>(E))
    if (Op->isAdditiveOp() || Op->isMultiplicativeOp() || Op->isBitwiseOp() ||
        Op->isShiftOp())
      return {Op->getRHS(), Op->getLHS()};
  if (const auto *Op = dyn_cast<ConditionalOperator>(E))
    return {Op->getTrueExpr(), Op->getFalseExpr()};
  return {};
}

bool Gen::isUntyped(const Shader &S, const Expr *E) {
  if (hasTypedLiterals(S) || !E->getType()->isArithmeticType())
    return false;
  E = E->IgnoreImpCasts();
  if (isa<IntegerLiteral, FloatingLiteral>(E)) {
    std::string Text = E->getBeginLoc().isValid() ? getSpelling(S, E) : "";
    StringRef Suffixes = isa<IntegerLiteral>(E) ? "ul" : "fhl";
    return !Text.empty() && !Suffixes.contains(Text.back());
  }
  SmallVector<Expr *, 2> Sources = getTypeSources(E);
  return !Sources.empty() &&
         all_of(Sources, [&](const Expr *Op) { return isUntyped(S, Op); });
}

/// The wider of two types. A float beats any integer, and an unsigned operand
/// makes an integer unsigned whatever its width.
static QualType combine(const ASTContext &AST, QualType A, QualType B) {
  if (A.isNull() || A->isBooleanType())
    return B;
  if (B->isBooleanType())
    return A;
  if (A->isFloatingType() && B->isFloatingType())
    return AST.getFloatingTypeOrder(A, B) < 0 ? B : A;
  if (A->isFloatingType() || B->isFloatingType())
    return A->isFloatingType() ? A : B;
  QualType Wider = AST.getIntWidth(A) < AST.getIntWidth(B) ? B : A;
  return A->isSignedIntegerType() && B->isSignedIntegerType()
             ? Wider
             : AST.getCorrespondingUnsignedType(Wider);
}

QualType Gen::getCommonElement(const Shader &S, ArrayRef<Expr *> Numbers) {
  QualType Typed, Untyped;
  for (const Expr *E : Numbers) {
    QualType &Common = isUntyped(S, E) ? Untyped : Typed;
    Common = combine(S.AST, Common, Shape::of(E).Element);
  }
  if (Typed.isNull() || Untyped.isNull())
    return Typed.isNull() ? Untyped : Typed;
  bool LiteralsWin = Typed->isBooleanType() ||
                     (Untyped->isFloatingType() && !Typed->isFloatingType());
  return LiteralsWin ? Untyped : Typed;
}

// 1 << 40  ->  (int64_t)1 << 40, in the first of int, uint and int64_t that
// holds the value.
void Gen::widenIntegerLiterals(Shader &S, BinaryRequest &R) {
  if (R.Opcode > BO_Or || BinaryOperator::isComparisonOp(R.Opcode) ||
      !all_of(R.Operands, [&](const Expr *E) {
        return E->getType()->isIntegerType() && isUntyped(S, E);
      }))
    return;
  Builder B(S, R.Loc);
  Shape Wide = {S.AST.LongTy};
  Expr *Exact =
      B.binary(R.Opcode, B.convert(R[0], Wide), B.convert(R[1], Wide));
  if (!B.isConstant(Exact))
    return;
  APSInt Value = Exact->EvaluateKnownConstInt(S.AST);
  R.Result = Value.isSignedIntN(32) ? B.convert(Exact, {S.AST.IntTy})
             : Value.isIntN(32)     ? B.convert(Exact, {S.AST.UnsignedIntTy})
                                    : Exact;
}

static void makeDouble(const Shader &S, Expr *E) {
  if (!E->getType()->isFloatingType())
    return;
  E->setType(S.AST.DoubleTy);
  if (auto *Literal = dyn_cast<FloatingLiteral>(E)) {
    Literal->setSemantics(APFloat::IEEEdouble());
    Literal->setValue(S.AST, APFloat(APFloat::IEEEdouble(), getSpelling(S, E)));
  } else if (auto *Cast = dyn_cast<ImplicitCastExpr>(E)) {
    makeDouble(S, Cast->getSubExpr());
  }
  for (Expr *Operand : getTypeSources(E))
    makeDouble(S, Operand);
}

/// ~0x80000000 has ones in its upper half.
static Expr *makeLong(Shader &S, Expr *E) {
  Builder B(S, *E);
  E = E->IgnoreParenImpCasts();
  if (auto *Op = dyn_cast<UnaryOperator>(E))
    return B.unary(Op->getOpcode(), makeLong(S, Op->getSubExpr()),
                   S.AST.LongTy);
  return B.convert(E, {S.AST.LongTy});
}

Expr *Gen::widenLiterals(Shader &S, Expr &E) {
  Builder B(S, E);
  if (isa<BinaryOperator>(E) && E.getType() == S.AST.FloatTy &&
      isUntyped(S, &E)) {
    makeDouble(S, &E);
    return B.convert(&E, {S.AST.FloatTy});
  }
  auto *Cast = dyn_cast<CastExpr>(&E);
  std::optional<Shape> To = Cast ? Shape::get(E.getType()) : std::nullopt;
  if (!To || !isUntyped(S, Cast->getSubExpr()))
    return &E;
  Expr *Literal = Cast->getSubExpr();
  if (To->Element == S.AST.DoubleTy ||
      Cast->getCastKind() == CK_FloatingToIntegral)
    makeDouble(S, Literal);
  if (Literal->getType() == S.AST.UnsignedIntTy &&
      is_contained({CK_IntegralCast, CK_IntegralToFloating},
                   Cast->getCastKind()))
    Cast->setSubExpr(makeLong(S, Literal));
  return &E;
}
