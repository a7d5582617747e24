// Finalizers, cleanups and weak pointers: records that watch an object without keeping it alive.
#include "heap/barrier.h"
#include "heap/heap.h"
#include "heap/space.h"
#include "kernel/goroutine.h"

namespace vole::heap {

// Package runtime has the same struct, and allocates it.
struct Watch {
  enum class Kind : uint32_t { finalizer, cleanup, weak };

  Watch* next;
  uintptr_t hidden;  // the object's address inverted, which the collector does not follow; 0 once it is dead
  Kind kind;
  void* object;  // set when a finalizer is due
  void* action;
};

namespace {

// All three change under an Exclusive, but the queue under the lock.
Watch* watching = nullptr;
Watch* due = nullptr;
RunnableQueue runner;

Granule watched_by(const Watch& watch) {
  return start_of(granule_of(reinterpret_cast<void*>(~watch.hidden)));
}

// Takes the watches of one kind whose objects are unmarked out of the list.
void reap(Watch::Kind kind) {
  Watch* const earlier = due;
  for (Watch** link = &watching; *link != nullptr;) {
    Watch& watch = **link;
    if (watch.kind != kind || (tag_at(watched_by(watch)) & marked) != 0) {
      link = &watch.next;
      continue;
    }
    *link = watch.next;
    watch.next = nullptr;
    if (kind == Watch::Kind::finalizer) watch.object = reinterpret_cast<void*>(~watch.hidden);
    watch.hidden = 0;
    if (kind == Watch::Kind::weak) continue;
    watch.next = due;
    due = &watch;
  }
  for (const Watch* watch = due; watch != earlier; watch = watch->next)
    mark(reinterpret_cast<uintptr_t>(watch->object));
  finish_marking();
}

}  // namespace

// What a finalizer's object points to must outlive the finalizer, so of a chain only the head is due.
void mark_for_finalizers() {
  mark(reinterpret_cast<uintptr_t>(watching));
  mark(reinterpret_cast<uintptr_t>(due));
  finish_marking();
  for (const Watch* watch = watching; watch != nullptr; watch = watch->next) {
    if (watch->kind == Watch::Kind::finalizer) mark_contents(watched_by(*watch));
  }
  finish_marking();
  reap(Watch::Kind::weak);
  reap(Watch::Kind::finalizer);
  reap(Watch::Kind::cleanup);
}

void wake_finalizers() {
  const Lock lock;
  if (due != nullptr && !runner.empty()) make_ready(runner.pop());
}

}  // namespace vole::heap

namespace heap = vole::heap;

extern "C" {

// An object outside the heap never dies, so nothing watches it.
void vole_watch(heap::Watch* watch, void* object) {
  vole_uses_finalizers = true;
  const heap::Exclusive exclusive;
  watch->hidden = ~reinterpret_cast<uintptr_t>(object);
  if (heap::offset_of(object) >= heap::space.top) return;
  watch->next = heap::watching;
  heap::watching = watch;
}

heap::Watch* vole_find_watch(void* object, heap::Watch::Kind kind) {
  const heap::Exclusive exclusive;
  heap::Watch* watch = heap::watching;
  while (watch != nullptr && (watch->hidden != ~reinterpret_cast<uintptr_t>(object) || watch->kind != kind)) {
    watch = watch->next;
  }
  return watch;
}

void vole_unwatch(heap::Watch* watch) {
  const heap::Exclusive exclusive;
  for (heap::Watch** link = &heap::watching; *link != nullptr; link = &(*link)->next) {
    if (*link == watch) {
      *link = watch->next;
      watch->next = nullptr;
      return;
    }
  }
}

// The object, or null if it is dead.
void* vole_watched(const heap::Watch* watch) {
  const heap::Exclusive exclusive;
  return watch->hidden == 0 ? nullptr : reinterpret_cast<void*>(~watch->hidden);
}

// Parks the one goroutine that runs finalizers and cleanups until one is due.
heap::Watch* vole_next_due_watch() {
  for (;;) {
    {
      const heap::Exclusive exclusive;
      if (heap::Watch* watch = heap::due) {
        heap::due = watch->next;
        watch->next = nullptr;
        return watch;
      }
    }
    const uint32_t state = vole_go_lock();
    if (heap::due == nullptr) {
      vole_go_wait_in(&heap::runner, state, nullptr);
    } else {
      vole_go_unlock(state);
    }
  }
}
}
