# Programs that check the device library's own sources, compiled for the host.
# They are built into build/maths, and are not installed.

set(builtins ${PROJECT_SOURCE_DIR}/Target/Builtins)

# gen_add_library_check(NAME SOURCE PART): PART names a file of the library.
function(gen_add_library_check name source part)
  add_custom_command(OUTPUT ${part}.o
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -cl-std=CL1.2 -O2 -ffp-contract=off
      -fPIC -flto -c ${builtins}/${part}.cl -o ${part}.o
    DEPENDS ${builtins}/${part}.cl ${builtins}/Library.h)
  add_executable(${name} ${source} ${part}.o)
  target_compile_options(${name} PRIVATE -flto -march=x86-64-v2)
  target_link_options(${name} PRIVATE -flto)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/maths)
endfunction()

gen_add_library_check(gen-check-division CheckDivision.cpp Integer)
gen_add_library_check(gen-sweep-maths SweepMaths.cpp Float)
target_link_libraries(gen-sweep-maths PRIVATE GenSim)
