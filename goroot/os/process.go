package os

import "syscall"

// Args holds a name for the program, and no arguments.
var Args = []string{"firmware"}

// Exit ends the program at once. An emulator exits with the status; a chip stops.
func Exit(status int) { syscall.Exit(status) }

func Getpid() int      { return syscall.Getpid() }
func Getpagesize() int { return syscall.Getpagesize() }

// As on Windows, -1 says that there is no such identity.

func Getppid() int { return -1 }
func Getuid() int  { return -1 }
func Geteuid() int { return -1 }
func Getgid() int  { return -1 }
func Getegid() int { return -1 }

func Getgroups() ([]int, error)   { return nil, NewSyscallError("getgroups", syscall.ENOSYS) }
func Hostname() (string, error)   { return "", NewSyscallError("hostname", syscall.ENOSYS) }
func Executable() (string, error) { return "", NewSyscallError("executable", syscall.ENOSYS) }

// Signal is a signal of an operating system. None is ever delivered.
type Signal interface {
	String() string
	Signal()
}

var (
	Interrupt Signal = syscall.SIGINT
	Kill      Signal = syscall.SIGKILL
)
