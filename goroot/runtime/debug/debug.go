// Package debug accepts the settings that portable programs make. Each returns its previous value and changes
// nothing else: the heap and the stacks have fixed sizes, and the collector runs when the heap needs it.
package debug

import "runtime"

var (
	gcPercent          = 100
	maxStack           = 250_000_000
	maxThreads         = 10_000
	memoryLimit  int64 = 1<<63 - 1
	panicOnFault bool
)

func exchange[T any](setting *T, value T) (previous T) {
	previous, *setting = *setting, value
	return previous
}

func SetGCPercent(percent int) int      { return exchange(&gcPercent, percent) }
func SetMaxStack(bytes int) int         { return exchange(&maxStack, bytes) }
func SetMaxThreads(threads int) int     { return exchange(&maxThreads, threads) }
func SetPanicOnFault(enabled bool) bool { return exchange(&panicOnFault, enabled) }
func SetTraceback(level string)         {}

func SetMemoryLimit(limit int64) int64 {
	if limit < 0 {
		return memoryLimit
	}
	return exchange(&memoryLimit, limit)
}

// FreeOSMemory collects garbage.
func FreeOSMemory() { runtime.GC() }

// Stack returns no frames: see runtime.Caller.
func Stack() []byte { return []byte("no stack trace on this target\n") }

func PrintStack() { print(string(Stack())) }

// modinfo is empty, so ReadBuildInfo reports that there is none.
func modinfo() string { return "" }
