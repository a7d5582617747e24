package sync

// Map is a map[any]any that goroutines on any thread may share. The zero value is empty.
type Map struct {
	lock    Mutex
	entries map[any]any
}

// Unlocking is deferred throughout, since a key that cannot be hashed panics.

// Load returns the key's value, and whether it has one.
func (m *Map) Load(key any) (value any, ok bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	value, ok = m.entries[key]
	return
}

func (m *Map) set(key, value any) {
	if m.entries == nil {
		m.entries = map[any]any{}
	}
	m.entries[key] = value
}

// Store sets the key's value.
func (m *Map) Store(key, value any) { m.Swap(key, value) }

// Swap sets the key's value, and returns the one that it had, if any.
func (m *Map) Swap(key, value any) (previous any, loaded bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	previous, loaded = m.entries[key]
	m.set(key, value)
	return
}

// LoadOrStore returns the key's value and true if it has one. Otherwise it sets the value and returns that.
func (m *Map) LoadOrStore(key, value any) (actual any, loaded bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if actual, loaded = m.entries[key]; loaded {
		return
	}
	m.set(key, value)
	return value, false
}

// LoadAndDelete removes the key, and returns the value that it had, if any.
func (m *Map) LoadAndDelete(key any) (value any, loaded bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	value, loaded = m.entries[key]
	delete(m.entries, key)
	return
}

// Delete removes the key.
func (m *Map) Delete(key any) { m.LoadAndDelete(key) }

// CompareAndSwap sets the key's value to new if it is old, and reports whether it did.
func (m *Map) CompareAndSwap(key, old, new any) (swapped bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	value, ok := m.entries[key]
	if swapped = ok && value == old; swapped {
		m.entries[key] = new
	}
	return
}

// CompareAndDelete removes the key if its value is old, and reports whether it did.
func (m *Map) CompareAndDelete(key, old any) (deleted bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	value, ok := m.entries[key]
	if deleted = ok && value == old; deleted {
		delete(m.entries, key)
	}
	return
}

// Clear removes all keys.
func (m *Map) Clear() {
	m.lock.Lock()
	clear(m.entries)
	m.lock.Unlock()
}

// Range calls f for each key until f returns false. f may use the map; a key that is added or removed
// meanwhile may or may not be seen.
func (m *Map) Range(f func(key, value any) bool) {
	// Walking a copy of the keys shows each of them once. A caller that wants just any one must not pay for that.
	first, value, ok := m.anyEntry()
	if !ok || !f(first, value) {
		return
	}
	m.lock.Lock()
	keys := make([]any, 0, len(m.entries))
	for key := range m.entries {
		if key != first {
			keys = append(keys, key)
		}
	}
	m.lock.Unlock()
	for _, key := range keys {
		if value, ok := m.Load(key); ok && !f(key, value) {
			return
		}
	}
}

func (m *Map) anyEntry() (key, value any, ok bool) {
	m.lock.Lock()
	for key, value = range m.entries {
		ok = true
		break
	}
	m.lock.Unlock()
	return
}
