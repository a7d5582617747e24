//go:build vole.drivers

package machine

import "unsafe"

// BlockDevice is storage that is erased in blocks. Its first two methods are io.ReaderAt's and io.WriterAt's.
type BlockDevice interface {
	ReadAt(p []byte, off int64) (n int, err error)
	WriteAt(p []byte, off int64) (n int, err error)
	Size() int64
	WriteBlockSize() int64
	EraseBlockSize() int64
	EraseBlocks(start, len int64) error
}

type flashBlockDevice struct{}

// Flash is the flash that the program leaves free. Its start moves when the program grows, and its end stays.
var Flash flashBlockDevice

// FlashDataStart returns the address of Flash's first byte.
//
//export vole_flash_data_start
func FlashDataStart() uintptr

// FlashDataEnd returns the address after Flash's last byte.
//
//export vole_flash_data_end
func FlashDataEnd() uintptr

// narrow keeps what is out of range so.
func narrow(n int64) uintptr { return uintptr(min(uint64(n), 1<<31)) }

func (flashBlockDevice) ReadAt(p []byte, off int64) (n int, err error) {
	if readFlash(narrow(off), unsafe.SliceData(p), len(p)) != succeeded {
		return 0, ErrOutOfRange
	}
	return len(p), nil
}

// WriteAt clears bits, at any offset and for any length. Only erasing sets them again.
func (flashBlockDevice) WriteAt(p []byte, off int64) (n int, err error) {
	if writeFlash(narrow(off), unsafe.SliceData(p), len(p)) != succeeded {
		return 0, ErrOutOfRange
	}
	return len(p), nil
}

func (flashBlockDevice) EraseBlocks(start, len int64) error {
	if eraseFlash(narrow(start), narrow(len)) != succeeded {
		return ErrOutOfRange
	}
	return nil
}

func (flashBlockDevice) Size() int64           { return int64(FlashDataEnd() - FlashDataStart()) }
func (flashBlockDevice) WriteBlockSize() int64 { return flashWriteSize }
func (flashBlockDevice) EraseBlockSize() int64 { return 4096 }

//export vole_flash_read
//go:noescape
func readFlash(offset uintptr, data *byte, count int) status

//export vole_flash_write
//go:noescape
//vole:readonly data
func writeFlash(offset uintptr, data *byte, count int) status

//export vole_flash_erase
func eraseFlash(firstBlock, count uintptr) status
