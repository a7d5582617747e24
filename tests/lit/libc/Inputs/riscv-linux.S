// Linux has loaded the program and given it a stack. Its only thread-local variable is errno, which starts at 0.
  .text
  .global vole_reset
vole_reset:
  la tp, thread_variables
  call main
  tail _exit

  .bss
  .balign 16
thread_variables:
  .space 64
