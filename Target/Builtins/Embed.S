// Embeds the device library's bitcode in the plugin.
  .section .rodata
  .macro embed name, file
  .globl \name\()Begin, \name\()End
  .hidden \name\()Begin, \name\()End
  .balign 4
\name\()Begin:
  .incbin "\file"
\name\()End:
  .endm

  embed GenLibrary, library0.bc
  embed GenFastDoubleLibrary, library1.bc
  .section .note.GNU-stack, "", @progbits
