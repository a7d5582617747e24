package runtime

import (
	"internal/abi"
	"unsafe"
)

// hashMap is a chained hash table whose entries lie in dense arrays.
//
// An entry keeps its number for as long as it is in the map: growing copies the arrays and relinks the chains,
// and a deleted entry's place goes on a free list. So an iterator is just a number, whatever happens to the map
// meanwhile, and a map of steady size never allocates. An entry costs its key, its element and up to 8 bytes.
//
// A map that serves as a work list is emptied from the front, and each new iterator would walk over all the free
// entries there. So the map counts those, and iterators start behind them. It uses them again last, and from the
// back, so that they stay one run.
type hashMap struct {
	count    int
	used     uint32 // entries 1 to used are live or free; the rest are zero
	capacity uint32
	free     uint32 // the first entry of the free list
	vacant   uint32 // entries 1 to vacant are free, and the next is not; ignore them on the free list
	shift    uint32 // hash>>shift is the number of a chain

	keys, elems unsafe.Pointer
	links       unsafe.Pointer // one link for each entry, then one that heads each chain

	keySize, elemSize     uintptr
	keyPlan               *abi.Step
	keyLayout, elemLayout abi.Layout
}

// A link holds the number of the next entry, or 0, above a byte of its own entry's hash. That byte spares most
// comparisons of keys, and is zero exactly when the entry is free.
type link uint32

const (
	tagBits       = 8
	maxMapEntries = 1<<(32-tagBits) - 1
	firstCapacity = 4
)

func tagOf(hash uint32) uint8 { return uint8(hash>>12) | 1 }

func (l link) next() uint32 { return uint32(l) >> tagBits }
func (l link) tag() uint8   { return uint8(l) }

func (l *link) setNext(entry uint32) { *l = link(entry<<tagBits) | link(l.tag()) }

func (m *hashMap) link(entry uint32) *link { return (*link)(unsafe.Add(m.links, 4*(entry-1))) }

func (m *hashMap) chain(hash uint32) *link {
	return (*link)(unsafe.Add(m.links, 4*(m.capacity+hash>>(m.shift&31))))
}

func (m *hashMap) key(entry uint32) unsafe.Pointer {
	return unsafe.Add(m.keys, uintptr(entry-1)*m.keySize)
}

func (m *hashMap) elem(entry uint32) unsafe.Pointer {
	return unsafe.Add(m.elems, uintptr(entry-1)*m.elemSize)
}

func mapMake(keySize, elemSize uintptr, keyPlan *abi.Step, keyLayout, elemLayout abi.Layout, hint int) *hashMap {
	m := &hashMap{keySize: keySize, elemSize: elemSize, keyPlan: keyPlan, keyLayout: keyLayout, elemLayout: elemLayout}
	// A hint is no promise, and one written for a large computer must not use up a small one.
	const mostHintedBytes = 16 << 10
	if entrySize := keySize + elemSize + 8; hint > 0 && entrySize < mostHintedBytes {
		hint = min(hint, mostHintedBytes)
		for uintptr(hint)*entrySize > mostHintedBytes {
			hint >>= 1
		}
		m.reallocate(max(uint32(hint), 2))
	}
	return m
}

// mapReserve makes room in a new map for the entries of a literal, however many they are.
func mapReserve(m *hashMap, count int) { m.reallocate(max(uint32(count), 2)) }

// reallocate makes room for at least two entries, and leaves all chains empty.
func (m *hashMap) reallocate(capacity uint32) {
	if capacity > maxMapEntries || !arrayFits(uintptr(capacity), m.keySize+m.elemSize) {
		fatal("out of memory")
	}
	chains, shift := uint32(2), uint32(31)
	for ; 2*chains <= capacity; chains *= 2 {
		shift--
	}
	// Each old array can be collected before the next new one is needed.
	m.links = nil
	m.keys = grownArray(m.keys, m.used, capacity, m.keySize, m.keyLayout)
	m.elems = grownArray(m.elems, m.used, capacity, m.elemSize, m.elemLayout)
	m.links = alloc(4*uintptr(capacity+chains), nil)
	m.capacity, m.shift = capacity, shift
}

func grownArray(old unsafe.Pointer, used, capacity uint32, size uintptr, layout abi.Layout) unsafe.Pointer {
	array := alloc(uintptr(capacity)*size, layout)
	memmove(array, old, uintptr(used)*size)
	return array
}

// growIfFull reports whether it grew, after which the caller must attach each of the used entries again.
// Only the caller knows how to hash a key without the general code.
func (m *hashMap) growIfFull() bool {
	if uint32(m.count) < m.capacity {
		return false
	}
	m.reallocate(max(2*m.capacity, firstCapacity))
	return true
}

func (m *hashMap) attach(entry, hash uint32) {
	head := m.chain(hash)
	*m.link(entry) = *head | link(tagOf(hash))
	*head = link(entry << tagBits)
}

// add returns a new entry with a zero key and element. The map must have room.
func (m *hashMap) add(hash uint32) uint32 {
	entry := m.free
	for entry != 0 && entry <= m.vacant {
		entry = m.link(entry).next()
	}
	m.free = 0
	if entry != 0 {
		m.free = m.link(entry).next()
	} else if entry = m.vacant; entry != 0 {
		m.vacant--
	} else {
		m.used++
		entry = m.used
	}
	m.count++
	m.attach(entry, hash)
	return entry
}

// remove deletes the entry that a link leads to, if there is one.
func (m *hashMap) remove(before *link) {
	entry := before.next()
	if entry == 0 {
		return
	}
	own := m.link(entry)
	before.setNext(own.next())
	*own = link(m.free << tagBits)
	m.free = entry
	m.count--
	for m.vacant < m.used && m.link(m.vacant+1).tag() == 0 {
		m.vacant++
	}
	memzero(m.key(entry), m.keySize)
	memzero(m.elem(entry), m.elemSize)
}

// elemAfter returns the element of the entry that a link leads to, or nil.
func (m *hashMap) elemAfter(before *link) unsafe.Pointer {
	if entry := before.next(); entry != 0 {
		return m.elem(entry)
	}
	return nil
}

func (m *hashMap) requireWritable() {
	if m == nil {
		panicPlain("assignment to entry in nil map")
	}
}

func mapLen(m *hashMap) int {
	if m == nil {
		return 0
	}
	return m.count
}

func mapClear(m *hashMap) {
	if m == nil || m.used == 0 {
		return
	}
	memzero(m.keys, uintptr(m.used)*m.keySize)
	memzero(m.elems, uintptr(m.used)*m.elemSize)
	memzero(m.links, m.linkBytes())
	m.count, m.used, m.free, m.vacant = 0, 0, 0, 0
}

func (m *hashMap) linkBytes() uintptr { return 4 * uintptr(m.capacity+1<<(32-m.shift)) }

//go:linkname mapClone maps.clone
func mapClone(original any) any {
	box := (*abi.Iface)(unsafe.Pointer(&original))
	m := new(hashMap)
	*m = *(*hashMap)(box.Data)
	if m.capacity != 0 {
		m.keys = grownArray(m.keys, m.used, m.capacity, m.keySize, m.keyLayout)
		m.elems = grownArray(m.elems, m.used, m.capacity, m.elemSize, m.elemLayout)
		m.links = copyOfBytes(nil, m.links, int(m.linkBytes()))
	}
	box.Data = unsafe.Pointer(m)
	return original
}

// mapIterator stops where the map ended when it began, so a loop that keeps inserting still ends.
type mapIterator struct{ entry, last uint32 }

func mapNext(m *hashMap, it *mapIterator) (key, elem unsafe.Pointer) {
	if m == nil {
		return nil, nil
	}
	if it.entry == 0 {
		it.entry, it.last = m.vacant, m.used
	}
	for it.entry < it.last {
		it.entry++
		if m.link(it.entry).tag() != 0 {
			return m.key(it.entry), m.elem(it.entry)
		}
	}
	return nil, nil
}
