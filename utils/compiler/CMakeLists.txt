# compile(), and gen-clang and gen-dxc over it. Clang and LLVM are linked
# statically: to load their shared libraries takes longer than most kernels do.

set(header ${PROJECT_SOURCE_DIR}/Target/Builtins/gen-opencl.h)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gen/include)
configure_file(${header} ${PROJECT_BINARY_DIR}/share/gen/include/ COPYONLY)
set(builtins ${PROJECT_SOURCE_DIR}/Target/Builtins)
file(GLOB hlsl_parts RELATIVE ${builtins} CONFIGURE_DEPENDS ${builtins}/hlsl/*.h)
foreach(part IN LISTS hlsl_parts ITEMS hlsl.h)
  configure_file(${builtins}/${part} ${PROJECT_BINARY_DIR}/share/gen/include/${part} COPYONLY)
endforeach()
add_custom_command(OUTPUT OpenCLDeclarations.inc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -target spir64 -cl-std=CL2.0
    -cl-no-stdinc -w -E -P -D__GEN_LISTS_ALL -x cl ${header} -o declarations.i
  COMMAND ${CMAKE_COMMAND} -DINPUT=declarations.i -DOUTPUT=OpenCLDeclarations.inc
    -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedText.cmake
  DEPENDS ${header} EmbedText.cmake)

add_library(GenCompilerObjects OBJECT
  Backend.cpp
  CommandLine.cpp
  Compile.cpp
  Driver.cpp
  DXILReader.cpp
  HLSL/Arithmetic.cpp
  HLSL/Buffers.cpp
  HLSL/Builder.cpp
  HLSL/Calls.cpp
  HLSL/Components.cpp
  HLSL/Globals.cpp
  HLSL/HeaderParts.cpp
  HLSL/Hooks.cpp
  HLSL/Initializers.cpp
  HLSL/Inputs.cpp
  HLSL/Layout.cpp
  HLSL/Literals.cpp
  HLSL/Loops.cpp
  HLSL/Matrices.cpp
  HLSL/Modifiers.cpp
  HLSL/MoveAccesses.cpp
  HLSL/Names.cpp
  HLSL/Objects.cpp
  HLSL/Operators.cpp
  HLSL/Repairer.cpp
  HLSL/Repairs.cpp
  HLSL/Stores.cpp
  HLSL/StructResources.cpp
  HLSL/Target.cpp
  HLSL/Textures.cpp
  HLSL/Verify.cpp
  IntelOptions.cpp
  OpenCLBuiltins.cpp
  OpenCLDeclarations.inc
  Source.cpp
  SPIRV/ReadSPIRV.cpp)
target_link_libraries(GenCompilerObjects PRIVATE GenLLVM)
add_dependencies(GenCompilerObjects GenTables)
target_include_directories(GenCompilerObjects PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
set_property(SOURCE Driver.cpp PROPERTY
  COMPILE_DEFINITIONS GEN_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang")
foreach(names IN ITEMS EXTENSIONS IMAGE_EXTENSIONS FEATURES IMAGE_FEATURES)
  list(JOIN GEN_OPENCL_${names} " " text)
  set_property(SOURCE Source.cpp APPEND PROPERTY
    COMPILE_DEFINITIONS GEN_OPENCL_${names}="${text}")
endforeach()

# The compiler's own objects. Its user adds Clang and LLVM.
add_library(GenCompiler INTERFACE)
target_include_directories(GenCompiler INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(GenCompiler SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(GenCompiler INTERFACE NDEBUG)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS HLSL/Hooks.cpp)
file(READ HLSL/Hooks.cpp hooks)
string(REGEX MATCHALL "_ZN5clang[A-Za-z0-9_]+" hooks "${hooks}")
list(TRANSFORM hooks PREPEND LINKER:--wrap=)
target_link_options(GenCompiler INTERFACE ${hooks})
get_property(components GLOBAL PROPERTY GEN_COMPONENTS)
foreach(part IN LISTS components ITEMS GenCompilerObjects)
  target_sources(GenCompiler INTERFACE $<TARGET_OBJECTS:${part}>)
endforeach()

# Debian's CMake targets for Clang's archives would bring in the shared libLLVM.
set(clang_parts Analysis AnalysisLifetimeSafety APINotes AST ASTMatchers Basic
  CodeGen Driver Edit Frontend Lex Options Parse Sema Serialization Support)
list(TRANSFORM clang_parts REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
execute_process(COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-config --link-static --libfiles
  asmprinter coverage frontenddriver frontendhlsl frontendopenmp globalisel irreader
  linker lto mirparser option passes plugins windowsdriver
  OUTPUT_VARIABLE llvm_parts COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_parts UNIX_COMMAND "${llvm_parts}")
list(FILTER llvm_parts EXCLUDE REGEX "Polly")
list(JOIN clang_parts "," clang_parts)

add_executable(gen-clang gen-clang.cpp)
target_link_libraries(gen-clang PRIVATE GenCompiler
  "$<LINK_GROUP:RESCAN,${clang_parts}>" ${llvm_parts} libz.a libzstd.a)
target_link_options(gen-clang PRIVATE
  -no-pie -static-libgcc -static-libstdc++ LINKER:--gc-sections)
target_compile_definitions(gen-clang PRIVATE GEN_VERSION="${PROJECT_VERSION}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK gen-clang ${PROJECT_BINARY_DIR}/bin/gen-dxc SYMBOLIC)

add_subdirectory(SPIRV)
