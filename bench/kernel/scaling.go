// Prints how the simulated time of some work grows when there is ten times as much of it.
package main

import (
	"runtime"
	"sync"
	"time"
)

const small, large = 50, 500

var seed uint32 = 1

func scattered(span time.Duration) time.Duration {
	seed = seed*1664525 + 1013904223
	return span >> 16 * time.Duration(seed>>16)
}

func timed(work func()) time.Duration {
	runtime.GC()
	start := time.Now()
	work()
	return time.Since(start)
}

// Each timer is moved once and then stopped.
func timers(count int) time.Duration {
	all := make([]*time.Timer, count)
	return timed(func() {
		for index := range all {
			all[index] = time.AfterFunc(time.Hour+scattered(time.Hour), func() {})
		}
		for _, timer := range all {
			timer.Reset(time.Hour + scattered(time.Hour))
		}
		for _, timer := range all {
			timer.Stop()
		}
	})
}

// The goroutines all go to sleep, and then wake at nearly the same moment. The wait in between is left out.
func sleepers(count int) time.Duration {
	var done sync.WaitGroup
	done.Add(count)
	due := time.Now().Add(time.Second)
	asleep := timed(func() {
		for range count {
			go func() {
				time.Sleep(time.Until(due) + scattered(100*time.Microsecond))
				done.Done()
			}()
		}
		runtime.Gosched()
	})
	done.Wait()
	return asleep + time.Since(due)
}

func pops(count int) time.Duration {
	work := map[int]bool{}
	for key := range count {
		work[key] = true
	}
	return timed(func() {
		for len(work) > 0 {
			for key := range work {
				delete(work, key)
				break
			}
		}
	})
}

func report(what string, cost func(count int) time.Duration) {
	few, many := cost(small), cost(large)
	tenths := (10*many + few/2) / few
	print(what, ": ", few.Microseconds(), " µs for ", small, ", ", many.Microseconds(), " µs for ", large, ": ",
		tenths/10, ".", tenths%10, " times\n")
}

func main() {
	report("timers", timers)
	report("sleepers", sleepers)
	report("entries popped from a map", pops)
}
