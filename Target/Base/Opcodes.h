// The opcodes and registers that TableGen numbers.

#ifndef GEN_BASE_OPCODES_H
#define GEN_BASE_OPCODES_H

#include <cstdint>

#define GET_REGINFO_ENUM
#include "GenGenRegisterInfo.inc"

#define GET_INSTRINFO_ENUM
#include "GenGenInstrInfo.inc"

#endif
