package runtime

//export vole_collect
func collect()

type heapStatistics struct {
	allocatedBytes, allocations                     uint64
	objects, usedBytes, capacity, size, collections uint32
}

//export vole_heap_statistics
//go:noescape
func readHeapStatistics(statistics *heapStatistics)

// GC runs a collection, and lets the finalizers that it finds due begin.
func GC() {
	collect()
	// Go's own collector parks its caller, so a loop around GC lets other goroutines run.
	if reached(spawn) {
		Gosched()
	}
}

// MemStats describes the heap. Of Go's fields, those that have no meaning here are zero.
type MemStats struct {
	Alloc      uint64 // the same as HeapAlloc
	TotalAlloc uint64 // bytes ever allocated
	Sys        uint64 // HeapSys and GCSys together
	Lookups    uint64
	Mallocs    uint64 // objects ever allocated
	Frees      uint64 // objects ever freed

	HeapAlloc    uint64 // bytes in objects that are not yet freed
	HeapSys      uint64 // bytes that objects can take up
	HeapIdle     uint64 // HeapSys less HeapInuse
	HeapInuse    uint64 // the same as HeapAlloc
	HeapReleased uint64
	HeapObjects  uint64 // objects that are not yet freed

	StackInuse, StackSys, MSpanInuse, MSpanSys, MCacheInuse, MCacheSys uint64
	BuckHashSys                                                        uint64
	GCSys                                                              uint64 // the collector's tables
	OtherSys, NextGC, LastGC, PauseTotalNs                             uint64

	NumGC         uint32 // collections so far
	NumForcedGC   uint32
	GCCPUFraction float64
	EnableGC      bool
	DebugGC       bool
}

// ReadMemStats fills m. It takes time in proportion to the number of objects.
func ReadMemStats(m *MemStats) {
	var s heapStatistics
	readHeapStatistics(&s)
	used, capacity, size := uint64(s.usedBytes), uint64(s.capacity), uint64(s.size)
	*m = MemStats{
		Alloc:       used,
		TotalAlloc:  s.allocatedBytes,
		Sys:         size,
		Mallocs:     s.allocations,
		Frees:       s.allocations - uint64(s.objects),
		HeapAlloc:   used,
		HeapSys:     capacity,
		HeapIdle:    capacity - used,
		HeapInuse:   used,
		HeapObjects: uint64(s.objects),
		GCSys:       size - capacity,
		NumGC:       s.collections,
		EnableGC:    true,
	}
}
