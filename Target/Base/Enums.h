// The enumerations of GenEnums.td. TableGen's are unscoped,
// so each gets a namespace that keeps its enumerators from clashing.

#ifndef GEN_BASE_ENUMS_H
#define GEN_BASE_ENUMS_H

namespace llvm::Gen {

namespace TypeScope {
#define GET_Type_DECL
#include "GenGenEnums.inc"
} // namespace TypeScope
using TypeScope::Type;

namespace ConditionScope {
#define GET_Condition_DECL
#include "GenGenEnums.inc"
} // namespace ConditionScope
using ConditionScope::Condition;

namespace MathFunctionScope {
#define GET_MathFunction_DECL
#include "GenGenEnums.inc"
} // namespace MathFunctionScope
using MathFunctionScope::MathFunction;

namespace ControlShiftScope {
#define GET_ControlShift_DECL
#include "GenGenEnums.inc"
} // namespace ControlShiftScope
using ControlShiftScope::ControlShift;

namespace FormShiftScope {
#define GET_FormShift_DECL
#include "GenGenEnums.inc"
} // namespace FormShiftScope
using FormShiftScope::FormShift;

namespace ExecutionUnitScope {
#define GET_ExecutionUnit_DECL
#include "GenGenEnums.inc"
} // namespace ExecutionUnitScope
using ExecutionUnitScope::ExecutionUnit;

namespace TypeClassScope {
#define GET_TypeClass_DECL
#include "GenGenEnums.inc"
} // namespace TypeClassScope
using TypeClassScope::TypeClass;

namespace SourceModifiersScope {
#define GET_SourceModifiers_DECL
#include "GenGenEnums.inc"
} // namespace SourceModifiersScope
using SourceModifiersScope::SourceModifiers;

} // namespace llvm::Gen

#endif
