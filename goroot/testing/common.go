// Package testing is Go's API for tests, benchmarks and examples, as `vole test` runs them on a target.
package testing

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
)

// TB is what tests, benchmarks and fuzz targets have in common.
type TB interface {
	ArtifactDir() string
	Attr(key, value string)
	Chdir(dir string)
	Cleanup(func())
	Context() context.Context
	Error(args ...any)
	Errorf(format string, args ...any)
	Fail()
	FailNow()
	Failed() bool
	Fatal(args ...any)
	Fatalf(format string, args ...any)
	Helper()
	Log(args ...any)
	Logf(format string, args ...any)
	Name() string
	Output() io.Writer
	Setenv(key, value string)
	Skip(args ...any)
	SkipNow()
	Skipf(format string, args ...any)
	Skipped() bool
	TempDir() string

	private()
}

type common struct {
	parent   *common // nil for the root, which stands for the whole run
	name     string
	started  time.Time
	duration time.Duration

	mutex           sync.Mutex
	report          []byte // printed under the result line
	unfinishedLine  []byte // written to Output
	failed, skipped bool
	returned        bool // the function has returned, or ended itself through this package
	cleanups        []func()
	childNames      map[string]int
	context         context.Context
	cancel          context.CancelFunc
}

var (
	// console stays the same while an example's output is captured.
	console = os.Stdout
	// speaker is the test that the last line of verbose output was about.
	speaker string
	// position is the statement of a test file that is running.
	position string
)

// InternalAt notes a position, such as "led_test.go:12". Firmware has no line table, so `vole test` puts a call
// before each statement of a test file that may log.
func InternalAt(at string) { position = at }

func indent(text string) string {
	if text == "" {
		return ""
	}
	return "    " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n    ") + "\n"
}

func announce(verb, name string) {
	if suite.Verbose {
		fmt.Fprintf(console, "=== %-5s %s\n", verb, name)
		speaker = name
	}
}

// write adds whole lines to the test's output.
func (c *common) write(lines string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !suite.Verbose {
		c.report = append(c.report, indent(lines)...)
		return
	}
	if speaker != c.name {
		announce("NAME", c.name)
	}
	console.WriteString(indent(lines))
}

func (c *common) flushOutput() {
	if line := c.unfinishedLine; len(line) > 0 {
		c.unfinishedLine = nil
		c.write(string(line) + "\n")
	}
}

func (c *common) logAt(at, message string) {
	c.flushOutput()
	if at != "" {
		at += ": "
	}
	c.write(at + strings.ReplaceAll(strings.TrimSuffix(message, "\n"), "\n", "\n    ") + "\n")
}

type outputWriter struct{ test *common }

func (w outputWriter) Write(b []byte) (int, error) {
	text := string(w.test.unfinishedLine) + string(b)
	end := strings.LastIndexByte(text, '\n') + 1
	w.test.unfinishedLine = []byte(text[end:])
	w.test.write(text[:end])
	return len(b), nil
}

func (c *common) private()          {}
func (c *common) Name() string      { return c.name }
func (c *common) Output() io.Writer { return outputWriter{c} }
func (c *common) Failed() bool      { return c.failed }
func (c *common) Skipped() bool     { return c.skipped }

// Helper does its work at build time: positions are not noted in a function that calls it.
func (c *common) Helper() {}

func (c *common) Log(args ...any) {
	at := position // before a String method can change it
	c.logAt(at, fmt.Sprintln(args...))
}

func (c *common) Logf(format string, args ...any) {
	at := position
	c.logAt(at, fmt.Sprintf(format, args...))
}

func (c *common) Error(args ...any)                 { c.Log(args...); c.Fail() }
func (c *common) Errorf(format string, args ...any) { c.Logf(format, args...); c.Fail() }
func (c *common) Fatal(args ...any)                 { c.Log(args...); c.FailNow() }
func (c *common) Fatalf(format string, args ...any) { c.Logf(format, args...); c.FailNow() }
func (c *common) Skip(args ...any)                  { c.Log(args...); c.SkipNow() }
func (c *common) Skipf(format string, args ...any)  { c.Logf(format, args...); c.SkipNow() }

func (c *common) Fail() {
	for ; c != nil; c = c.parent {
		c.failed = true
	}
}

func (c *common) FailNow() {
	c.Fail()
	c.returned = true
	runtime.Goexit()
}

func (c *common) SkipNow() {
	c.skipped, c.returned = true, true
	runtime.Goexit()
}

func (c *common) Attr(key, value string) {
	announce("ATTR", c.name+" "+key+" "+value)
	speaker = c.name
}

func (c *common) Cleanup(f func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.cleanups = append(c.cleanups, f)
}

// cleanUp runs the cleanups, newest first, and goes on even if one of them ends the goroutine.
func (c *common) cleanUp() {
	if c.cancel != nil {
		c.cancel()
	}
	if last := len(c.cleanups) - 1; last >= 0 {
		cleanup := c.cleanups[last]
		c.cleanups = c.cleanups[:last]
		defer c.cleanUp()
		cleanup()
	}
}

func (c *common) Context() context.Context {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.context == nil {
		c.context, c.cancel = context.WithCancel(context.Background())
	}
	return c.context
}

func (c *common) Setenv(key, value string) {
	previous, wasSet := os.LookupEnv(key)
	if err := os.Setenv(key, value); err != nil {
		c.Fatalf("cannot set environment variable: %v", err)
	}
	c.Cleanup(func() {
		if wasSet {
			os.Setenv(key, previous)
		} else {
			os.Unsetenv(key)
		}
	})
}

func (c *common) lackFiles(method string) string {
	c.Fatal(method + ": this target has no file system")
	return ""
}

func (c *common) TempDir() string     { return c.lackFiles("TempDir") }
func (c *common) ArtifactDir() string { return c.lackFiles("ArtifactDir") }
func (c *common) Chdir(dir string)    { c.lackFiles("Chdir") }

// conclude hands the result to the parent, or prints it for a top-level test.
func (c *common) conclude() {
	c.flushOutput()
	verdict := "PASS"
	if c.failed {
		verdict = "FAIL"
	} else if !suite.Verbose {
		return
	} else if c.skipped {
		verdict = "SKIP"
	}
	text := fmt.Sprintf("--- %s: %s (%.2fs)\n%s", verdict, c.name, c.duration.Seconds(), c.report)
	if c.parent.parent == nil {
		console.WriteString(text)
		speaker = c.name
		return
	}
	c.parent.mutex.Lock()
	defer c.parent.mutex.Unlock()
	c.parent.report = append(c.parent.report, indent(text)...)
}
