package volatile

// Register8 is a device register of 8 bits.
type Register8 struct {
	Reg uint8
}

// Get reads the register.
//
//go:inline
func (r *Register8) Get() uint8 { return LoadUint8(&r.Reg) }

// Set writes the register.
//
//go:inline
func (r *Register8) Set(value uint8) { StoreUint8(&r.Reg, value) }

// SetBits reads the register, and writes it back with these bits set.
//
//go:inline
func (r *Register8) SetBits(value uint8) { r.Set(r.Get() | value) }

// ClearBits reads the register, and writes it back with these bits cleared.
//
//go:inline
func (r *Register8) ClearBits(value uint8) { r.Set(r.Get() &^ value) }

// HasBits reports whether any of these bits is set.
//
//go:inline
func (r *Register8) HasBits(value uint8) bool { return r.Get()&value != 0 }

// ReplaceBits puts value into the field that mask covers, once both are shifted left by pos.
//
//go:inline
func (r *Register8) ReplaceBits(value, mask uint8, pos uint8) {
	r.Set(r.Get()&^(mask<<pos) | value<<pos)
}

// Register16 is a device register of 16 bits.
type Register16 struct {
	Reg uint16
}

// Get reads the register.
//
//go:inline
func (r *Register16) Get() uint16 { return LoadUint16(&r.Reg) }

// Set writes the register.
//
//go:inline
func (r *Register16) Set(value uint16) { StoreUint16(&r.Reg, value) }

// SetBits reads the register, and writes it back with these bits set.
//
//go:inline
func (r *Register16) SetBits(value uint16) { r.Set(r.Get() | value) }

// ClearBits reads the register, and writes it back with these bits cleared.
//
//go:inline
func (r *Register16) ClearBits(value uint16) { r.Set(r.Get() &^ value) }

// HasBits reports whether any of these bits is set.
//
//go:inline
func (r *Register16) HasBits(value uint16) bool { return r.Get()&value != 0 }

// ReplaceBits puts value into the field that mask covers, once both are shifted left by pos.
//
//go:inline
func (r *Register16) ReplaceBits(value, mask uint16, pos uint8) {
	r.Set(r.Get()&^(mask<<pos) | value<<pos)
}

// Register32 is a device register of 32 bits.
type Register32 struct {
	Reg uint32
}

// Get reads the register.
//
//go:inline
func (r *Register32) Get() uint32 { return LoadUint32(&r.Reg) }

// Set writes the register.
//
//go:inline
func (r *Register32) Set(value uint32) { StoreUint32(&r.Reg, value) }

// SetBits reads the register, and writes it back with these bits set.
//
//go:inline
func (r *Register32) SetBits(value uint32) { r.Set(r.Get() | value) }

// ClearBits reads the register, and writes it back with these bits cleared.
//
//go:inline
func (r *Register32) ClearBits(value uint32) { r.Set(r.Get() &^ value) }

// HasBits reports whether any of these bits is set.
//
//go:inline
func (r *Register32) HasBits(value uint32) bool { return r.Get()&value != 0 }

// ReplaceBits puts value into the field that mask covers, once both are shifted left by pos.
//
//go:inline
func (r *Register32) ReplaceBits(value, mask uint32, pos uint8) {
	r.Set(r.Get()&^(mask<<pos) | value<<pos)
}

// Register64 is a device register of 64 bits.
type Register64 struct {
	Reg uint64
}

// Get reads the register.
//
//go:inline
func (r *Register64) Get() uint64 { return LoadUint64(&r.Reg) }

// Set writes the register.
//
//go:inline
func (r *Register64) Set(value uint64) { StoreUint64(&r.Reg, value) }

// SetBits reads the register, and writes it back with these bits set.
//
//go:inline
func (r *Register64) SetBits(value uint64) { r.Set(r.Get() | value) }

// ClearBits reads the register, and writes it back with these bits cleared.
//
//go:inline
func (r *Register64) ClearBits(value uint64) { r.Set(r.Get() &^ value) }

// HasBits reports whether any of these bits is set.
//
//go:inline
func (r *Register64) HasBits(value uint64) bool { return r.Get()&value != 0 }

// ReplaceBits puts value into the field that mask covers, once both are shifted left by pos.
//
//go:inline
func (r *Register64) ReplaceBits(value, mask uint64, pos uint8) {
	r.Set(r.Get()&^(mask<<pos) | value<<pos)
}
