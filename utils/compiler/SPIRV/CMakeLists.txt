# read-spirv, the only program that uses Khronos's translator.

set(copy ${PROJECT_BINARY_DIR}/spirv)
find_library(GEN_SPIRV_LIBRARY libLLVMSPIRVLib.so.22.1 PATHS ${copy}/lib)
if(NOT GEN_SPIRV_LIBRARY)
  message(WARNING "Gen will refuse SPIR-V: the library of SPIRV-LLVM-Translator 22 is missing. "
    "Install it, or run utils/get-spirv-translator ${copy}, and run CMake again.")
  return()
endif()

add_executable(read-spirv read-spirv.cpp ConstantOps.cpp Repairs.cpp Words.cpp)
add_dependencies(gen-clang read-spirv)
target_include_directories(read-spirv PRIVATE ..)
target_include_directories(read-spirv SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(read-spirv PRIVATE NDEBUG)
target_link_libraries(read-spirv PRIVATE ${GEN_SPIRV_LIBRARY} ${llvm_parts} libz.a libzstd.a)
set_target_properties(read-spirv PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/gen
  INSTALL_RPATH $ORIGIN)
install(TARGETS read-spirv DESTINATION libexec/gen)

# To load the shared libLLVM takes longer than most modules do. So the program has the part that
# the translator imports, and takes that library's name, which keeps the loader from looking further.
set(llvm_version ${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${GEN_SPIRV_LIBRARY})
execute_process(COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-nm -Duj ${GEN_SPIRV_LIBRARY}
  OUTPUT_VARIABLE imports COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+@LLVM_" imports "${imports}")
list(TRANSFORM imports REPLACE "@LLVM_" "")
list(JOIN imports " " wanted)
file(CONFIGURE OUTPUT exports.ld CONTENT
  "EXTERN(${wanted})\nVERSION { LLVM_${llvm_version} { global: ${imports}; local: *; }; }\n")
target_link_options(read-spirv PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.ld
  -no-pie LINKER:-soname,libLLVM.so.${llvm_version},--export-dynamic,--gc-sections)

cmake_path(IS_PREFIX copy ${GEN_SPIRV_LIBRARY} is_copy)
if(is_copy)
  target_include_directories(read-spirv SYSTEM PRIVATE ${copy}/include)
  install(FILES ${GEN_SPIRV_LIBRARY} DESTINATION libexec/gen)
  install(FILES ${copy}/copyright DESTINATION share/doc/gen RENAME copyright.spirv-translator)
endif()
