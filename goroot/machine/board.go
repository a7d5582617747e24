//go:build vole.drivers

package machine

// The first UART, I2C and SPI go by the target's board.h, so that a board needs no file in this package.
type pinRole uint8

const (
	roleUARTTX pinRole = iota
	roleUARTRX
	roleSDA
	roleSCL
	roleSCK
	roleSDO
	roleSDI
)

func boardUARTPins() (tx, rx Pin)  { return boardPin(roleUARTTX), boardPin(roleUARTRX) }
func boardI2CPins() (sda, scl Pin) { return boardPin(roleSDA), boardPin(roleSCL) }
func boardSPIPins() (sck, sdo, sdi Pin) {
	return boardPin(roleSCK), boardPin(roleSDO), boardPin(roleSDI)
}

//export vole_board_pin
func boardPin(role pinRole) Pin
