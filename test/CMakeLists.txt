configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# The shared libraries link quickly, and start-up does not matter here.
add_executable(compile-in-threads Tools/Inputs/CompileInThreads.cpp)
target_link_libraries(compile-in-threads PRIVATE
  GenCompiler LLVM
  ${LLVM_LIBRARY_DIR}/libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})
set_property(TARGET compile-in-threads PROPERTY
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(compare-forms Sim/Inputs/CompareForms.cpp)
target_link_libraries(compare-forms PRIVATE GenSim GenSimImage)
set_property(TARGET compare-forms PROPERTY
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
