# Builds the device library into bitcode, once for each speed of doubles, and
# both into an object.

set(tools ${GEN_HOST_TOOLS})
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(compile ${tools}/clang -cl-std=CL1.2 -O2 -Wall -ffp-contract=off
  -fno-convergent-functions -emit-llvm -Xclang -disable-llvm-passes)

foreach(fast 0 1)
  set(parts)
  foreach(name Float FloatTrig Double DoubleExp DoubleTrig Integer)
    add_custom_command(OUTPUT ${name}${fast}.bc
      COMMAND ${compile} -DFAST_DOUBLES=${fast} -target spir64
        -c ${here}/${name}.cl -o ${name}${fast}.bc
      DEPENDS ${name}.cl Library.h Double.h Polynomials.h Remainders.h)
    list(APPEND parts ${name}${fast}.bc)
  endforeach()
  add_custom_command(OUTPUT library${fast}.bc
    COMMAND ${tools}/llvm-link ${parts} -o linked${fast}.bc
    COMMAND ${tools}/opt -mtriple=unknown -O2 -inline-threshold=100000
      -inline-cold-callsite-threshold=100000
      -vectorize-slp=false -vectorize-loops=false -disable-vector-combine
      linked${fast}.bc -o library${fast}.bc
    DEPENDS ${parts})
endforeach()

add_custom_command(OUTPUT library.o
  COMMAND ${tools}/clang -c ${here}/Embed.S -o library.o
  DEPENDS library0.bc library1.bc Embed.S)

add_custom_target(GenLibraryObject DEPENDS library.o)
add_library(GenBuiltins OBJECT IMPORTED GLOBAL)
add_dependencies(GenBuiltins GenLibraryObject)
set_property(TARGET GenBuiltins PROPERTY
  IMPORTED_OBJECTS ${CMAKE_CURRENT_BINARY_DIR}/library.o)
set_property(GLOBAL APPEND PROPERTY GEN_COMPONENTS GenBuiltins)
