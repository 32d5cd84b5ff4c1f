# The launchers find the plugin and headers relative to themselves.
string(JOIN ",+" GEN_CLANG_EXTENSIONS
  ${GEN_OPENCL_EXTENSIONS} ${GEN_OPENCL_FEATURES}
  ${GEN_OPENCL_IMAGE_EXTENSIONS} ${GEN_OPENCL_IMAGE_FEATURES})
# Clang defines some of the macros only from OpenCL C 2.0 on, and Intel's never.
# A macro is enough to make it declare an extension's functions.
string(JOIN " -D" GEN_CLANG_MACROS
  ${GEN_OPENCL_EXTENSIONS} ${GEN_OPENCL_IMAGE_EXTENSIONS})
configure_file(opencl.cfg.in ${PROJECT_BINARY_DIR}/share/gen/opencl.cfg @ONLY)
configure_file(${PROJECT_SOURCE_DIR}/Target/Builtins/gen-opencl.h
  ${PROJECT_BINARY_DIR}/share/gen/include/gen-opencl.h COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/Target/Builtins/hlsl.h
  ${PROJECT_BINARY_DIR}/share/gen/include/hlsl.h COPYONLY)
foreach(launcher gen-clang gen-dxc gen-llc)
  configure_file(${launcher}.in ${PROJECT_BINARY_DIR}/bin/${launcher} @ONLY)
endforeach()

add_executable(gen-mc gen-mc.cpp)
target_link_libraries(gen-mc PRIVATE GenReader)
target_compile_definitions(gen-mc PRIVATE GEN_VERSION="${PROJECT_VERSION}")
add_subdirectory(gen-run)
