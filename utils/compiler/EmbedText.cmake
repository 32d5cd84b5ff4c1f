# cmake -DINPUT=file -DOUTPUT=file -P EmbedText.cmake
# Makes a C++ string of the preprocessor's output, without its pragmas.
file(READ ${INPUT} text)
string(REGEX REPLACE "#[^\n]*" "" text "${text}")
file(WRITE ${OUTPUT} "R\"(${text})\"\n")
