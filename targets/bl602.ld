/* vole_bluetooth_ram is what Bluetooth takes from the top of the wireless RAM: 0, 8K or 16K. The target's ldflags
   set it, and the last setting counts. A default here would hide them, since they follow the script. */
MEMORY {
  ROM (rx) : ORIGIN = 0x21000000, LENGTH = 128K
  /* Of 2 MiB, of which the boot header takes the first 8 KiB. */
  FLASH_TEXT (rx) : ORIGIN = 0x23000000, LENGTH = 2048K - 8K
  /* The TCM, less the two ways that the cache keeps, and the RAM that follows it. */
  RAM (rwx) : ORIGIN = 0x4200C000, LENGTH = 80K + 64K
  WIRELESS_RAM (rw) : ORIGIN = 0x42030000, LENGTH = 112K
}

vole_stack_guard = ORIGIN(RAM) - 16K;
vole_wireless_end = ORIGIN(WIRELESS_RAM) + LENGTH(WIRELESS_RAM) - vole_bluetooth_ram;

INCLUDE "targets/riscv.ld"

/* Zeroed variables in the section .wireless_bss lie at the top, so the heap runs through both regions. */
SECTIONS {
  .wireless_bss ((vole_wireless_end - SIZEOF(.wireless_bss)) & ~63) (NOLOAD) : {
    vole_wireless_bss_start = .;
    *(.wireless_bss .wireless_bss.*)
    . = ALIGN(4);
    vole_wireless_bss_end = .;
  } > WIRELESS_RAM
}

vole_heap_end = vole_wireless_bss_start;

ASSERT(vole_bluetooth_ram == 0 || vole_bluetooth_ram == 8K || vole_bluetooth_ram == 16K,
       "vole_bluetooth_ram must be 0, 8192 or 16384")
