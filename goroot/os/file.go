// Package os is Go's API on a chip without an operating system. The standard streams are the console, pipes and
// the environment work within the program, and there are no files and no other processes.
package os

import (
	"io"
	"syscall"
	"time"
	"unsafe"
)

// File is the console or one end of a pipe.
//
// All that fmt.Println reaches is Write and the function that Stdout holds. Keep both small.
type File struct {
	name  string
	fd    uintptr
	read  func(b []byte) (int, error) // nil if closed or not for reading
	write func(b []byte) (int, error)
	close func()
}

var (
	Stdin  = &File{name: "/dev/stdin", fd: syscall.Stdin, read: readConsole}
	Stdout = &File{name: "/dev/stdout", fd: syscall.Stdout, write: writeConsole}
	Stderr = &File{name: "/dev/stderr", fd: syscall.Stderr, write: writeConsole}
)

//export vole_console_write
//go:noescape
//vole:readonly text
func consoleWrite(text *byte, length uintptr)

func writeConsole(b []byte) (int, error) {
	consoleWrite(unsafe.SliceData(b), uintptr(len(b)))
	return len(b), nil
}

// consoleRead returns a byte, or -1 if none has arrived.
//
//export vole_console_read
func consoleRead() int32

// readConsole lets other goroutines run until a byte arrives, and then takes those that are there.
func readConsole(b []byte) (n int, err error) {
	const pollInterval = 500 * time.Microsecond
	for n < len(b) {
		if c := consoleRead(); c >= 0 {
			b[n] = byte(c)
			n++
		} else if n > 0 {
			break
		} else {
			time.Sleep(pollInterval)
		}
	}
	return n, nil
}

// NewFile returns one of the three standard streams, or nil.
func NewFile(fd uintptr, name string) *File {
	switch fd {
	case syscall.Stdin:
		return &File{name: name, fd: fd, read: readConsole}
	case syscall.Stdout, syscall.Stderr:
		return &File{name: name, fd: fd, write: writeConsole}
	}
	return nil
}

func (f *File) Name() string { return f.name }

func (f *File) Fd() uintptr {
	if f == nil {
		return noDescriptor
	}
	return f.fd
}

const noDescriptor = ^uintptr(0)

func (f *File) Read(b []byte) (n int, err error) {
	switch {
	case f == nil:
		return 0, ErrInvalid
	case f.read == nil:
		return 0, ErrClosed
	case len(b) == 0:
		return 0, nil
	}
	return f.read(b)
}

func (f *File) Write(b []byte) (n int, err error) {
	switch {
	case f == nil:
		return 0, ErrInvalid
	case f.write == nil:
		return 0, ErrClosed
	}
	return f.write(b)
}

func (f *File) WriteString(s string) (n int, err error) {
	return f.Write(unsafe.Slice(unsafe.StringData(s), len(s)))
}

func (f *File) Close() error {
	switch {
	case f == nil:
		return ErrInvalid
	case f.read == nil && f.write == nil:
		return &PathError{Op: "close", Path: f.name, Err: ErrClosed}
	}
	f.read, f.write = nil, nil
	if f.close != nil {
		f.close()
	}
	return nil
}

// Sync has nothing to do, since nothing is buffered.
func (f *File) Sync() error { return nil }

func (f *File) Stat() (FileInfo, error) {
	if f == nil {
		return nil, ErrInvalid
	}
	if f.fd == noDescriptor {
		return streamInfo{f.name, ModeNamedPipe}, nil
	}
	return streamInfo{f.name, ModeDevice | ModeCharDevice}, nil
}

type streamInfo struct {
	name string
	mode FileMode
}

func (s streamInfo) Name() string     { return s.name }
func (s streamInfo) Mode() FileMode   { return s.mode | 0o600 }
func (streamInfo) Size() int64        { return 0 }
func (streamInfo) ModTime() time.Time { return time.Time{} }
func (streamInfo) IsDir() bool        { return false }
func (streamInfo) Sys() any           { return nil }

// A stream has no position, entries, owner or deadline.

func (f *File) refuse(op string, cause syscall.Errno) error {
	if f == nil {
		return ErrInvalid
	}
	return &PathError{Op: op, Path: f.name, Err: cause}
}

func (f *File) Seek(offset int64, whence int) (int64, error) {
	return 0, f.refuse("seek", syscall.ESPIPE)
}
func (f *File) ReadAt(b []byte, offset int64) (int, error) {
	return 0, f.refuse("read", syscall.ESPIPE)
}
func (f *File) WriteAt(b []byte, offset int64) (int, error) {
	return 0, f.refuse("write", syscall.ESPIPE)
}
func (f *File) Truncate(size int64) error         { return f.refuse("truncate", syscall.EINVAL) }
func (f *File) Chdir() error                      { return f.refuse("chdir", syscall.ENOTDIR) }
func (f *File) Chmod(mode FileMode) error         { return f.refuse("chmod", syscall.EPERM) }
func (f *File) Chown(uid, gid int) error          { return f.refuse("chown", syscall.EPERM) }
func (f *File) ReadDir(n int) ([]DirEntry, error) { return nil, f.refuse("readdir", syscall.ENOTDIR) }
func (f *File) Readdir(n int) ([]FileInfo, error) { return nil, f.refuse("readdir", syscall.ENOTDIR) }
func (f *File) Readdirnames(n int) ([]string, error) {
	return nil, f.refuse("readdir", syscall.ENOTDIR)
}
func (f *File) SetDeadline(t time.Time) error      { return ErrNoDeadline }
func (f *File) SetReadDeadline(t time.Time) error  { return ErrNoDeadline }
func (f *File) SetWriteDeadline(t time.Time) error { return ErrNoDeadline }

// Deprecated: use io.SeekStart, io.SeekCurrent and io.SeekEnd.
const (
	SEEK_SET = io.SeekStart
	SEEK_CUR = io.SeekCurrent
	SEEK_END = io.SeekEnd
)
