// Start-up under qemu-aarch64: maps the ROM that is on standard input, with its branch targets enforced if BTI.
enum { read = 63, write = 64, exit = 93, mmap = 222, mprotect = 226 };
enum { code = 0x10000000, data = 0x20000000, size = 0x10000 };

int main(void);
int rom_lib_init(void);

static long system_call(long number, long first, long second, long third, long fourth) {
  register long x0 __asm__("x0") = first, x1 __asm__("x1") = second, x2 __asm__("x2") = third;
  register long x3 __asm__("x3") = fourth, x4 __asm__("x4") = -1, x5 __asm__("x5") = 0,
                   x8 __asm__("x8") = number;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8) : "memory");
  return x0;
}

int putchar(int character) { return (int)system_call(write, 1, (long)&character, 1, 0); }
void _exit(int status) {
  for (;;) system_call(exit, status, 0, 0, 0);
}

void _start(void) {
  enum { readable = 1, writable = 2, executable = 4, guarded = 0x10, fixed_private_anonymous = 0x32 };
  system_call(mmap, code, size, readable | writable, fixed_private_anonymous);
  system_call(mmap, data, size, readable | writable, fixed_private_anonymous);
  for (int at = 0; at < size; at++) ((volatile char*)data)[at] = 0x5A;
  system_call(read, 0, code, size, 0);
  if (system_call(mprotect, code, size, readable | executable | (BTI ? guarded : 0), 0) != 0) _exit(9);
  rom_lib_init();
  _exit(main());
}
