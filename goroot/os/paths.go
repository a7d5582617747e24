package os

import (
	"io/fs"
	"syscall"
	"time"
)

// The file system is empty and read-only: nothing can be found, and nothing can be made.

type (
	DirEntry = fs.DirEntry
	FileInfo = fs.FileInfo
	FileMode = fs.FileMode
)

const (
	ModeDir        = fs.ModeDir
	ModeAppend     = fs.ModeAppend
	ModeExclusive  = fs.ModeExclusive
	ModeTemporary  = fs.ModeTemporary
	ModeSymlink    = fs.ModeSymlink
	ModeDevice     = fs.ModeDevice
	ModeNamedPipe  = fs.ModeNamedPipe
	ModeSocket     = fs.ModeSocket
	ModeSetuid     = fs.ModeSetuid
	ModeSetgid     = fs.ModeSetgid
	ModeCharDevice = fs.ModeCharDevice
	ModeSticky     = fs.ModeSticky
	ModeIrregular  = fs.ModeIrregular
	ModeType       = fs.ModeType
	ModePerm       = fs.ModePerm
)

const (
	O_RDONLY int = syscall.O_RDONLY
	O_WRONLY int = syscall.O_WRONLY
	O_RDWR   int = syscall.O_RDWR
	O_APPEND int = syscall.O_APPEND
	O_CREATE int = syscall.O_CREAT
	O_EXCL   int = syscall.O_EXCL
	O_SYNC   int = syscall.O_SYNC
	O_TRUNC  int = syscall.O_TRUNC
)

const (
	PathSeparator     = '/'
	PathListSeparator = ':'
	DevNull           = "/dev/null"
)

func IsPathSeparator(c uint8) bool { return c == PathSeparator }

func absent(op, name string) error   { return &PathError{Op: op, Path: name, Err: syscall.ENOENT} }
func readOnly(op, name string) error { return &PathError{Op: op, Path: name, Err: syscall.EROFS} }

func OpenFile(name string, flag int, perm FileMode) (*File, error) {
	if flag&O_CREATE != 0 {
		return Create(name)
	}
	return Open(name)
}

func Open(name string) (*File, error)                   { return nil, absent("open", name) }
func ReadFile(name string) ([]byte, error)              { return nil, absent("open", name) }
func ReadDir(name string) ([]DirEntry, error)           { return nil, absent("open", name) }
func Stat(name string) (FileInfo, error)                { return nil, absent("stat", name) }
func Lstat(name string) (FileInfo, error)               { return nil, absent("lstat", name) }
func Readlink(name string) (string, error)              { return "", absent("readlink", name) }
func Chdir(name string) error                           { return absent("chdir", name) }
func Chmod(name string, mode FileMode) error            { return absent("chmod", name) }
func Chown(name string, uid, gid int) error             { return absent("chown", name) }
func Lchown(name string, uid, gid int) error            { return absent("lchown", name) }
func Chtimes(name string, atime, mtime time.Time) error { return absent("chtimes", name) }
func Truncate(name string, size int64) error            { return absent("truncate", name) }
func Remove(name string) error                          { return absent("remove", name) }
func RemoveAll(name string) error                       { return nil }

func Create(name string) (*File, error)                       { return nil, readOnly("open", name) }
func CreateTemp(dir, pattern string) (*File, error)           { return nil, readOnly("createtemp", pattern) }
func WriteFile(name string, data []byte, perm FileMode) error { return readOnly("open", name) }
func Mkdir(name string, perm FileMode) error                  { return readOnly("mkdir", name) }
func MkdirAll(name string, perm FileMode) error               { return readOnly("mkdir", name) }
func MkdirTemp(dir, pattern string) (string, error)           { return "", readOnly("mkdirtemp", pattern) }

func Rename(from, to string) error  { return &LinkError{"rename", from, to, syscall.ENOENT} }
func Link(from, to string) error    { return &LinkError{"link", from, to, syscall.ENOENT} }
func Symlink(from, to string) error { return &LinkError{"symlink", from, to, syscall.EROFS} }

func SameFile(a, b FileInfo) bool {
	stream, ok := a.(streamInfo)
	return ok && b == FileInfo(stream)
}

func Getwd() (string, error) { return "/", nil }
func TempDir() string        { return "/tmp" }

func UserHomeDir() (string, error)   { return "", absent("stat", "$HOME") }
func UserCacheDir() (string, error)  { return UserHomeDir() }
func UserConfigDir() (string, error) { return UserHomeDir() }

type emptyFS struct{}

func (emptyFS) Open(name string) (fs.File, error) { return nil, absent("open", name) }

func DirFS(dir string) fs.FS { return emptyFS{} }
