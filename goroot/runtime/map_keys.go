package runtime

import (
	"internal/abi"
	"unsafe"
)

// Map operations for any key, for words and for strings. The three agree on hashes, so one map may be used
// through several. Each search returns the link that leads to the key's entry, or the last of its chain.

func (m *hashMap) hash(key unsafe.Pointer) uint32 { return hashValue(0, key, m.keySize, m.keyPlan) }

func (m *hashMap) search(key unsafe.Pointer, hash uint32) *link {
	before := m.chain(hash)
	for entry := before.next(); entry != 0; entry = before.next() {
		own := m.link(entry)
		if own.tag() == tagOf(hash) && valuesEqual(key, m.key(entry), m.keySize, m.keyPlan) {
			break
		}
		before = own
	}
	return before
}

func mapFind(m *hashMap, key unsafe.Pointer) unsafe.Pointer {
	if mapLen(m) == 0 {
		return nil
	}
	return m.elemAfter(m.search(key, m.hash(key)))
}

func mapDelete(m *hashMap, key unsafe.Pointer) {
	if mapLen(m) != 0 {
		m.remove(m.search(key, m.hash(key)))
	}
}

func mapInsert(m *hashMap, key unsafe.Pointer) unsafe.Pointer {
	m.requireWritable()
	hash, entry := m.hash(key), uint32(0)
	if m.count != 0 {
		entry = m.search(key, hash).next()
	}
	if entry == 0 {
		if m.growIfFull() {
			for old := m.used; old != 0; old-- {
				m.attach(old, m.hash(m.key(old)))
			}
		}
		entry = m.add(hash)
	}
	// An equal key replaces the old one too, which shows when one is +0 and the other -0.
	memmove(m.key(entry), key, m.keySize)
	return m.elem(entry)
}

func mapCheckKey(key unsafe.Pointer, plan *abi.Step) { hashValue(0, key, 0, plan) }

func (m *hashMap) key32(entry uint32) *uint32 { return (*uint32)(unsafe.Add(m.keys, 4*(entry-1))) }

func (m *hashMap) search32(key uint32) *link {
	before := m.chain(hashWord(0, key))
	for entry := before.next(); entry != 0 && *m.key32(entry) != key; entry = before.next() {
		before = m.link(entry)
	}
	return before
}

func mapFind32(m *hashMap, key uint32) unsafe.Pointer {
	if mapLen(m) == 0 {
		return nil
	}
	return m.elemAfter(m.search32(key))
}

func mapDelete32(m *hashMap, key uint32) {
	if mapLen(m) != 0 {
		m.remove(m.search32(key))
	}
}

func mapInsert32(m *hashMap, key uint32) unsafe.Pointer {
	if elem := mapFind32(m, key); elem != nil {
		return elem
	}
	m.requireWritable()
	if m.growIfFull() {
		for old := m.used; old != 0; old-- {
			m.attach(old, hashWord(0, *m.key32(old)))
		}
	}
	entry := m.add(hashWord(0, key))
	*m.key32(entry) = key
	return m.elem(entry)
}

func (m *hashMap) keyString(entry uint32) *string { return (*string)(unsafe.Add(m.keys, 8*(entry-1))) }

func (m *hashMap) searchString(key string) *link {
	hash := hashString(0, key)
	before := m.chain(hash)
	for entry := before.next(); entry != 0; entry = before.next() {
		own := m.link(entry)
		if own.tag() == tagOf(hash) && *m.keyString(entry) == key {
			break
		}
		before = own
	}
	return before
}

func mapFindString(m *hashMap, key string) unsafe.Pointer {
	if mapLen(m) == 0 {
		return nil
	}
	return m.elemAfter(m.searchString(key))
}

func mapDeleteString(m *hashMap, key string) {
	if mapLen(m) != 0 {
		m.remove(m.searchString(key))
	}
}

func mapInsertString(m *hashMap, key string) unsafe.Pointer {
	m.requireWritable()
	if m.count != 0 {
		if entry := m.searchString(key).next(); entry != 0 {
			*m.keyString(entry) = key // The old key may be all that keeps a large buffer alive.
			return m.elem(entry)
		}
	}
	if m.growIfFull() {
		for old := m.used; old != 0; old-- {
			m.attach(old, hashString(0, *m.keyString(old)))
		}
	}
	entry := m.add(hashString(0, key))
	*m.keyString(entry) = key
	return m.elem(entry)
}
