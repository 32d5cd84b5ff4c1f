# Programs that check the device library's own sources, compiled for the host.
# They are built into build/maths, and are not installed.

set(builtins ${PROJECT_SOURCE_DIR}/Target/Builtins)

file(GLOB headers ${builtins}/*.h)

# gen_add_library_check(NAME SOURCE FAST_DOUBLES PART...)
# A PART names a file of the library.
function(gen_add_library_check name source fast)
  add_executable(${name} ${source})
  foreach(part ${ARGN})
    add_custom_command(OUTPUT ${part}${fast}.o
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -cl-std=CL1.2 -O2 -ffp-contract=off
        -DFAST_DOUBLES=${fast} -fPIC -flto -c ${builtins}/${part}.cl
        -o ${part}${fast}.o
      DEPENDS ${builtins}/${part}.cl ${headers})
    target_sources(${name} PRIVATE ${part}${fast}.o)
  endforeach()
  target_compile_options(${name} PRIVATE -flto -march=x86-64-v2)
  target_link_options(${name} PRIVATE -flto)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/maths)
endfunction()

set(real_parts Float FloatTrig Double DoubleExp DoubleTrig)
gen_add_library_check(gen-check-division CheckDivision.cpp 0 Integer)
gen_add_library_check(gen-sweep-maths SweepMaths.cpp 0 ${real_parts})
gen_add_library_check(gen-sweep-maths-pvc SweepMaths.cpp 1 ${real_parts})
target_link_libraries(gen-sweep-maths PRIVATE GenSim)
target_link_libraries(gen-sweep-maths-pvc PRIVATE GenSim)
