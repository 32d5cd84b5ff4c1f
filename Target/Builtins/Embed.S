// Embeds the device library's bitcode in the plugin.
  .section .rodata
  .globl GenLibraryBegin, GenLibraryEnd
  .hidden GenLibraryBegin, GenLibraryEnd
  .balign 4
GenLibraryBegin:
  .incbin "library.bc"
GenLibraryEnd:
  .section .note.GNU-stack, "", @progbits
