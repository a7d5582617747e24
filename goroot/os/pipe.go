package os

import (
	"io"
	"sync"
	"syscall"
)

// pipe buffers without limit, so a writer never waits.
type pipe struct {
	mutex   sync.Mutex
	changed sync.Cond
	pending []byte
	closed  bool // at either end
}

// Pipe returns two files. What is written to w can be read from r.
func Pipe() (r *File, w *File, err error) {
	p := new(pipe)
	p.changed.L = &p.mutex
	return &File{name: "|0", fd: noDescriptor, read: p.read, close: p.close},
		&File{name: "|1", fd: noDescriptor, write: p.write, close: p.close}, nil
}

func (p *pipe) read(b []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for len(p.pending) == 0 {
		if p.closed {
			return 0, io.EOF
		}
		p.changed.Wait()
	}
	n := copy(b, p.pending)
	p.pending = p.pending[n:]
	return n, nil
}

func (p *pipe) write(b []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return 0, &PathError{Op: "write", Path: "|1", Err: syscall.EPIPE}
	}
	p.pending = append(p.pending, b...)
	p.changed.Broadcast()
	return len(b), nil
}

func (p *pipe) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.closed = true
	p.changed.Broadcast()
}
