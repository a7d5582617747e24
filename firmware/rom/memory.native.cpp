// In a ROM for a CPU that has no C library here: the functions that compilers call unasked.
using Size = __SIZE_TYPE__;
using Byte = unsigned char;

extern "C" {

[[gnu::weak]] void* memmove(void* destination, const void* source, Size count) {
  auto* to = static_cast<Byte*>(destination);
  const auto* from = static_cast<const Byte*>(source);
  if (to < from) {
    while (count-- != 0) *to++ = *from++;
  } else {
    while (count-- != 0) to[count] = from[count];
  }
  return destination;
}

[[gnu::weak]] void* memcpy(void* destination, const void* source, Size count) {
  for (Size index = 0; index != count; ++index)
    static_cast<Byte*>(destination)[index] = static_cast<const Byte*>(source)[index];
  return destination;
}

[[gnu::weak]] void* memset(void* destination, int value, Size count) {
  while (count-- != 0) static_cast<Byte*>(destination)[count] = value;
  return destination;
}

[[gnu::weak]] int memcmp(const void* left, const void* right, Size count) {
  for (Size index = 0; index != count; ++index) {
    const int difference = static_cast<const Byte*>(left)[index] - static_cast<const Byte*>(right)[index];
    if (difference != 0) return difference;
  }
  return 0;
}
}
