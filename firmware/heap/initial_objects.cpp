// Go's initialisers run at build time where they can. What they allocate, and the program may later drop, has
// to be on the heap to be collected. The compiler lists those objects, and this makes them before any Go code
// runs.
#include "heap/heap.h"

namespace vole {

struct InitialObject {
  size_t bytes;
  uintptr_t layout;
  const void* content;
  size_t content_bytes;  // The rest is zero.
};

// A word that holds an offset into an object, and needs the object's address added.
struct InitialPointer {
  static constexpr size_t no_holder = SIZE_MAX;

  size_t holder;    // The number of the object that the word is in.
  uintptr_t place;  // Its offset there or, with no holder, its address.
  size_t target;
};

}  // namespace vole

extern "C" void vole_go_make_initial_objects(const vole::InitialObject* objects, size_t object_count,
                                             const vole::InitialPointer* pointers, size_t pointer_count) {
  using namespace vole;
  auto* made =
      static_cast<volatile uintptr_t*>(vole_alloc(object_count * sizeof(uintptr_t), layout_all_pointers));
  for (size_t index = 0; index != object_count; ++index) {
    const InitialObject& object = objects[index];
    void* memory = vole_alloc(object.bytes, object.layout);
    made[index] = reinterpret_cast<uintptr_t>(memory);
    if (object.content_bytes != 0) __builtin_memcpy(memory, object.content, object.content_bytes);
  }
  for (size_t index = 0; index != pointer_count; ++index) {
    const InitialPointer& pointer = pointers[index];
    const uintptr_t holder = pointer.holder == InitialPointer::no_holder ? 0 : made[pointer.holder];
    *reinterpret_cast<uintptr_t*>(holder + pointer.place) += made[pointer.target];
  }
  // A stale pointer to the list must not keep them all alive.
  for (size_t index = 0; index != object_count; ++index) made[index] = 0;
}
