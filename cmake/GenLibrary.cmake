# How code that uses LLVM is compiled, inside LLVM's tree and outside it.

set(GEN_LLVM_CODE_FLAGS "" CACHE STRING
  "Extra flags for code that uses LLVM; -O0 shortens the edit cycle")

add_library(GenLLVM INTERFACE)
target_include_directories(GenLLVM SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/TableGen)
target_include_directories(GenLLVM INTERFACE ${PROJECT_SOURCE_DIR}/Target)
target_compile_options(GenLLVM INTERFACE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>"
  ${GEN_LLVM_CODE_FLAGS})

file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
add_library(GenPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(GenPrecompiled PRIVATE GenLLVM)
target_precompile_headers(GenPrecompiled PRIVATE
  <llvm/Analysis/TargetTransformInfo.h>
  <llvm/Analysis/OptimizationRemarkEmitter.h>
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/ValueTracking.h>
  <llvm/CodeGen/GlobalISel/CombinerHelper.h>
  <llvm/CodeGen/GlobalISel/GenericMachineInstrs.h>
  <llvm/CodeGen/GlobalISel/LegalizerInfo.h>
  <llvm/CodeGen/GlobalISel/MIPatternMatch.h>
  <llvm/CodeGen/GlobalISel/MachineIRBuilder.h>
  <llvm/CodeGen/MachineFunctionPass.h>
  <llvm/CodeGen/MachineLoopInfo.h>
  <llvm/CodeGen/TargetInstrInfo.h>
  <llvm/CodeGen/TargetLowering.h>
  <llvm/CodeGen/TargetSubtargetInfo.h>
  <llvm/IR/DiagnosticInfo.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/IR/PatternMatch.h>
  <llvm/MC/MCContext.h>
  <llvm/MC/MCStreamer.h>
  <llvm/Target/TargetMachine.h>)

# gen_add_objects(NAME [USES_TABLES] SOURCES...) makes an object library.
# USES_TABLES makes it wait for TableGen's output.
function(gen_add_objects name)
  cmake_parse_arguments(ARG "USES_TABLES" "" "" ${ARGN})
  add_library(${name} OBJECT ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE GenLLVM)
  target_precompile_headers(${name} REUSE_FROM GenPrecompiled)
  if(ARG_USES_TABLES)
    add_dependencies(${name} GenTables)
  endif()
  if(GEN_IN_LLVM)
    llvm_update_compile_flags(${name})
  endif()
endfunction()

# The same, for a part of the compiler. GEN_COMPONENTS lists them.
function(gen_add_component name)
  gen_add_objects(${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY GEN_COMPONENTS ${name})
endfunction()
