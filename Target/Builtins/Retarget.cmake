# cmake -DINPUT=nvptx.ll -DOUTPUT=spir.ll -P Retarget.cmake
# libclc's maths for NVPTX is generic IR, but for the constant address space.
file(READ ${INPUT} text)
string(REPLACE "addrspace(4)" "addrspace(2)" text "${text}")
string(REGEX REPLACE "\ntarget (datalayout|triple) = [^\n]*" "" text "${text}")
string(REGEX REPLACE " \"target-(cpu|features)\"=\"[^\"]*\"" "" text "${text}")
file(WRITE ${OUTPUT} "${text}")
