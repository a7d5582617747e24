// Vole's libc++ is set up without threads, as it has no std::thread, and that would give shared_ptr plain
// counts. But Vole's own threads and handlers share pointers too. So this one header is read as if there were
// threads.
#pragma once
#pragma clang system_header

// What it includes comes first, and so sees the usual setting.
#include <__memory/addressof.h>
#include <__config>
#include <typeinfo>

#pragma push_macro("_LIBCPP_HAS_THREADS")
#undef _LIBCPP_HAS_THREADS
#define _LIBCPP_HAS_THREADS 1
#include_next <__memory/shared_count.h>
#pragma pop_macro("_LIBCPP_HAS_THREADS")
