package testing

import (
	"fmt"
	"internal/abi"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

type InternalTest struct {
	Name string
	F    func(*T)
}

type InternalBenchmark struct {
	Name string
	F    func(*B)
}

type InternalFuzzTarget struct {
	Name string
	Fn   func(*F)
}

type InternalExample struct {
	Name      string
	F         func()
	Output    string
	Unordered bool
}

// InternalSuite is what `vole test` found in a package, and the flags that it was given.
type InternalSuite struct {
	Package     string
	Tests       []InternalTest
	Benchmarks  []InternalBenchmark
	FuzzTargets []InternalFuzzTarget
	Examples    []InternalExample
	Main        func(*M)
	Skipped     map[string]string // the reason, by the test's full name

	Run, Skip, Bench, BenchTime        string
	Count                              int
	Verbose, Short, BenchMem, FailFast bool
	Compile                            func(pattern string) (InternalMatcher, error)
}

var suite InternalSuite

// RunSuite is the main function of a test program.
func RunSuite(tests *InternalSuite) {
	suite = *tests
	var m M
	if suite.Main != nil {
		suite.Main(&m)
	} else {
		m.Run()
	}
	os.Exit(m.status)
}

func Short() bool   { return suite.Short }
func Verbose() bool { return suite.Verbose }

// Testing reports whether the program was built by `vole test`. It is right in initialisers too.
func Testing() bool { return abi.Reached(RunSuite) }

// Init does nothing: the flags were read when the program was built.
func Init() {}

// Coverage is not measured.

func CoverMode() string { return "" }
func Coverage() float64 { return 0 }

func refuse(message string) {
	fmt.Fprintln(console, "testing:", message)
	os.Exit(1)
}

// M is what a TestMain function is given.
type M struct{ status int }

// Run runs all that was asked for, and returns the status to exit with.
func (m *M) Run() int {
	unwanted := compilePattern("-skip", suite.Skip)
	testFilter = filter{compilePattern("-run", suite.Run), unwanted}
	benchmarkFilter = filter{compilePattern("-bench", suite.Bench), unwanted}

	passed, anyRan := true, false
	for range suite.Count {
		root := &T{common: common{returned: true}}
		for _, test := range suite.Tests {
			root.Run(test.Name, func(t *T) { anyRan = true; test.F(t) })
		}
		root.runPaused()
		for _, target := range suite.FuzzTargets {
			root.Run(target.Name, func(t *T) { anyRan = true; target.Fn(&F{common: &t.common, test: t}) })
		}
		passed = passed && !root.failed
	}
	for _, example := range suite.Examples {
		if selected, _ := testFilter.selects(example.Name); selected && (passed || !suite.FailFast) {
			anyRan = true
			passed = runExample(example) && passed
		}
	}
	if !anyRan && !suite.anySkipped() && suite.Bench == "" {
		console.WriteString("testing: warning: no tests to run\n")
	}
	if passed && runBenchmarks() {
		console.WriteString("PASS\n")
		m.status = 0
	} else {
		console.WriteString("FAIL\n")
		m.status = 1
	}
	return m.status
}

func (s *InternalSuite) anySkipped() bool {
	for name := range s.Skipped {
		if selected, _ := testFilter.selects(name); selected {
			return true
		}
	}
	return false
}

func captureOutput(f func()) string {
	reader, writer, _ := os.Pipe()
	original := os.Stdout
	os.Stdout = writer
	f()
	os.Stdout = original
	writer.Close()
	text, _ := io.ReadAll(reader)
	return string(text)
}

func runExample(example InternalExample) bool {
	announce("RUN", example.Name)
	result := common{parent: &common{}, name: example.Name}
	started := time.Now()
	output := captureOutput(example.F)
	result.duration = time.Since(started)

	got, want := strings.Split(strings.TrimSpace(output), "\n"), strings.Split(strings.TrimSpace(example.Output), "\n")
	wantLabel := "want"
	if example.Unordered {
		wantLabel = "want (unordered)"
		slices.Sort(got)
		slices.Sort(want)
	}
	if !slices.Equal(got, want) {
		result.failed = true
		result.report = fmt.Appendf(nil, "got:\n%s\n%s:\n%s\n", strings.TrimSpace(output), wantLabel,
			strings.TrimSpace(example.Output))
	}
	result.conclude()
	return !result.failed
}
