// Package volatile reads and writes memory exactly as often as the program says, and in that order, as
// device registers need. The accesses are not atomic with each other.
package volatile

// The compiler provides these.

func LoadUint8(addr *uint8) (val uint8)
func LoadUint16(addr *uint16) (val uint16)
func LoadUint32(addr *uint32) (val uint32)
func LoadUint64(addr *uint64) (val uint64)

func StoreUint8(addr *uint8, val uint8)
func StoreUint16(addr *uint16, val uint16)
func StoreUint32(addr *uint32, val uint32)
func StoreUint64(addr *uint64, val uint64)
