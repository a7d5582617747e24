// The memory of a program that runs at build time. Addresses are not known yet, so a pointer is an object and
// an offset, and whatever would depend on the real address is given up on.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/program.h"

namespace vole::passes {

// Thrown when the result of an initialiser cannot be known at build time.
struct Uncertain : std::exception {};

struct Object;

struct Target {
  Object* object = nullptr;
  bool is_inner = false;  // The pointer is to a field.
};

// Where a word has a target, its bytes are the offset.
struct Bytes {
  std::string bytes;
  std::vector<Target> targets;  // By word. Empty if there are none.

  explicit Bytes(size_t size = 0) : bytes(size, '\0') {}
};

struct Datum {
  uint64_t bits = 0;
  Target target;
  std::shared_ptr<const Bytes> aggregate;  // Null for a scalar, and for an aggregate that is zero.
};

// What initialisers that were left for start-up may do to an object.
enum class Exposure : uint8_t { none, read, written };

struct Object {
  Bytes content;
  ir::Symbol* symbol = nullptr;  // Null for one that was allocated here.
  const ir::Type* type = nullptr;
  Datum layout;
  uint32_t saved_in_step = 0;
  Exposure exposure = Exposure::none;
  bool is_being_initialized = false;  // The running step is this variable's own.
  bool is_loaded = false;
  bool is_changed = false;
  bool is_free = false;
  bool is_unsafe = false;  // An unsafe.Pointer could lead to it. Then that holds for all that it points to.
  bool address_is_number = false;

  uint32_t alignment() const;
};

Datum read(const Bytes& from, uint64_t offset, const ir::Type* type);
void write(Bytes& to, uint64_t offset, const Datum& value, const ir::Type* type);
void copy(Bytes& to, uint64_t to_offset, const Bytes& from, uint64_t from_offset, uint64_t size);
void clear(Bytes& to, uint64_t offset, uint64_t size);

class StaticMemory {
 public:
  explicit StaticMemory(ir::Program& program) : program_(program) {}

  Object* object_of(ir::Symbol* symbol);
  Object* allocate(uint64_t size, const ir::Type* type);
  void release(Object* object);  // Nothing may point to it. It may be null.
  // Releases what no global leads to, if enough has been allocated for that to pay. Only between steps.
  void drop_garbage();

  void mark_unsafe(Object* object);
  void note_written(const Datum& pointer, uint64_t size);  // Call this after each write of pointers.

  const Bytes& readable(const Datum& pointer);
  Bytes& writable(const Datum& pointer);
  std::vector<Object*> pointees(Object& object);

  // Changes since begin_step() can be taken back.
  void begin_step();
  void undo_step();

  // Writes the changed globals back, and makes globals of the objects that they point to.
  void save();

 private:
  Object& loaded(const Datum& pointer);
  ir::Symbol* symbol_of(Object& object, const std::string& owner, std::vector<Object*>& unsaved);

  ir::Program& program_;
  std::deque<Object> objects_;
  std::unordered_map<const ir::Symbol*, Object*> symbols_;
  std::vector<std::pair<Object*, Bytes>> saved_;
  uint32_t step_ = 0;
  std::vector<Object*> free_;
  uint64_t bytes_in_use_ = 0;
  uint64_t bytes_after_sweep_ = 0;
};

}  // namespace vole::passes
