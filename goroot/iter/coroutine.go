package iter

import isync "internal/sync"

// coro is a goroutine that takes turns with its caller. Each of the two waits for a permit of its own.
type coro struct {
	turns   [2]isync.Semaphore
	running uint8 // 0 for the caller
}

func newcoro(body func(*coro)) *coro {
	c := new(coro)
	go func() {
		c.turns[1].Acquire()
		defer c.turns[0].Release()
		body(c)
	}()
	return c
}

func coroswitch(c *coro) {
	side := c.running & 1
	c.running = side ^ 1
	c.turns[side^1].Release()
	c.turns[side].Acquire()
}
