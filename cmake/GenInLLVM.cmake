# Builds the target as llvm/lib/Target/Gen, into the libraries that LLVM's tools
# look for.

set(GEN_IN_LLVM ON)
find_path(GEN_HOST_TOOLS llvm-link REQUIRED
  HINTS /usr/lib/llvm-${LLVM_VERSION_MAJOR}/bin
  DOC "Holds the clang, llvm-link and opt that compile the device library")
set(GEN_TABLEGEN ${LLVM_TABLEGEN_EXE})

include(cmake/GenLibrary.cmake)
add_dependencies(GenLLVM analysis_gen intrinsics_gen vt_gen)
llvm_update_compile_flags(GenPrecompiled)

add_subdirectory(TableGen)
add_subdirectory(Target)

# gen_add_llvm_library(NAME PARTS component... LINK_COMPONENTS library...)
function(gen_add_llvm_library name)
  cmake_parse_arguments(ARG "" "" "PARTS;LINK_COMPONENTS" ${ARGN})
  list(TRANSFORM ARG_PARTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>"
    OUTPUT_VARIABLE objects)
  add_llvm_component_library(LLVM${name} ${objects} DEPENDS ${ARG_PARTS}
    LINK_COMPONENTS ${ARG_LINK_COMPONENTS} ADD_TO_COMPONENT Gen)
  set_property(TARGET LLVM${name} PROPERTY LINKER_LANGUAGE CXX)
endfunction()

get_property(code_generator GLOBAL PROPERTY GEN_COMPONENTS)
list(REMOVE_ITEM code_generator GenInfo GenBase GenMC)

add_llvm_component_group(Gen)
gen_add_llvm_library(GenInfo PARTS GenInfo LINK_COMPONENTS MC Support)
gen_add_llvm_library(GenDesc PARTS GenBase GenMC
  LINK_COMPONENTS Core Demangle GenInfo MC Support TargetParser)
gen_add_llvm_library(GenAsmParser PARTS GenReading GenMCParser
  LINK_COMPONENTS DebugInfoDWARF GenDesc GenInfo MC MCParser Object Support
    TargetParser)
gen_add_llvm_library(GenDisassembler PARTS GenMCDisassembler
  LINK_COMPONENTS GenAsmParser GenDesc GenInfo MC MCDisassembler Support)
gen_add_llvm_library(GenCodeGen PARTS ${code_generator} GenStaticPlugin
  LINK_COMPONENTS Analysis AsmPrinter BitReader CodeGen CodeGenTypes Core
    Demangle FrontendHLSL GenDesc GenInfo GlobalISel InstCombine IPO Linker MC
    MIRParser Passes ScalarOpts SelectionDAG Support Target TargetParser
    TransformUtils Vectorize)
set_property(GLOBAL APPEND PROPERTY LLVM_STATIC_EXTENSIONS LLVMGenCodeGen)
