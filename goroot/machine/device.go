//go:build vole.drivers

package machine

import "unsafe"

// Device is the chip's name.
const Device = deviceName

// CPUFrequency returns the core's clock rate in hertz.
func CPUFrequency() uint32 { return cpuFrequency }

// CPUReset sends what the console has queued, and restarts the chip.
func CPUReset() { resetChip() }

// EnterBootloader restarts the chip in its bootloader, where it has one.
func EnterBootloader() { enterBootloader() }

// ReadTemperature returns the temperature of the die, in thousandths of a degree Celsius.
func ReadTemperature() int32 { return readTemperature() }

var deviceID [deviceIDSize]byte

// DeviceID returns bytes that differ from board to board. They must not be changed.
func DeviceID() []byte {
	readDeviceID(&deviceID[0])
	return deviceID[:]
}

// GetRNG returns 32 random bits from the hardware. The RP2040's are not fit for secrets.
func GetRNG() (uint32, error) {
	var word uint32
	fillRandom((*byte)(unsafe.Pointer(&word)), 4)
	return word, nil
}

// WatchdogConfig holds the watchdog's settings.
type WatchdogConfig struct {
	TimeoutMillis uint32 // held to WatchdogMaxTimeout
}

type watchdog struct{ timeout uint32 }

// Watchdog, once started, resets the chip unless Update is called within each timeout.
var Watchdog = &watchdog{WatchdogMaxTimeout}

// Configure sets the timeout for the next Start.
func (wd *watchdog) Configure(config WatchdogConfig) error {
	if config.TimeoutMillis == 0 {
		return ErrInvalidSetting
	}
	wd.timeout = min(config.TimeoutMillis, WatchdogMaxTimeout)
	return nil
}

// Start starts the watchdog, which cannot be stopped.
func (wd *watchdog) Start() error { return startWatchdog(wd.timeout).err() }

// Update tells the watchdog that the program is well.
func (wd *watchdog) Update() { feedWatchdog() }

//export vole_reset_chip
func resetChip()

//export vole_enter_bootloader
func enterBootloader()

//export vole_read_temperature
func readTemperature() int32

//export vole_read_device_id
func readDeviceID(data *byte)

//export vole_fill_random
//go:noescape
func fillRandom(data *byte, count int)

//export vole_watchdog_start
func startWatchdog(timeoutMillis uint32) status

//export vole_watchdog_feed
func feedWatchdog()
