// The parts of strings, sorting, hash tables and shared_ptr that libc++ keeps out of its headers.
// This is slow to compile, so the build adds it only to programs that refer to it.
#include <stdio.h>

#include <algorithm>
#include <memory>
#include <string>
#include <unordered_map>

namespace {

template <typename Number>
std::string format(const char* pattern, Number number) {
  std::string text(snprintf(nullptr, 0, pattern, number), '\0');
  snprintf(text.data(), text.size() + 1, pattern, number);
  return text;
}

std::string decimal(unsigned long long magnitude, bool negative = false) {
  char digits[21];
  char* first = std::end(digits);
  do {
    *--first = static_cast<char>('0' + magnitude % 10);
  } while ((magnitude /= 10) != 0);
  if (negative) *--first = '-';
  return {first, std::end(digits)};
}

bool is_prime(size_t number) {
  for (size_t divisor = 2; divisor <= number / divisor; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return number >= 2;
}

}  // namespace

namespace std {
inline namespace __1 {

#define VOLE_INSTANTIATE(...) template __VA_ARGS__;
_LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(VOLE_INSTANTIATE, char)
template string operator+ <char, char_traits<char>, allocator<char>>(const char*, const string&);

string to_string(long long number) { return number < 0 ? decimal(0ULL - number, true) : decimal(number); }
string to_string(long number) { return to_string(static_cast<long long>(number)); }
string to_string(int number) { return to_string(static_cast<long long>(number)); }
string to_string(unsigned long long number) { return decimal(number); }
string to_string(unsigned long number) { return decimal(number); }
string to_string(unsigned number) { return decimal(number); }
string to_string(double number) { return format("%f", number); }
string to_string(float number) { return format("%f", static_cast<double>(number)); }

// Heapsort is small, and needs no stack.
template <class Compare, class Iterator>
void __sort(Iterator first, Iterator last, Compare /*compare*/) {
  make_heap(first, last);
  sort_heap(first, last);
}

#define VOLE_SORT(Type) template void __sort<__less<Type>&, Type*>(Type*, Type*, __less<Type>&)
VOLE_SORT(char);
VOLE_SORT(signed char);
VOLE_SORT(unsigned char);
VOLE_SORT(short);
VOLE_SORT(unsigned short);
VOLE_SORT(int);
VOLE_SORT(unsigned);
VOLE_SORT(long);
VOLE_SORT(unsigned long);
VOLE_SORT(long long);
VOLE_SORT(unsigned long long);
VOLE_SORT(float);
VOLE_SORT(double);
VOLE_SORT(long double);

size_t __next_prime(size_t number) {
  while (number != 0 && !is_prime(number)) ++number;
  return number;
}

size_t __hash_memory(_LIBCPP_NOESCAPE const void* bytes, size_t count) noexcept {
  return __murmur2_or_cityhash<size_t>()(bytes, count);
}

// Both counts are one less than the number of owners. The strong owners together hold one weak count.
__shared_count::~__shared_count() = default;
__shared_weak_count::~__shared_weak_count() = default;

void __shared_weak_count::__release_weak() noexcept {
  if (__libcpp_atomic_refcount_decrement(__shared_weak_owners_) == -1) __on_zero_shared_weak();
}

__shared_weak_count* __shared_weak_count::lock() noexcept {
  for (long seen = __atomic_load_n(&__shared_owners_, __ATOMIC_RELAXED); seen != -1;) {
    if (__atomic_compare_exchange_n(&__shared_owners_, &seen, seen + 1, /*weak=*/false, __ATOMIC_ACQUIRE,
                                    __ATOMIC_RELAXED))
      return this;
  }
  return nullptr;
}

const void* __shared_weak_count::__get_deleter(const type_info& /*type*/) const noexcept { return nullptr; }

}  // namespace __1
}  // namespace std
