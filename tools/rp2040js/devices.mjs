// What is wired to the emulated Pico. Times are in milliseconds.
//
//   --usb               a host opens the USB serial port, and shows what interrupt endpoints report
//   --usb-stall 50      ...and stops reading it then
//   --usb-baud 1200@50  ...or sets this rate then, and closes the port
//   --input text@50     a line arrives, by USB if there is a host and otherwise on UART0
//   --i2c 0x50:0xf0=0102  a device of 256 registers on I2C0
//   --spi-loopback      SPI0 receives what it sends
//   --adc 1.5           volts on ADC0
import { USBCDC } from 'rp2040js';

/** @typedef {import('rp2040js').RP2040} Chip */
/** @typedef {ReturnType<typeof import('node:util').parseArgs<{options: typeof deviceOptions}>>['values']} Options */
/** @typedef {(ms: number, action: () => void) => void} At */
/** @typedef {{at: At, lines: (label: string) => (byte: number) => void}} Bench */

export const text = /** @type {const} */ ({ type: 'string' });
const flag = /** @type {const} */ ({ type: 'boolean' });
export const deviceOptions = {
  usb: flag, 'usb-stall': text, 'usb-baud': text, input: text, i2c: text, 'spi-loopback': flag, adc: text,
};

/** @type {(chip: Chip, description: string, at: At) => void} */
function attachI2c({ i2c: [bus] }, description, at) {
  const [address, ...presets] = description.split(':');
  const registers = new Uint8Array(256);
  for (const [first, bytes] of presets.map((preset) => preset.split('='))) registers.set(Buffer.from(bytes, 'hex'), Number(first));
  const byteTime = 0.0225;
  let pointer = 0;
  let expectsPointer = false;
  bus.onConnect = (called) => at(byteTime, () => {
    expectsPointer = true;
    bus.completeConnect(called === Number(address));
  });
  bus.onWriteByte = (byte) => at(byteTime, () => {
    if (expectsPointer) pointer = byte;
    else registers[pointer++ % 256] = byte;
    expectsPointer = false;
    bus.completeWrite(true);
  });
  bus.onReadByte = () => at(byteTime, () => bus.completeRead(registers[pointer++ % 256]));
}

/** @type {(chip: Chip, options: Options, bench: Bench) => USBCDC} */
function attachUsbHost({ usbCtrl: usb }, options, { at, lines }) {
  const host = new USBCDC(usb);
  const serve = usb.onEndpointWrite;
  /** @type {number[]} */
  const descriptors = host['descriptors']; // Brackets reach what rp2040js declares private.
  /** @type {(endpoint: number) => boolean} */
  const isInterrupt = (endpoint) => descriptors.some((_, i, all) => `${all.slice(i, i + 4)}` === `7,5,${0x80 | endpoint},3`);
  // A host asks such an endpoint only once a millisecond.
  const release = usb['indicateBufferReady'].bind(usb);
  usb['indicateBufferReady'] = (/** @type {number} */ endpoint, /** @type {boolean} */ out) =>
    (!out && isInterrupt(endpoint) ? at(1, () => release(endpoint, out)) : release(endpoint, out));
  usb.onEndpointWrite = (endpoint, bytes) => {
    if (isInterrupt(endpoint)) Buffer.from(`${new Int8Array(bytes)}\n`).forEach(lines('report'));
    else serve?.(endpoint, bytes);
  };
  const print = lines('usb');
  host.onSerialData = (bytes) => bytes.forEach(print);
  if (options['usb-stall']) {
    at(Number(options['usb-stall']), () => {
      const update = usb.DPRAMUpdated.bind(usb);
      usb.DPRAMUpdated = (offset, value) => offset === 0x80 + 8 * host['inEndpoint'] || update(offset, value);
    });
  }
  if (options['usb-baud']) {
    const [baud, ms] = options['usb-baud'].split('@').map(Number);
    const coding = Buffer.from([0, 0, 0, 0, 0, 0, 8]);
    coding.writeUInt32LE(baud);
    at(ms, () => {
      usb.onEndpointRead = (endpoint) => endpoint === 0 && usb.endpointReadDone(0, coding);
      usb.sendSetupPacket(Uint8Array.of(0x21, 0x20, 0, 0, 0, 0, coding.length, 0));
    });
    at(ms + 1, () => host['cdcSetControlLineState'](0));
  }
  return host;
}

/** @type {(chip: Chip, options: Options, bench: Bench) => void} */
export function attachDevices(chip, options, bench) {
  const { at, lines } = bench;
  const [spi] = chip.spi;
  chip.uart[0].onByte = lines('uart');
  const host = options.usb && attachUsbHost(chip, options, bench);
  if (options.input) {
    const [line, ms] = options.input.split('@');
    Buffer.from(`${line}\n`).forEach((byte, index) => {
      if (host) at(Number(ms) + index * 1e-6, () => host.sendSerialByte(byte));
      else at(Number(ms) + index * 0.087, () => chip.uart[0].feedByte(byte));
    });
  }
  if (options.i2c) attachI2c(chip, options.i2c, at);
  if (options['spi-loopback']) spi.onTransmit = (byte) => at(8e3 / spi.clockFrequency, () => spi.completeTransmit(byte));
  if (options.adc) chip.adc.channelValues[0] = Math.round(Number(options.adc) / 3.3 * 4095);
}
