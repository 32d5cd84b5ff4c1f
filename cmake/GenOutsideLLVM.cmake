# Builds against an installed LLVM.

set(GEN_HOST_TOOLS ${LLVM_TOOLS_BINARY_DIR})
set(GEN_TABLEGEN ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen)

include(cmake/GenLibrary.cmake)
target_include_directories(GenLLVM SYSTEM BEFORE INTERFACE ${LLVM_INCLUDE_DIRS})
# Debian's libLLVM has no assertions, and some class layouts depend on that.
target_compile_definitions(GenLLVM INTERFACE NDEBUG)
target_compile_options(GenLLVM BEFORE INTERFACE
  -fno-exceptions -fvisibility=hidden -fvisibility-inlines-hidden)
target_link_libraries(GenLLVM INTERFACE LLVM)
