package os

import (
	"errors"
	"io/fs"
	"syscall"
)

var (
	ErrInvalid    = fs.ErrInvalid
	ErrPermission = fs.ErrPermission
	ErrExist      = fs.ErrExist
	ErrNotExist   = fs.ErrNotExist
	ErrClosed     = fs.ErrClosed

	ErrNoDeadline             = errors.New("file type does not support deadline")
	ErrProcessDone            = errors.New("os: process already finished")
	ErrDeadlineExceeded error = deadlineError{}
)

type deadlineError struct{}

func (deadlineError) Error() string   { return "i/o timeout" }
func (deadlineError) Timeout() bool   { return true }
func (deadlineError) Temporary() bool { return true }

type PathError = fs.PathError

// LinkError is the failure of an operation on two paths.
type LinkError struct {
	Op       string
	Old, New string
	Err      error
}

func (e *LinkError) Error() string { return e.Op + " " + e.Old + " " + e.New + ": " + e.Err.Error() }
func (e *LinkError) Unwrap() error { return e.Err }

// SyscallError is the failure of a named system call.
type SyscallError struct {
	Syscall string
	Err     error
}

func (e *SyscallError) Error() string { return e.Syscall + ": " + e.Err.Error() }
func (e *SyscallError) Unwrap() error { return e.Err }
func (e *SyscallError) Timeout() bool { return IsTimeout(e.Err) }

// NewSyscallError returns nil if err is nil.
func NewSyscallError(syscall string, err error) error {
	if err == nil {
		return nil
	}
	return &SyscallError{syscall, err}
}

func IsExist(err error) bool      { return hasCause(err, ErrExist) }
func IsNotExist(err error) bool   { return hasCause(err, ErrNotExist) }
func IsPermission(err error) bool { return hasCause(err, ErrPermission) }

func IsTimeout(err error) bool {
	timed, ok := cause(err).(interface{ Timeout() bool })
	return ok && timed.Timeout()
}

// cause looks through this package's errors only: the functions above are older than errors.Is.
func cause(err error) error {
	switch err.(type) {
	case *PathError, *LinkError, *SyscallError:
		return errors.Unwrap(err)
	}
	return err
}

func hasCause(err, target error) bool {
	if errno, ok := cause(err).(syscall.Errno); ok {
		return errno.Is(target)
	}
	return cause(err) == target
}
