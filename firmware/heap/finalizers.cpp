// Finalizers, cleanups and weak pointers: records that watch an object without keeping it alive.
//
// Each card of the heap has a bucket for the watches on addresses in it. A card holds few objects, so finding
// a watch takes a short time however many there are, and the table never has to grow.
#include "heap/barrier.h"
#include "heap/heap.h"
#include "heap/space.h"
#include "kernel/goroutine.h"
#include "kernel/operation.h"
#include "kernel/time.h"

namespace vole::heap {

// Package runtime has the same structs, and allocates them.
struct Watch {
  enum class Kind : uint32_t { finalizer, cleanup, weak, stopped };

  Watch* next;
  uintptr_t hidden;  // the address inverted, which the collector does not follow; 0 once the object is dead
  Kind kind;

  [[nodiscard]] void* address() const { return reinterpret_cast<void*>(~hidden); }
};

struct ActionWatch : Watch {
  void* object;  // set when a finalizer is due
  void* action;
};

namespace {

// These change under an Exclusive.
size_t buckets_in_use = 0;  // those after them have not been cleared yet
Watch* due = nullptr;

// The goroutine that runs finalizers and cleanups, once it has started, and where it waits.
const Goroutine* runner = nullptr;
uint8_t runner_thread = 0;
RunnableQueue idle_runner;

Watch*& bucket_for(const void* address) {
  const size_t card = offset_of(address) / card_bytes;
  while (buckets_in_use <= card) space.watch_buckets[buckets_in_use++] = nullptr;
  return space.watch_buckets[card];
}

// Finds the objects that watches point into. Watches come nearly in order of address, so remembering the last
// object saves walking through a large one again for each watch in it.
class ObjectFinder {
 public:
  Granule start_for(const Watch& watch) {
    const Granule granule = granule_of(watch.address());
    if (kind_at(granule) != inside) return granule;
    if (granule < start_ || granule >= end_) {
      start_ = start_of(granule);
      end_ = end_of(granule);
    }
    return start_;
  }

 private:
  Granule start_ = 0;
  Granule end_ = 0;
};

// What a finalizer's object points to must outlive the finalizer, so of a chain only the head is due.
void mark_contents_of_finalized_objects() {
  ObjectFinder finder;
  Granule last_scanned = ~Granule{0};
  for (size_t card = 0; card != buckets_in_use; ++card) {
    for (const Watch* watch = space.watch_buckets[card]; watch != nullptr; watch = watch->next) {
      if (watch->kind != Watch::Kind::finalizer) continue;
      const Granule start = finder.start_for(*watch);
      if (start == last_scanned || (tag_at(start) & marked) != 0) continue;
      mark_contents(start);
      last_scanned = start;
    }
  }
  finish_marking();
}

// Ends the watch if its object is unreachable. Until then a handler may still fetch an object through a weak
// pointer, so the verdict holds only if the barrier has left nothing to mark.
bool end_if_dead(Watch& watch, Granule object) {
  while ((tag_at(object) & marked) == 0) {
    finish_marking();
    const LockIf lock(user_code_preempts());
    if (has_unscanned_cards || (tag_at(object) & marked) != 0) continue;
    if (watch.kind == Watch::Kind::finalizer) static_cast<ActionWatch&>(watch).object = watch.address();
    watch.hidden = 0;
    return true;
  }
  return false;
}

// Takes the watches of one kind whose objects are unmarked out of the table.
void reap(Watch::Kind kind) {
  ObjectFinder finder;
  for (size_t card = 0; card != buckets_in_use; ++card) {
    for (Watch** link = &space.watch_buckets[card]; *link != nullptr;) {
      Watch& watch = **link;
      if (watch.kind != kind || !end_if_dead(watch, finder.start_for(watch))) {
        link = &watch.next;
        continue;
      }
      *link = watch.next;
      watch.next = nullptr;
      if (kind == Watch::Kind::weak) continue;
      watch.next = due;
      due = &watch;
    }
  }
}

// Stopping a watch leaves it in its bucket, since one object may have any number of cleanups to look through.
void drop_stopped_watches(Watch*& bucket) {
  for (Watch** link = &bucket; *link != nullptr;) {
    Watch& watch = **link;
    if (watch.kind != Watch::Kind::stopped) {
      link = &watch.next;
      continue;
    }
    *link = watch.next;
    watch.next = nullptr;
  }
}

Watch* find(const void* address, Watch::Kind kind) {
  Watch*& bucket = bucket_for(address);
  if (has_finalizers) drop_stopped_watches(bucket);
  Watch* watch = bucket;
  while (watch != nullptr && (watch->address() != address || watch->kind != kind)) watch = watch->next;
  return watch;
}

}  // namespace

// Weak pointers go first, so that they are nil by the time a finalizer runs. Cleanups go last, since a
// finalizer brings its object back.
void mark_for_finalizers() {
  for (size_t card = 0; card != buckets_in_use; ++card) {
    Watch*& bucket = space.watch_buckets[card];
    if (bucket == nullptr) continue;
    if (has_finalizers) drop_stopped_watches(bucket);
    mark(reinterpret_cast<uintptr_t>(bucket));
    finish_marking();
  }
  mark(reinterpret_cast<uintptr_t>(due));
  finish_marking();
  if (has_finalizers) mark_contents_of_finalized_objects();
  reap(Watch::Kind::weak);
  if (!has_finalizers) return;
  const Watch* const earlier = due;
  reap(Watch::Kind::finalizer);
  for (const Watch* watch = due; watch != earlier; watch = watch->next) {
    mark(reinterpret_cast<uintptr_t>(static_cast<const ActionWatch*>(watch)->object));
    finish_marking();
  }
  reap(Watch::Kind::cleanup);
}

void wake_finalizers() {
  const Lock lock;
  if (due != nullptr && !idle_runner.empty()) make_ready(idle_runner.pop());
}

}  // namespace vole::heap

namespace heap = vole::heap;

extern "C" {

// An object outside the heap never dies, so it needs no watch.
bool vole_is_on_heap(const void* object) { return heap::offset_of(object) < heap::space.top; }

heap::Watch* vole_find_watch(void* object, heap::Watch::Kind kind) {
  if (!vole_uses_finalizers || !vole_is_on_heap(object)) return nullptr;
  const heap::Exclusive exclusive;
  return heap::find(object, kind);
}

// Starts the watch and returns it. An address has at most one finalizer and one weak handle, so if it has one
// of this kind already, that is returned instead.
heap::Watch* vole_watch(heap::Watch* watch, void* object) {
  vole_uses_finalizers = true;
  const heap::Exclusive exclusive;
  if (watch->kind != heap::Watch::Kind::cleanup) {
    if (heap::Watch* existing = heap::find(object, watch->kind)) return existing;
  }
  heap::Watch*& bucket = heap::bucket_for(object);
  watch->hidden = ~reinterpret_cast<uintptr_t>(object);
  watch->next = bucket;
  bucket = watch;
  return watch;
}

// Does nothing once the action is due.
void vole_unwatch(heap::ActionWatch* watch) {
  const heap::Exclusive exclusive;
  if (watch->hidden == 0) return;
  watch->kind = heap::Watch::Kind::stopped;
  watch->action = nullptr;
}

// The object, or null if it is dead. A thread that can waits for a collection to end, so that it sees all the
// weak pointers of that collection cleared at once. Any other caller keeps the object alive through it.
void* vole_watched(const heap::Watch* watch) {
  if (vole_uses_threads && heap::collecting && heap::can_wait()) const heap::Exclusive exclusive;
  const vole::LockIf lock(vole::user_code_preempts());
  if (watch->hidden == 0) return nullptr;
  if (vole::barrier_needed()) vole::shade_under_lock(watch->address());
  return watch->address();
}

// Returns true to the first caller, which is to start the goroutine that runs finalizers and cleanups.
bool vole_enable_finalizers() {
  vole_uses_finalizers = true;
  const vole::LockIf lock(vole_uses_threads);
  if (heap::has_finalizers) return false;
  heap::has_finalizers = true;
  heap::runner_thread = vole::this_thread_index();
  return true;
}

// A loop that sets finalizers and never waits would fill the heap with objects whose finalizers are due. So
// whoever sets one calls this, which gives those a turn. It does not wait for them to finish, since one may
// need a mutex that the caller holds.
void vole_let_finalizers_run() {
  if (heap::due == nullptr || !heap::can_wait() || vole::this_executor().in_job) return;
  if (&vole::this_goroutine() == heap::runner) return;
  if (vole_uses_threads && vole::this_thread_index() != heap::runner_thread) {
    vole::park(vole::sleep(vole::microseconds(200)));
  } else {
    vole_go_yield();
  }
}

// Parks the goroutine that runs finalizers and cleanups until one is due.
heap::Watch* vole_next_due_watch() {
  heap::runner = &vole::this_goroutine();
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
      vole_go_wait_in(&heap::idle_runner, state, nullptr);
    } else {
      vole_go_unlock(state);
    }
  }
}
}
