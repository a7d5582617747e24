// Families of instructions to draw from, as assembly. Between braces is an encoding: 0 and 1 are fixed bits,
// x is a random bit, a run of r is a random register that the test does not need for itself, and a run of e
// is such a register that differs from the others in the instruction. Many families include encodings that a
// core lacks, so that faults are compared too. None has one that the architecture leaves unpredictable.
#pragma once

#include <string>
#include <vector>

namespace vole::sim {

using Patterns = std::vector<std::string>;

// r11 points into the middle of the scratch memory.
inline const Patterns thumb1{
    ".inst.n {000 xxxxxxxxxxxxx}",
    ".inst.n {001 xxxxxxxxxxxxx}",
    ".inst.n {010000 xxxxxxxxxx}",
    ".inst.n {010000 xxxxxxxxxx}",
    "movs r1, {00xxxxxx}; .inst.n {010000 0xxx 001 xxx}",
    ".inst.n {010001 x0 0 rrrr xxx}",
    ".inst.n {010001 x0 1 rrrr 00x}",
    ".inst.n {010001 01 1 rrrr 0xx}",
    ".inst.n {010001 x0 0 1111 xxx}",
    ".inst.n {01001 xxx 00000xxx}",
    "mov r6, r11; movs r5, {xxxx00}; .inst.n {0101 xxx 101 110 xxx}",
    "mov r6, r11; movs r5, {xxxxxx}; .inst.n {0101 xxx 101 110 xxx}",
    "mov r6, r11; .inst.n {011 xx 0xxxx 110 xxx}",
    "mov r6, r11; .inst.n {1000 x xxxxx 110 xxx}",
    ".inst.n {1001 x xxx 00000xxx}",
    ".inst.n {1010 xxxxxxxxxxxx}",
    "sub sp, {xxxxx00}; mov r0, sp; mov sp, r11",
    ".inst.n {1011 0010 xxxxxxxx}",
    ".inst.n {1011 1010 xx0xxxxx}",
    ".inst.n {1011 010 x xxxx1xxx}; .inst.n {1011 1100 xx1xxxxx}; mov r0, sp; mov sp, r11",
    "mov r0, r11; .inst.n {1100 x 000 xxx1xxxx}",
    ".inst.n {1101 0xxx 00000000}; adds r2, 1",
    ".inst.n {1101 1 0xx 00000000}; adds r3, 1",
    ".inst.n {1101 1 10x 00000000}; adds r3, 1",
    ".inst.n {1101 1110 xxxxxxxx}",
    "bl 1f; adds r0, 1; 1: mov r1, lr",
    "adr r0, 1f; adds r0, 1; blx r0; .balign 4; 1: mov r2, lr",
    "svc {xxxxxxxx}",
    "lsls r4, r{xx}, 28; msr apsr_nzcvq, r4",
    ".inst.w {1111 0011 1110 1111 1000 rrrr 0000 00xx}",
    "msr primask, r{xx}; mrs r4, primask; cpsie i",
    ".inst.w {1111 0011 1011 1111 1000 1111 010x 1111}",
};

inline const Patterns thumb2{
    ".inst.w {1110101 xxxx x rrrr 0xxx rrrr xxxx rrrr}",
    ".inst.w {1110101 xxxx x rrrr 0000 rrrr 00xx rrrr}",
    ".inst.w {1110101 001x x 1111 0xxx rrrr xxxx rrrr}",
    ".inst.w {1110101 0x00 1 rrrr 0xxx 1111 xxxx rrrr}",
    ".inst.w {1110101 1101 1 rrrr 0xxx 1111 xxxx rrrr}",
    ".inst.w {11110x0 xxxx x rrrr 0xxx rrrr xxxxxxx1}",
    ".inst.w {1111000 xxxx x rrrr 00xx rrrr xxx1xxxx}",
    ".inst.w {11110x0 001x x 1111 0xxx rrrr 1xxxxxxx}",
    ".inst.w {11110x0 x000 1 rrrr 0xxx 1111 1xxxxxxx}",
    ".inst.w {11110x1 0xxx 0 rrrr 0xxx rrrr xxxxxxxx}",
    ".inst.w {11110x1 0x0x 0 1111 0xxx rrrr xxxxxxxx}",
    ".inst.w {1111001 1x00 0 rrrr 0xxx rrrr xx0xxxxx}",
    ".inst.w {1111001 1x01 0 rrrr 0xxx rrrr x10xxxxx}",
    ".inst.w {1111001 1x10 0 rrrr 00xx rrrr xx00xxxx}",
    ".inst.w {1111001 1011 0 rrrr 00xx rrrr xx01xxxx}",
    "movs r1, {00xxxxxx}; .inst.w {11111010 0xxx rrrr 1111 rrrr 0000 0001}",
    ".inst.w {11111010 0x0x 1111 1111 rrrr 10xx rrrr}",
    ".inst.w {11111010 1010 rrrr 1111 rrrr 1000 rrrr}",
    ".inst.w {11111010 10x1 0011 1111 rrrr 10xx 0011}",
    ".inst.w {11111011 1xx0 rrrr eeee eeee 0000 rrrr}",
    ".inst.w {11111011 10x1 rrrr 1111 rrrr 1111 rrrr}",
    ".inst.w {1111100 01 0x x 1011 rrrr 000000xxxxxx}",
    ".inst.w {1111100 01 10 x 1011 rrrr 000000xxxxxx}",
    ".inst.w {1111100 11 0x 1 1011 rrrr 000000xxxxxx}",
    "mov lr, r11; .inst.w {1111100 00 x0 x 1110 rrrr 1xx1 00xxxxxx}",
    "mov lr, r11; .inst.w {1111100 x0 0x 1 1110 rrrr 1100 00xxxxxx}",
    "movs r1, {xxx}; .inst.w {1111100 00 x0 x 1011 rrrr 000000 xx 0001}",
    ".inst.w {1111100 0x 10 1 1111 rrrr 00000000xxxx}",
    ".inst.n {1011 x0 0 1 00000 xxx}; adds r4, 1",
    ".inst.w {11111011 0000 rrrr rrrr rrrr 000x rrrr}",
    ".inst.w {11111011 0000 rrrr 1111 rrrr 0000 rrrr}",
    "pld [r{xx}]",
    "mov lr, r11; .inst.w {1110100 1x1x x 1110 eeee eeee 0000xxxx}",
    "mov lr, r11; .inst.w {1110100 0x11 x 1110 eeee eeee 0000xxxx}",
    "mov lr, r11; .inst.w {1110100 010x x 1110 000x0xxx1xxx1xxx}",
    "mov lr, r11; .inst.w {1110100 100x x 1110 000x0xxx1xxx1xxx}",
    "ldrex r0, [r11, 8]; strex r1, r{1x}, [r11, 8]; strex r4, r5, [r11, 8]",
    "ldrexh r0, [r11]; clrex; strexh r1, r2, [r11]; ldrexb r3, [r11]; strexb r4, r5, [r11]",
    "movs r0, {x}; tbb [pc, r0]; .byte 1, 2; adds r1, 1",
    "movs r0, {x}; tbh [pc, r0, lsl #1]; .short 2, 3; adds r1, 1",
    ".inst.w {11110 0 0xxx 000000 1000 0 00000000001}; adds r2, 1",
    ".inst.n {10111111 0xxx x100}; .inst.n {000 1x xxxxxxxxxxx}; .inst.n {010000 xxxxxxxxxx}",
    (".inst.n {10111111 10xx xxx1}; .inst.n {001 xxxxxxxxxxxxx};"
     ".inst.w {11110x0 00xx x rrrr 0xxx rrrr 1xxxxxxx};"
     ".inst.n {000 0x xxxx1 xxxxxx}; .inst.n {001 xxxxxxxxxxxxx}"),
    "msr basepri, r{xx}; msr basepri_max, r{xx}; mrs r4, basepri; movs r5, 0; msr basepri, r5",
};

// Not for the Cortex-M3, which lacks these, though QEMU 7.2 runs some of them on it.
inline const Patterns thumb_dsp{
    ".inst.w {11111010 0xxx rrrr 1111 rrrr 10xx rrrr}", ".inst.w {11111010 0xxx 1111 1111 rrrr 10xx rrrr}",
    ".inst.w {1111001 1x01 0 rrrr 0000 rrrr 0000xxxx}", ".inst.w {11111010 1xxx rrrr 1111 rrrr 0xxx rrrr}",
    ".inst.w {11111010 1xxx rrrr 1111 rrrr 0xxx rrrr}", ".inst.w {11111010 1000 rrrr 1111 rrrr 10xx rrrr}",
    ".inst.w {11111011 0xxx rrrr rrrr rrrr 00xx rrrr}", ".inst.w {11111011 0xxx rrrr rrrr rrrr 000x rrrr}",
    ".inst.w {11111011 00x1 rrrr 1111 rrrr 00xx rrrr}", ".inst.w {11111011 010x rrrr 1111 rrrr 000x rrrr}",
    ".inst.w {11111011 110x rrrr eeee eeee 1xxx rrrr}", ".inst.w {11111011 1110 rrrr eeee eeee 0110 rrrr}",
};

// Enough of Thumb-2 to show that ARMv6-M lacks it. IT and CBZ are left out, as QEMU 7.2 runs them on a
// Cortex-M0.
inline const Patterns thumb2_sample{
    ".inst.w {111 01 0xxxxxx rrrr xxxx rrrr xxxxxxxx}",
    ".inst.w {111 10 xxxxxxx rrrr 0xxx rrrr xxxxxxxx}",
    ".inst.w {111 11 xxxxxxx rrrr xxxx rrrr xxxxxxxx}",
};

inline const Patterns arm_float{
    ".inst.w {11101110 0xxx xxxx xxxx 1010 xxx0 xxxx}",
    ".inst.w {11101110 0xxx xxxx xxxx 1010 xxx0 xxxx}",
    ".inst.w {11101110 1xx0 xxxx xxxx 1010 xxx0 xxxx}",
    ".inst.w {11101110 1x01 xxxx xxxx 1010 xxx0 xxxx}",
    ".inst.w {11101110 1x11 xxxx xxxx 1010 0000 xxxx}",
    ".inst.w {11101110 1x11 00xx xxxx 1010 x1x0 xxxx}",
    ".inst.w {11101110 1x11 0100 xxxx 1010 x1x0 xxxx}; vmrs apsr_nzcv, fpscr",
    ".inst.w {11101110 1x11 0101 xxxx 1010 x100 0000}",
    ".inst.w {11101110 1x11 1x0x xxxx 1010 x1x0 xxxx}",
    ".inst.w {11101110 1x11 1x1x xxxx 1010 11x0 xxxx}",
    ".inst.w {11101110 1x11 1x1x xxxx 1010 01x0 0xxx}",
    ".inst.w {11101110 0xxx xxxx xxxx 1011 xxx0 xxxx}",
    ".inst.w {11101110 000x xxxx rrrr 1010 x001 0000}",
    ".inst.w {11101110 00xx xxxx rrrr 1011 0001 0000}",
    ".inst.w {11101100 010x eeee eeee 101x 0001 xxxx}",
    ".inst.w {11101101 x00x 1011 xxxx 101x 0000 xxxx}",
    "mov lr, r11; .inst.w {11101100 1xxx 1110 0xxx 1010 0000 xxx1}",
    "mov lr, r11; .inst.w {11101101 001x 1110 0xxx 1011 0000 xx10}",
    "vmrs r{xx}, fpscr",
};

// x2 points into the middle of the scratch memory.
inline const Patterns riscv_integer{
    ".word {xxxxxxxxxxxx rrrrr xxx rrrrr 0010011}",
    ".word {0x00000xxxxx rrrrr x01 rrrrr 0010011}",
    ".word {0x00000 rrrrr rrrrr xxx rrrrr 0110011}",
    ".word {0000000 rrrrr rrrrr xxx rrrrr 0110011}",
    ".word {0000001 rrrrr rrrrr xxx rrrrr 0110011}",
    ".word {xxxxxxxxxxxxxxxxxxxx rrrrr 0x10111}",
    ".word {000000xxxxxx 00010 xxx rrrrr 0000011}",
    ".word {111111x rrrrr 00010 0xx xxxxx 0100011}",
    ".word {0000000 rrrrr rrrrr xxx 00110 1100011}; c.addi x5, 1",
    ".word {00000000011000000000 rrrrr 1101111}; c.addi x5, 1",
    "auipc x6, 0; .word {00000000101x 00110 000 rrrrr 1100111}; c.addi x5, 1",
    ".word {xxx00 xx rrrrr 00010 010 rrrrr 0101111}",
    ".word {00001 xx rrrrr 00010 01x rrrrr 0101111}",
    "lr.w x5, (x2); sc.w x6, x7, (x2); sc.w x8, x9, (x2)",
    ".short {000 xxxxxxxx xxx 00}",
    "mv x8, x2; .short {x1x 0xx 000 xx xxx 00}",
    ".short {0x0 x rrrrr xxxxx 01}",
    ".short {011 x rrrrr xxxx1 01}",
    "mv x5, x2; .short {011 x 00010 xxxx1 01}; mv x6, x2; mv x2, x5",
    ".short {100 0 xx xxx xxxxx 01}",
    ".short {100 1 1x xxx xxxxx 01}",
    ".short {11x 000 xxx 00100 01}; c.addi x5, 1",
    ".short {x01 00000000 100 01}; c.addi x5, 1",
    ".short {000 0 rrrrr xxxxx 10}",
    ".short {100 x rrrrr 1xxxx 10}",
    ".short {01x x rrrrr xxx00 10}",
    ".short {11x xxxx00 rrrrr 10}",
    ".word {001101000000 rrrrr xx1 rrrrr 1110011}",
    ".word {001101000000 rrrrr x10 rrrrr 1110011}",
    "ecall",
};

inline const Patterns riscv_float{
    ".word {000xx00 xxxxx xxxxx xxx xxxxx 1010011}", ".word {000xx00 xxxxx xxxxx 111 xxxxx 1010011}",
    ".word {000xx0x xxxxx xxxxx 0xx xxxxx 1010011}", ".word {xxxxx00 xxxxx xxxxx xxx xxxxx 100xx11}",
    ".word {xxxxx00 xxxxx xxxxx 111 xxxxx 100xx11}", ".word {0101100 00000 xxxxx xxx xxxxx 1010011}",
    ".word {0010x00 xxxxx xxxxx 0xx xxxxx 1010011}", ".word {1010000 xxxxx xxxxx 0xx rrrrr 1010011}",
    ".word {1100000 0000x xxxxx xxx rrrrr 1010011}", ".word {1101000 0000x rrrrr xxx xxxxx 1010011}",
    ".word {1110000 00000 xxxxx 00x rrrrr 1010011}", ".word {1111000 00000 rrrrr 000 xxxxx 1010011}",
    ".word {000000xxxx00 00010 01x xxxxx 0000111}",  ".word {000000x xxxxx 00010 01x xxx00 0100111}",
    ".word {0000000000x1 rrrrr xx1 rrrrr 1110011}",  "fsrmi x5, {xx}",
};

}  // namespace vole::sim
