# Gives LLVM's libraries precompiled headers, which LLVM 22 does not do itself.
# utils/build-fork names this file in CMAKE_PROJECT_LLVM_INCLUDE.

set(Support_headers
  ADT/APFloat.h ADT/DenseSet.h ADT/MapVector.h ADT/SetVector.h
  ADT/SmallPtrSet.h ADT/SmallString.h ADT/StringExtras.h ADT/StringMap.h
  ADT/StringSwitch.h Support/CommandLine.h Support/Debug.h Support/Endian.h
  Support/Error.h Support/FileSystem.h Support/Format.h
  Support/FormatVariadic.h Support/MemoryBuffer.h Support/raw_ostream.h)
set(Core_headers ${Support_headers}
  ADT/PostOrderIterator.h ADT/SmallSet.h ADT/Statistic.h IR/DebugInfo.h
  IR/DiagnosticInfo.h IR/Dominators.h IR/IRBuilder.h IR/InstIterator.h
  IR/IntrinsicInst.h IR/Module.h IR/PassManager.h IR/PatternMatch.h Pass.h)
set(Analysis_headers ${Core_headers}
  Analysis/AliasAnalysis.h Analysis/AssumptionCache.h
  Analysis/BlockFrequencyInfo.h Analysis/DomTreeUpdater.h Analysis/LoopInfo.h
  Analysis/OptimizationRemarkEmitter.h Analysis/ScalarEvolution.h
  Analysis/TargetLibraryInfo.h Analysis/TargetTransformInfo.h
  Analysis/ValueTracking.h)
set(CodeGen_headers ${Core_headers}
  Analysis/AliasAnalysis.h CodeGen/LiveIntervals.h CodeGen/MachineDominators.h
  CodeGen/MachineFrameInfo.h CodeGen/MachineFunctionPass.h
  CodeGen/MachineInstrBuilder.h CodeGen/MachineLoopInfo.h
  CodeGen/MachineModuleInfo.h CodeGen/MachinePassManager.h
  CodeGen/MachineRegisterInfo.h CodeGen/TargetInstrInfo.h
  CodeGen/TargetLowering.h CodeGen/TargetSubtargetInfo.h Target/TargetMachine.h)

set(layers CodeGen Analysis Core Support)

function(add_layer_header layer)
  list(TRANSFORM ${layer}_headers REPLACE ".+" "<llvm/\\0>"
    OUTPUT_VARIABLE headers)
  file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
  add_library(Precompiled${layer} OBJECT EXCLUDE_FROM_ALL
    ${CMAKE_BINARY_DIR}/Precompiled.cpp)
  llvm_update_compile_flags(Precompiled${layer})
  target_precompile_headers(Precompiled${layer} PRIVATE ${headers})
  add_dependencies(Precompiled${layer} analysis_gen intrinsics_gen vt_gen)
endfunction()

# A library takes the header of the highest layer that it links.
function(precompile_llvm)
  foreach(layer IN LISTS layers)
    add_layer_header(${layer})
  endforeach()
  get_property(libraries GLOBAL PROPERTY LLVM_COMPONENT_LIBS)
  list(FILTER libraries EXCLUDE REGEX "^LLVM(Gen.*|Support)$")
  foreach(library IN LISTS libraries)
    get_target_property(links ${library} LLVM_LINK_COMPONENTS)
    foreach(layer IN LISTS layers)
      if(layer IN_LIST links OR library STREQUAL LLVM${layer})
        target_precompile_headers(${library} REUSE_FROM Precompiled${layer})
        break()
      endif()
    endforeach()
  endforeach()
endfunction()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")
cmake_language(DEFER CALL precompile_llvm)
