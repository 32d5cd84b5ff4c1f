// What Clang's parser, or an instantiation, is about to have Sema check. A
// repair may change the operands, or set the result and so take Sema's place.
//
// A template is instantiated from these results with their implicit casts taken
// off, so they keep the form of the source. An ExprRepair makes them fit for
// code generation.

#ifndef GEN_COMPILER_HLSL_REQUESTS_H
#define GEN_COMPILER_HLSL_REQUESTS_H

#include "Repair.h"
#include "clang/AST/OperationKinds.h"
#include "clang/AST/Type.h"
#include "clang/Sema/Ownership.h"

namespace llvm::Gen {

/// No operand is null, of a dependent type, or a half-made row of a matrix.
struct Request {
  clang::SourceLocation Loc;
  MutableArrayRef<clang::Expr *> Operands;
  clang::ExprResult Result = clang::ExprEmpty();

  clang::Expr *&operator[](unsigned Index) const { return Operands[Index]; }
};

struct UnaryRequest : Request {
  clang::UnaryOperatorKind Opcode;
};
struct BinaryRequest : Request {
  clang::BinaryOperatorKind Opcode;
};
struct ConditionalRequest : Request {};
struct SubscriptRequest : Request {};
struct MemberRequest : Request {
  StringRef Name;
};
/// The operands are the arguments.
struct CallRequest : Request {
  clang::Expr *Callee;
  clang::SourceLocation End;
};
struct ConstructorRequest : Request {
  clang::TypeSourceInfo *Type;
  clang::SourceLocation End;
};
/// Any initializer list, or the arguments of a constructor. The result is that
/// list, with one operand for each member or element of the type.
struct ListRequest : Request {
  clang::InitListExpr &List;
  clang::QualType Type;
};
/// An initialisation from one operand, a cast or a condition. Its only
/// result is an error.
struct ConversionRequest : Request {
  clang::QualType Type;
  bool IsCast = false;
};

} // namespace llvm::Gen

#endif
