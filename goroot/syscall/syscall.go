// Package syscall has the names that portable code uses, though there is no operating system to call.
package syscall

import (
	errorspkg "errors"
	"internal/oserror"
	"internal/strconv"
)

// Errno is an error number of Linux.
type Errno uintptr

func (e Errno) Error() string {
	if e < Errno(len(errors)) && errors[e] != "" {
		return errors[e]
	}
	return "errno " + strconv.Itoa(int(e))
}

func (e Errno) Is(target error) bool {
	switch e {
	case EACCES, EPERM:
		return target == oserror.ErrPermission
	case EEXIST, ENOTEMPTY:
		return target == oserror.ErrExist
	case ENOENT:
		return target == oserror.ErrNotExist
	case ENOSYS, EOPNOTSUPP:
		return target == errorspkg.ErrUnsupported
	}
	return false
}

func (e Errno) Timeout() bool   { return e == EAGAIN || e == ETIMEDOUT }
func (e Errno) Temporary() bool { return e.Timeout() || e == EINTR || e == EMFILE || e == ENFILE }

// Signal is a signal number of Linux. None is ever delivered.
type Signal int

func (Signal) Signal() {}

func (s Signal) String() string {
	if uint(s) < uint(len(signals)) && signals[s] != "" {
		return signals[s]
	}
	return "signal " + strconv.Itoa(int(s))
}

const (
	Stdin = iota
	Stdout
	Stderr
)

//export vole_exit
func exit(status int32)

func Exit(status int) { exit(int32(status)) }

func Getpid() int      { return 1 }
func Getpagesize() int { return 4096 }

// There are no files and no other processes.

func Open(path string, mode int, perm uint32) (fd int, err error) { return -1, ENOENT }
func Close(fd int) error                                          { return EBADF }
func Read(fd int, p []byte) (n int, err error)                    { return 0, EBADF }
func Seek(fd int, offset int64, whence int) (int64, error)        { return 0, EBADF }
func Kill(pid int, signal Signal) error                           { return ESRCH }
