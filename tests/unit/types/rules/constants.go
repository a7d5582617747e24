// A constant must fit the type that it is given.
package p

const span = 1 << 8

var last uint8 = span - 1
var size uint8 = span    // error 18: constant 256 overflows uint8 [const-overflow]
var whole int = 1.5      // error 17: constant 1.5 would be truncated to int [const-truncated]
var wide = 1 << 31       // error 12: constant 2147483648 overflows int [const-overflow]
var small float32 = 1e39 // error 21: constant 1e+39 overflows float32 [const-overflow]
var _ = int8(100) * 2    // error 9: constant 200 overflows int8 [const-overflow]
var _ = -uint(1)         // error 9: constant -1 overflows uint [const-overflow]

const _ = 1 / 0.0        // error 15: division by zero [division-by-zero]
const _ = 1 << 512       // error 13: constant overflow: an integer may have 512 bits [limit]
const _ = 1e999999999999 // error 11: excessively large constant [limit]
const _ = last           // error 11: last (variable of type uint8) is not constant [not-constant]
const _ []int = nil      // error 9: invalid constant type []int [constant-type]
const _, _ = 1           // error 10: missing init expr for const declaration [assignment-count]

const (
	_    int8 = 127 + iota
	next      // error 2: constant 128 overflows int8 [const-overflow]
)

var _ = iota // error 9: cannot use iota outside constant declaration [misplaced-iota]

var n uint
var _ float64 = 1 << n // error 17: shifted operand 1 (type float64) must be integer [invalid-shift]
var _ = 1 << -1        // error 14: negative shift count -1 (untyped int constant) [invalid-shift]
var _ = [4]int{}[1.0<<n]
