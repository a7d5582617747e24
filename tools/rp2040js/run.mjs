// Runs a UF2 on rp2040js (npm, 1.4.x), an RP2040 emulator that owes nothing to this project.
//
//   node run.mjs firmware.uf2 --ms 400 --watch 25 --drive 28=1@100,28=0@150 [--usb]
//
// devices.mjs has the options for what is wired to the board.
//
// rp2040js has one core and no boot ROM, so this starts at boot2 and stops if firmware calls the ROM.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { GPIOPinState, Simulator } from 'rp2040js';
import { attachDevices, deviceOptions, text } from './devices.mjs';

const FLASH = 0x10000000;
const { values: options, positionals: [file] } = parseArgs({
  allowPositionals: true,
  options: { ms: text, watch: text, drive: text, ...deviceOptions },
});
const { rp2040: chip, clock } = new Simulator();
const { core } = chip;
/** @type {(line: string) => void} */
const log = (line) => console.log(`${(clock.nanos / 1e6).toFixed(3)}ms ${line}`);
/** @type {(why: string) => never} */
const fail = (why) => { log(`error: ${why}`); process.exit(1); };
/** @type {(ms: number, action: () => void) => void} */
const at = (ms, action) => clock.createAlarm(action).schedule(ms * 1e6);

/** @type {(uf2: Buffer) => void} */
function load(uf2) {
  for (let block = 0; block < uf2.length; block += 512) {
    /** @type {(offset: number) => number} */
    const word = (offset) => uf2.readUInt32LE(block + offset);
    if (word(0) !== 0x0a324655 || word(4) !== 0x9e5d5157 || word(508) !== 0x0ab16f30) fail('bad UF2 magic');
    if (!(word(8) & 0x2000) || word(28) !== 0xe48bff56 || word(16) !== 256) fail('not an RP2040 block');
    chip.flash.set(uf2.subarray(block + 32, block + 288), word(12) - FLASH);
  }
  let crc = -1;
  for (const byte of chip.flash.subarray(0, 252)) {
    crc ^= byte << 24;
    for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ 0x04c11db7 : crc << 1;
  }
  if (crc !== Buffer.from(chip.flash.subarray(252, 256)).readInt32LE()) fail('the boot ROM would reject this boot2 CRC');
}

// Where rp2040js 1.4.3 differs from the datasheet.
/** @type {() => void} */
function correctEmulator() {
  for (const pin of chip.gpio) {
    pin.padValue = 0x56; // Inputs are enabled at reset.
    pin.addListener((state) => { // A pad reads back what it drives or is pulled to.
      if (state !== GPIOPinState.Input && !driven.has(pin.index))
        pin.setInputValue(state === GPIOPinState.High || state === GPIOPinState.InputPullUp);
    });
  }
  for (const i2c of chip.i2c) { // IC_INTR_MASK can be written, and TX_EMPTY and RX_FULL follow the FIFOs' levels.
    const write = i2c.writeUint32.bind(i2c);
    i2c.writeUint32 = (offset, value) => {
      if (offset !== 0x30) return write(offset, value);
      i2c.intEnable = value;
      i2c.intRaw &= ~0x14;
      i2c.intRaw |= Number(i2c['txFIFO'].itemCount <= i2c.txThreshold) << 4;
      i2c.intRaw |= Number(i2c['rxFIFO'].itemCount > i2c.rxThreshold) << 2;
      i2c.checkInterrupts();
    };
  }
  chip.logger = {
    debug() {},
    warn() {},
    info(_, what) { if (what === 'SEV') core.eventRegistered = true; },
    error(part, what) { fail(`${part}: ${what}`); },
  };
  const takeInterrupt = core.checkForInterrupts.bind(core);
  core.checkForInterrupts = () => { // With interrupts masked, one that is pending ends WFI but does not run.
    if (!core.PM) return takeInterrupt();
    if (interruptPending()) core.waiting = false;
    return false;
  };
}

/** @type {() => boolean | number} */
const interruptPending = () => core.pendingSystick || core.pendingPendSV || core.pendingInterrupts & core.enabledInterrupts;

// The ROM's look-up function takes two letters in r1.
/** @type {() => string} */
const romRequest = () => ` for ${JSON.stringify(String.fromCharCode(core.registers[1] & 255, core.registers[1] >> 8))}`;

/** @type {(label: string) => (byte: number) => void} */
function lines(label) {
  let line = '';
  return (byte) => {
    if (byte === 10) { log(`${label} ${line}`); line = ''; } else if (byte !== 13) line += String.fromCharCode(byte);
  };
}

/** @type {Set<number>} */
const driven = new Set();
load(fs.readFileSync(file));
correctEmulator();
chip.onBreak = (/** @type {number} */ code) => fail(`breakpoint ${code}`);
attachDevices(chip, options, { at, lines });
for (const pin of options.watch?.split(',').map(Number) ?? []) {
  let high = false;
  chip.gpio[pin].addListener((state) => {
    if (high === (state === GPIOPinState.High)) return;
    high = !high;
    log(`pin ${pin} ${high ? 'high' : 'low'}`);
  });
}
for (const step of options.drive?.split(',') ?? []) {
  const [pin, level, ms] = step.split(/[=@]/).map(Number);
  at(ms, () => { driven.add(pin); chip.gpio[pin].setInputValue(level === 1); });
}

let running = true;
let executed = 0;
at(Number(options.ms ?? 1000), () => { running = false; });
core.PC = FLASH;
core.SP = 0x20041f00;
core.LR = 0;
while (running) {
  if (core.waiting && interruptPending() && core.checkForInterrupts()) core.waiting = false;
  if (core.waiting) {
    clock.tick(clock.nanosToNextAlarm);
    continue;
  }
  if (core.PC < 0x4000) fail(`firmware called the boot ROM${romRequest()}`);
  clock.tick(core.executeInstruction() * 1e9 / chip.clkSys);
  executed++;
}
log(`stopped after ${executed} instructions`);
