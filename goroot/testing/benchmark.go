package testing

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// B is the state of one benchmark.
type B struct {
	common
	N int

	function    func(*B)
	result      BenchmarkResult
	timing      bool
	startMemory runtime.MemStats
	showAllocs  bool
	parallelism int
	hasChildren bool
	loopsLeft   int
	usesLoop    bool
}

// BenchmarkResult is what a benchmark measured, in all of its N iterations.
type BenchmarkResult struct {
	N         int
	T         time.Duration
	Bytes     int64 // processed in one iteration
	MemAllocs uint64
	MemBytes  uint64
	Extra     map[string]float64
}

func (r BenchmarkResult) perIteration(unit string, total int64) int64 {
	if reported, ok := r.Extra[unit]; ok {
		return int64(reported)
	}
	if r.N <= 0 {
		return 0
	}
	return total / int64(r.N)
}

func (r BenchmarkResult) NsPerOp() int64           { return r.perIteration("ns/op", r.T.Nanoseconds()) }
func (r BenchmarkResult) AllocsPerOp() int64       { return r.perIteration("allocs/op", int64(r.MemAllocs)) }
func (r BenchmarkResult) AllocedBytesPerOp() int64 { return r.perIteration("B/op", int64(r.MemBytes)) }

// column shows at least four digits, with the units digits of all rows in line.
func column(value float64, unit string) string {
	decimals := 0
	for limit := 999.95; value != 0 && max(value, -value) < limit && decimals < 7; limit /= 10 {
		decimals++
	}
	return fmt.Sprintf("\t%*.*f %s", 10+decimals+min(decimals, 1), decimals, value, unit)
}

func (r BenchmarkResult) String() string {
	text := fmt.Sprintf("%8d", r.N)
	nanoseconds, reported := r.Extra["ns/op"]
	if !reported && r.N > 0 {
		nanoseconds = float64(r.T) / float64(r.N)
	}
	if nanoseconds != 0 {
		text += column(nanoseconds, "ns/op")
	}
	if r.Bytes > 0 && r.T > 0 {
		text += fmt.Sprintf("\t%7.2f MB/s", float64(r.Bytes)*float64(r.N)/1e6/r.T.Seconds())
	}
	var units []string
	for unit := range r.Extra {
		if unit != "ns/op" && unit != "B/op" && unit != "allocs/op" {
			units = append(units, unit)
		}
	}
	slices.Sort(units)
	for _, unit := range units {
		text += column(r.Extra[unit], unit)
	}
	return text
}

func (r BenchmarkResult) MemString() string {
	return fmt.Sprintf("%8d B/op\t%8d allocs/op", r.AllocedBytesPerOp(), r.AllocsPerOp())
}

func (b *B) StartTimer() {
	if !b.timing {
		runtime.ReadMemStats(&b.startMemory)
		b.timing, b.started = true, time.Now()
	}
}

func (b *B) StopTimer() {
	if b.timing {
		b.result.T, b.timing = b.Elapsed(), false
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.result.MemAllocs += memory.Mallocs - b.startMemory.Mallocs
		b.result.MemBytes += memory.TotalAlloc - b.startMemory.TotalAlloc
	}
}

func (b *B) ResetTimer() {
	b.result = BenchmarkResult{Bytes: b.result.Bytes}
	if b.timing {
		b.timing = false
		b.StartTimer()
	}
}

func (b *B) Elapsed() time.Duration {
	if b.timing {
		return b.result.T + time.Since(b.started)
	}
	return b.result.T
}

func (b *B) SetBytes(n int64)     { b.result.Bytes = n }
func (b *B) ReportAllocs()        { b.showAllocs = true }
func (b *B) SetParallelism(p int) { b.parallelism = p }

func (b *B) ReportMetric(value float64, unit string) {
	if unit == "" || strings.ContainsAny(unit, " \t\n") {
		panic("metric unit must not be empty or contain whitespace")
	}
	if b.result.Extra == nil {
		b.result.Extra = map[string]float64{}
	}
	b.result.Extra[unit] = value
}

// benchmarkGoal is a time, or if that is zero a number of iterations.
func benchmarkGoal() (duration time.Duration, iterations int) {
	if suite.BenchTime == "" {
		return time.Second, 0
	}
	var err error
	if count, isCount := strings.CutSuffix(suite.BenchTime, "x"); isCount {
		iterations, err = strconv.Atoi(count)
	} else {
		duration, err = time.ParseDuration(suite.BenchTime)
	}
	if err != nil || duration <= 0 && iterations <= 0 {
		refuse("invalid value " + strconv.Quote(suite.BenchTime) + " for -benchtime")
	}
	return duration, iterations
}

// nextN returns how many iterations should reach the goal, or b.N if those have.
func (b *B) nextN() int {
	const most = 1e9
	goal, iterations := benchmarkGoal()
	elapsed := b.Elapsed()
	if goal == 0 || elapsed >= goal || b.N >= most {
		return max(iterations, b.N)
	}
	// Aim a fifth past the goal, but do not trust a short run too far.
	growth := min(1.2*float64(goal)/float64(max(elapsed, 1)), 100)
	return max(int(min(float64(b.N)*growth, most)), b.N+1)
}

// Loop reports whether to run another iteration. Only the loop is timed.
func (b *B) Loop() bool {
	if b.loopsLeft > 0 {
		b.loopsLeft--
		return true
	}
	return b.extendLoop()
}

func (b *B) extendLoop() bool {
	if !b.usesLoop {
		b.usesLoop, b.N = true, 1
		b.ResetTimer()
		return true
	}
	total := b.nextN()
	if total == b.N {
		b.StopTimer()
		return false
	}
	b.loopsLeft, b.N = total-b.N-1, total
	return true
}

// runN calls the function once, in a goroutine that Fatal and Skip can end.
func (b *B) runN(n int) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer b.cleanUp()
		runtime.GC()
		b.N, b.usesLoop, b.loopsLeft = n, false, 0
		b.ResetTimer()
		b.StartTimer()
		b.function(b)
		b.StopTimer()
	}()
	<-done
	b.result.N = b.N
}

// measure reports whether the benchmark has a result of its own.
func (b *B) measure() bool {
	for b.runN(1); !b.failed && !b.skipped && !b.hasChildren; {
		n := b.nextN()
		if b.usesLoop || n == b.N {
			return true
		}
		b.runN(n)
	}
	return false
}

// Benchmark measures one function, and prints nothing.
func Benchmark(f func(b *B)) BenchmarkResult {
	b := &B{function: f}
	if !b.measure() {
		return BenchmarkResult{}
	}
	return b.result
}

// nameWidth lines up the results.
var nameWidth int

// Run measures f as a sub-benchmark, and reports whether it succeeded.
func (b *B) Run(name string, f func(b *B)) bool {
	b.hasChildren = true
	name = b.childName(name)
	selected, partly := benchmarkFilter.selects(name)
	if !selected {
		return true
	}
	child := &B{common: common{parent: &b.common, name: name}, function: f, showAllocs: b.showAllocs}
	if suite.Verbose {
		console.WriteString(name + "\n")
		speaker = name
	}
	if partly {
		child.runN(1)
	}
	for i := 0; i < suite.Count && !partly && child.measure(); i++ {
		nameWidth = max(nameWidth, len(name))
		line := fmt.Sprintf("%-*s\t%s", nameWidth, name, child.result)
		if child.showAllocs || suite.BenchMem {
			line += "\t" + child.result.MemString()
		}
		console.WriteString(line + "\n")
	}
	child.flushOutput()
	if child.failed {
		fmt.Fprintf(console, "--- FAIL: %s\n%s", name, child.report)
	} else if child.skipped && suite.Verbose {
		fmt.Fprintf(console, "--- SKIP: %s\n", name)
	} else if !child.skipped && len(child.report) > 0 {
		fmt.Fprintf(console, "--- BENCH: %s\n%s", name, child.report)
	}
	return !child.failed
}

func runBenchmarks() (passed bool) {
	var root B
	anySelected := false
	for _, benchmark := range suite.Benchmarks {
		if selected, _ := benchmarkFilter.selects(benchmark.Name); selected {
			anySelected, nameWidth = true, max(nameWidth, len(benchmark.Name))
		}
	}
	if anySelected {
		fmt.Fprintf(console, "goos: %s\ngoarch: %s\npkg: %s\n", runtime.GOOS, runtime.GOARCH, suite.Package)
	}
	for _, benchmark := range suite.Benchmarks {
		root.Run(benchmark.Name, benchmark.F)
	}
	return !root.failed
}

// PB hands out iterations to the goroutines of RunParallel.
type PB struct{ left *int }

func (pb *PB) Next() bool {
	*pb.left--
	return *pb.left >= 0
}

// RunParallel shares b.N iterations among goroutines, which take turns on one thread.
func (b *B) RunParallel(body func(*PB)) {
	left := b.N
	var running sync.WaitGroup
	for range max(b.parallelism, 1) {
		running.Go(func() { body(&PB{&left}) })
	}
	running.Wait()
}

// AllocsPerRun returns how often f allocates, on average and rounded down, after one run to warm up.
func AllocsPerRun(runs int, f func()) float64 {
	var before, after runtime.MemStats
	f()
	runtime.ReadMemStats(&before)
	for range runs {
		f()
	}
	runtime.ReadMemStats(&after)
	return float64((after.Mallocs - before.Mallocs) / uint64(runs))
}
