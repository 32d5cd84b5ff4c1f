add_library(GenReader STATIC
  Cursor.cpp
  Decoder.cpp
  Disassembler.cpp
  InstructionParser.cpp
  ProgramParser.cpp
  Translate.cpp)
target_link_libraries(GenReader PUBLIC GenLLVM PRIVATE GenBase GenInfo GenMC)
target_precompile_headers(GenReader REUSE_FROM GenPrecompiled)
add_dependencies(GenReader GenTables)
