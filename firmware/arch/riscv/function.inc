// Frames an assembly function, in a section of its own so that the linker can drop it.
.macro function name
  .section .text.\name, "ax"
  .balign 2
  .global \name
  .type \name, @function
\name:
.endm

.macro end_function name
  .size \name, . - \name
.endm
