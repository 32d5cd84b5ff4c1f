gen_add_objects(GenReading USES_TABLES
  Cursor.cpp
  Decoder.cpp
  Disassembler.cpp
  InstructionParser.cpp
  ProgramParser.cpp
  Translate.cpp)
gen_add_objects(GenMCParser USES_TABLES GenAsmParser.cpp)
gen_add_objects(GenMCDisassembler USES_TABLES GenDisassembler.cpp)

if(NOT GEN_IN_LLVM)
  add_library(GenReader STATIC)
  target_link_libraries(GenReader PUBLIC GenLLVM
    PRIVATE GenBase GenInfo GenMC GenReading)
endif()
