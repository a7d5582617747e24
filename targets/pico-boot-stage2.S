// The second stage of booting, for the Pico's W25Q16 flash: sets up execute-in-place with quad reads.
//
// The ROM runs a copy of this in RAM with lr = 0, so it must be position independent. It then starts the
// program. With any other lr it returns instead, which is how XIP is restored after programming flash.

  .equ pads_clock, 0x40020004
  .equ clear_alias, 0x3000
  .equ schmitt_trigger, 1 << 1
  .equ fast_8ma, 2 << 4 | 1

  .equ ssi, 0x18000000
  .equ ctrlr0, 0x00
  .equ ctrlr1, 0x04
  .equ ssienr, 0x08
  .equ baudr, 0x14
  .equ sr, 0x28
  .equ dr0, 0x60
  .equ rx_sample_dly, 0xF0
  .equ spi_ctrlr0, 0xF4
  .equ sr_busy, 1 << 0
  .equ sr_transmit_empty, 1 << 2

  .equ serial_bytes, 7 << 16
  .equ quad_word_reads, 2 << 21 | 31 << 16 | 3 << 8
  // 24 bits of address and 8 of mode on four lines, then four idle clocks.
  .equ quad_address, 8 << 2 | 4 << 11
  .equ stay_in_read_mode, 0xA0
  .equ with_command, quad_address | 2 << 8 | 1
  .equ without_command, quad_address | stay_in_read_mode << 24 | 2

  .equ write_status, 0x01
  .equ read_status_1, 0x05
  .equ write_enable, 0x06
  .equ read_status_2, 0x35
  .equ quad_read, 0xEB
  .equ quad_enable, 0x02

  .equ program_vectors, 0x10000100
  .equ vtor, 0xE000ED08

  .syntax unified
  .section .boot2, "ax"
  .type boot2, %function
boot2:
  push {r4, r5, lr}
  // For 62.5 MHz: a strong clock edge, and no delay from Schmitt triggers on the four data lines.
  ldr r3, =pads_clock
  movs r0, #fast_8ma
  str r0, [r3]
  ldr r3, =pads_clock + clear_alias + 4
  movs r0, #schmitt_trigger
  .rept 4
  stm r3!, {r0}
  .endr

  // From here on r3 is the SSI, r4 is zero and r5 is one. Settings change only while it is disabled.
  ldr r3, =ssi
  movs r4, #0
  movs r5, #1
  str r4, [r3, #ssienr]
  movs r0, #2
  str r0, [r3, #baudr]
  movs r0, #rx_sample_dly
  str r5, [r3, r0]
  ldr r0, =serial_bytes
  str r0, [r3, #ctrlr0]
  str r5, [r3, #ssienr]

  // The flash keeps its quad-enable bit through power cuts, so this writes it once in the chip's life.
  movs r0, #read_status_2
  movs r1, #2
  bl exchange
  cmp r0, #quad_enable
  beq .Lquad_is_enabled
  movs r0, #write_enable
  movs r1, #1
  bl exchange
  ldr r0, =write_status | quad_enable << 16
  movs r1, #3
  bl exchange
1:
  movs r0, #read_status_1
  movs r1, #2
  bl exchange
  tst r0, r5
  bne 1b

.Lquad_is_enabled:
  // One read with its command leaves the flash expecting only addresses.
  str r4, [r3, #ssienr]
  ldr r0, =quad_word_reads
  str r0, [r3, #ctrlr0]
  str r4, [r3, #ctrlr1]
  ldr r0, =with_command
  movs r2, #spi_ctrlr0
  str r0, [r3, r2]
  str r5, [r3, #ssienr]
  movs r0, #quad_read
  movs r1, #stay_in_read_mode
  str r0, [r3, #dr0]
  str r1, [r3, #dr0]
  movs r1, #0
  bl finish
  str r4, [r3, #ssienr]
  ldr r0, =without_command
  movs r2, #spi_ctrlr0
  str r0, [r3, r2]
  str r5, [r3, #ssienr]

  ldr r0, [sp, #8]
  cmp r0, #0
  beq .Lstart_program
  pop {r4, r5, pc}
.Lstart_program:
  ldr r0, =program_vectors
  ldr r1, =vtor
  str r0, [r1]
  ldm r0, {r0, r1}
  msr msp, r0
  bx r1

// Sends the r1 low bytes of r0, lowest first, and returns the last byte received. The loop outruns the bus,
// as it must: the chip select ends when the FIFO is empty.
exchange:
  movs r2, r1
1:
  str r0, [r3, #dr0]
  lsrs r0, #8
  subs r2, #1
  bne 1b
// Waits for the bus to be idle, then takes r1 received words.
finish:
  ldr r0, [r3, #sr]
  movs r2, #sr_busy | sr_transmit_empty
  ands r0, r2
  cmp r0, #sr_transmit_empty
  bne finish
2:
  subs r1, #1
  bmi 3f
  ldr r0, [r3, #dr0]
  b 2b
3:
  bx lr
  .ltorg
  .size boot2, . - boot2
