package os

import (
	"io"
	"runtime"
	"sync"
	"syscall"
)

// pipe holds what has been written and not yet read, in small blocks so that it needs no large hole in the heap.
type pipe struct {
	writing     sync.Mutex // held for a whole Write, so that two do not mix
	mutex       sync.Mutex // guards the rest
	changed     sync.Cond
	first, last *pipeBlock
	room        int
	closed      bool // at either end
}

type pipeBlock struct {
	next   *pipeBlock
	unread []byte // its spare capacity is still to be written
}

const pipeBlockBytes = 512

// pipeCapacity is Linux's, which programs that write first and read afterwards count on, if the heap allows.
func pipeCapacity() int {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return int(min(64<<10, memory.HeapSys/3))
}

// Pipe returns two files. What is written to w can be read from r. A writer waits while the pipe holds 64 KiB, or
// a third of the heap if that is less.
func Pipe() (r *File, w *File, err error) {
	p := &pipe{room: pipeCapacity()}
	p.changed.L = &p.mutex
	return &File{name: "|0", fd: noDescriptor, read: p.read, close: p.close},
		&File{name: "|1", fd: noDescriptor, write: p.write, close: p.close}, nil
}

func (p *pipe) read(b []byte) (n int, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for p.first == nil {
		if p.closed {
			return 0, io.EOF
		}
		p.changed.Wait()
	}
	for n < len(b) && p.first != nil {
		block := p.first
		copied := copy(b[n:], block.unread)
		n += copied
		if block.unread = block.unread[copied:]; len(block.unread) == 0 {
			p.first = block.next
		}
	}
	p.room += n
	p.changed.Broadcast()
	return n, nil
}

func (p *pipe) write(b []byte) (n int, err error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for !p.closed {
		if n == len(b) {
			return n, nil
		}
		if p.room == 0 {
			p.changed.Wait()
			continue
		}
		block := p.blockWithRoom()
		count := min(len(b)-n, p.room, cap(block.unread)-len(block.unread))
		block.unread = append(block.unread, b[n:n+count]...)
		n += count
		p.room -= count
		p.changed.Broadcast()
	}
	return n, &PathError{Op: "write", Path: "|1", Err: syscall.EPIPE}
}

// blockWithRoom returns the last block. One that the reader has emptied is filled further if it can be.
func (p *pipe) blockWithRoom() *pipeBlock {
	if p.last == nil || len(p.last.unread) == cap(p.last.unread) {
		block := &pipeBlock{unread: make([]byte, 0, pipeBlockBytes)}
		if p.first != nil {
			p.last.next = block
		}
		p.last = block
	}
	if p.first == nil {
		p.first = p.last
	}
	return p.last
}

func (p *pipe) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.closed = true
	p.changed.Broadcast()
}
