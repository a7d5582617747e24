#include "cgo/support_code.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace vole::cgo {

bool is_provided(const std::string& name) {
  return llvm::is_contained({"CString", "CBytes", "GoString", "GoStringN", "GoBytes"}, llvm::StringRef(name));
}

std::string go_support_code() {
  return R"(
// Always nil. A store through it tells escape analysis that C may keep a pointer.
var _Cgo__kept unsafe.Pointer

//export malloc
func _Cgo__malloc(size _Cgo_size_t) unsafe.Pointer

func _Cgo__copy(data string, extra int) []byte {
	size := len(data) + extra
	memory := _Cgo__malloc(_Cgo_size_t(size | 1))
	if memory == nil {
		panic("out of memory for a copy in C")
	}
	bytes := unsafe.Slice((*byte)(memory), size|1)
	copy(bytes, data)
	return bytes
}

func _Cgo_CString(text string) *_Cgo_char {
	bytes := _Cgo__copy(text, 1)
	bytes[len(text)] = 0
	return (*_Cgo_char)(unsafe.Pointer(&bytes[0]))
}

func _Cgo_CBytes(data []byte) unsafe.Pointer {
	return unsafe.Pointer(&_Cgo__copy(unsafe.String(unsafe.SliceData(data), len(data)), 0)[0])
}

func _Cgo_GoString(text *_Cgo_char) string {
	var length _Cgo_int
	for text != nil && *(*byte)(unsafe.Add(unsafe.Pointer(text), length)) != 0 {
		length++
	}
	return _Cgo_GoStringN(text, length)
}

func _Cgo_GoStringN(text *_Cgo_char, length _Cgo_int) string {
	return string(unsafe.Slice((*byte)(unsafe.Pointer(text)), length))
}

func _Cgo_GoBytes(data unsafe.Pointer, length _Cgo_int) []byte {
	return append([]byte{}, unsafe.Slice((*byte)(data), length)...)
}
)";
}

// Package syscall has Linux's numbers. The C library's are the same up to ERANGE.
std::string c_errno_code() {
  return R"(
#include <errno.h>
static int _Cgo_errno(void) {
  if (errno <= ERANGE) return errno;
  static const unsigned char numbers[][2] = {
      {EDEADLK, 35}, {ENAMETOOLONG, 36}, {ENOLCK, 37}, {ENOSYS, 38}, {ENOTEMPTY, 39}, {ELOOP, 40}, {ENOMSG, 42},
      {EIDRM, 43}, {ENOSTR, 60}, {ENODATA, 61}, {ETIME, 62}, {ENOSR, 63}, {ENOLINK, 67}, {EPROTO, 71},
      {EMULTIHOP, 72}, {EBADMSG, 74}, {EOVERFLOW, 75}, {EILSEQ, 84}, {ENOTSOCK, 88}, {EDESTADDRREQ, 89},
      {EMSGSIZE, 90}, {EPROTOTYPE, 91}, {ENOPROTOOPT, 92}, {EPROTONOSUPPORT, 93}, {EOPNOTSUPP, 95}, {ENOTSUP, 95},
      {EPFNOSUPPORT, 96}, {EAFNOSUPPORT, 97}, {EADDRINUSE, 98}, {EADDRNOTAVAIL, 99}, {ENETDOWN, 100},
      {ENETUNREACH, 101}, {ENETRESET, 102}, {ECONNABORTED, 103}, {ECONNRESET, 104}, {ENOBUFS, 105}, {EISCONN, 106},
      {ENOTCONN, 107}, {ETOOMANYREFS, 109}, {ETIMEDOUT, 110}, {ECONNREFUSED, 111}, {EHOSTDOWN, 112},
      {EHOSTUNREACH, 113}, {EALREADY, 114}, {EINPROGRESS, 115}, {ESTALE, 116}, {EDQUOT, 122}, {ECANCELED, 125},
      {EOWNERDEAD, 130}, {ENOTRECOVERABLE, 131}};
  unsigned i;
  for (i = 0; i < sizeof numbers / 2; ++i) {
    if (numbers[i][0] == errno) return numbers[i][1];
  }
  return errno;
}
)";
}

}  // namespace vole::cgo
