# Builds the device library into one bitcode file, and that into an object.

find_file(GEN_LIBCLC nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc REQUIRED)
set(tools ${GEN_HOST_TOOLS})
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(compile ${tools}/clang -cl-std=CL1.2 -O2 -Wall -ffp-contract=off
  -emit-llvm -Xclang -disable-llvm-passes)

set(parts)
foreach(name Float Double Integer)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND ${compile} -target spir64 -c ${here}/${name}.cl -o ${name}.bc
    DEPENDS ${name}.cl Library.h)
  list(APPEND parts ${name}.bc)
endforeach()

add_custom_command(OUTPUT Libclc.ll
  COMMAND ${compile} -target nvptx64-- -S ${here}/Libclc.cl -o nvptx.ll
    -Xclang -mlink-builtin-bitcode -Xclang ${GEN_LIBCLC}
  COMMAND ${CMAKE_COMMAND} -DINPUT=nvptx.ll -DOUTPUT=Libclc.ll
    -P ${here}/Retarget.cmake
  DEPENDS Libclc.cl Retarget.cmake ${GEN_LIBCLC})

add_custom_command(OUTPUT library.o
  COMMAND ${tools}/llvm-link --suppress-warnings ${parts} Libclc.ll -o linked.bc
  COMMAND ${tools}/opt -mtriple=unknown -O2 -inline-threshold=100000 -vectorize-slp=false
    -vectorize-loops=false -disable-vector-combine
    linked.bc -o library.bc
  COMMAND ${tools}/clang -c ${here}/Embed.S -o library.o
  DEPENDS ${parts} Libclc.ll Embed.S)

add_custom_target(GenLibraryObject DEPENDS library.o)
add_library(GenBuiltins OBJECT IMPORTED GLOBAL)
add_dependencies(GenBuiltins GenLibraryObject)
set_property(TARGET GenBuiltins PROPERTY
  IMPORTED_OBJECTS ${CMAKE_CURRENT_BINARY_DIR}/library.o)
set_property(GLOBAL APPEND PROPERTY GEN_COMPONENTS GenBuiltins)
