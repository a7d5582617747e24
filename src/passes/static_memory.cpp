#include "passes/static_memory.h"

#include <algorithm>
#include <cstring>
#include <unordered_set>
#include <utility>

namespace vole::passes {
namespace {

using ir::word_size;

constexpr uint64_t largest_object = 1 << 20;
constexpr uint64_t most_bytes_in_use = 128 << 20;
constexpr uint64_t least_garbage_dropped = 8 << 20;

void check_range(const Bytes& memory, uint64_t offset, uint64_t size) {
  if (offset + size > memory.bytes.size()) throw Uncertain();
}

// Whether the range has pointers. It must not cut one in two.
bool holds_pointers(const Bytes& memory, uint64_t offset, uint64_t size) {
  check_range(memory, offset, size);
  bool found = false;
  for (uint64_t word = offset / word_size; word < memory.targets.size() && word * word_size < offset + size;
       ++word) {
    if (!memory.targets[word].object) continue;
    if (word * word_size < offset || (word + 1) * word_size > offset + size) throw Uncertain();
    found = true;
  }
  return found;
}

void set_target(Bytes& memory, uint64_t offset, Target target) {
  if (offset % word_size != 0) throw Uncertain();
  memory.targets.resize(memory.bytes.size() / word_size);
  memory.targets[offset / word_size] = target;
}

}  // namespace

uint32_t Object::alignment() const {
  if (symbol) return symbol->is_function ? 1 : symbol->global()->alignment;
  if (type) return type->alignment();
  return content.bytes.size() % 8 == 0 ? 8 : word_size;
}

void clear(Bytes& to, uint64_t offset, uint64_t size) {
  if (holds_pointers(to, offset, size)) {
    for (uint64_t word = (offset + word_size - 1) / word_size; word < (offset + size) / word_size; ++word)
      to.targets[word] = {};
  }
  std::memset(to.bytes.data() + offset, 0, size);
}

void copy(Bytes& to, uint64_t to_offset, const Bytes& from, uint64_t from_offset, uint64_t size) {
  if (&to == &from) {
    Bytes between(from_offset % word_size + size);
    copy(between, from_offset % word_size, from, from_offset, size);
    copy(to, to_offset, between, from_offset % word_size, size);
    return;
  }
  clear(to, to_offset, size);
  if (holds_pointers(from, from_offset, size)) {
    for (uint64_t word = (from_offset + word_size - 1) / word_size; word < (from_offset + size) / word_size;
         ++word) {
      if (from.targets[word].object)
        set_target(to, to_offset + (word * word_size) - from_offset, from.targets[word]);
    }
  }
  std::memcpy(to.bytes.data() + to_offset, from.bytes.data() + from_offset, size);
}

Datum read(const Bytes& from, uint64_t offset, const ir::Type* type) {
  const uint64_t size = type->size();
  Datum value;
  if (!type->is_scalar()) {
    check_range(from, offset, size);
    auto part = std::make_shared<Bytes>(size);
    copy(*part, 0, from, offset, size);
    value.aggregate = std::move(part);
    return value;
  }
  if (holds_pointers(from, offset, size)) {
    if (size != word_size || type->is_float()) throw Uncertain();
    value.target = from.targets[offset / word_size];
  }
  for (uint64_t i = 0; i < size; ++i)
    value.bits |= uint64_t{static_cast<uint8_t>(from.bytes[offset + i])} << (8 * i);
  return value;
}

void write(Bytes& to, uint64_t offset, const Datum& value, const ir::Type* type) {
  const uint64_t size = type->size();
  if (value.aggregate) {
    copy(to, offset, *value.aggregate, 0, size);
    return;
  }
  clear(to, offset, size);
  for (uint64_t i = 0; i < std::min<uint64_t>(size, 8); ++i)
    to.bytes[offset + i] = static_cast<char>(value.bits >> (8 * i));
  if (value.target.object) set_target(to, offset, value.target);
}

Object* StaticMemory::object_of(ir::Symbol* symbol) {
  if (!symbol) return nullptr;
  Object*& known = symbols_[symbol];
  if (!known) {
    known = &objects_.emplace_back();
    known->symbol = symbol;
  }
  return known;
}

Object* StaticMemory::allocate(uint64_t size, const ir::Type* type) {
  if (size > largest_object || bytes_in_use_ + size > most_bytes_in_use) throw Uncertain();
  bytes_in_use_ += size + sizeof(Object);
  if (free_.empty()) free_.push_back(&objects_.emplace_back());
  Object& object = *free_.back();
  free_.pop_back();
  object.is_free = false;
  object.content = Bytes(size);
  object.type = type;
  object.is_loaded = true;
  object.saved_in_step = step_;  // Nothing will point to it if this step is undone.
  return &object;
}

void StaticMemory::release(Object* object) {
  if (!object) return;
  bytes_in_use_ -= object->content.bytes.size() + sizeof(Object);
  // A string that is merely emptied would keep its memory.
  const Object old = std::exchange(*object, Object());
  object->is_free = true;
  free_.push_back(object);
}

void StaticMemory::drop_garbage() {
  if (bytes_in_use_ < bytes_after_sweep_ + std::max(bytes_after_sweep_ / 4, least_garbage_dropped)) return;
  std::vector<Object*> pending;
  for (Object& object : objects_) {
    if (object.symbol) pending.push_back(&object);
  }
  std::unordered_set<const Object*> reached;
  while (!pending.empty()) {
    const Object& object = *pending.back();
    pending.pop_back();
    const auto reach = [&](const Target& target) {
      if (target.object && !target.object->symbol && reached.insert(target.object).second)
        pending.push_back(target.object);
    };
    std::ranges::for_each(object.content.targets, reach);
    reach(object.layout.target);
  }
  for (Object& object : objects_) {
    if (!object.symbol && !object.is_free && !reached.contains(&object)) release(&object);
  }
  bytes_after_sweep_ = bytes_in_use_;
}

void StaticMemory::mark_unsafe(Object* object) {
  for (std::vector<Object*> pending = {object}; !pending.empty();) {
    Object* next = pending.back();
    pending.pop_back();
    if (!next || std::exchange(next->is_unsafe, true)) continue;
    std::ranges::copy(pointees(*next), std::back_inserter(pending));
  }
}

void StaticMemory::note_written(const Datum& pointer, uint64_t size) {
  const Object& object = *pointer.target.object;
  if (!object.is_unsafe) return;
  const std::vector<Target>& targets = object.content.targets;
  for (uint64_t word = pointer.bits / word_size;
       word < targets.size() && word * word_size < pointer.bits + size; ++word)
    mark_unsafe(targets[word].object);
}

Object& StaticMemory::loaded(const Datum& pointer) {
  Object* object = pointer.target.object;
  if (!object || object->exposure == Exposure::written) throw Uncertain();
  const ir::Global* global = object->symbol ? object->symbol->global() : nullptr;
  // What is in a section of its own may outlast a reset, or be changed by C. Only its first value is certain.
  if (global && !global->section.empty() && !object->is_being_initialized) throw Uncertain();
  if (object->is_loaded) return *object;
  if (!global || global->is_foreign || global->size > largest_object) throw Uncertain();
  object->content.bytes = global->data.bytes;
  object->content.bytes.resize(global->size);
  for (const auto& [offset, pointee] : global->data.pointers) {
    write(object->content, offset, {static_cast<uint32_t>(pointee.addend), {object_of(pointee.symbol)}},
          program_.types.address());
  }
  object->is_loaded = true;
  return *object;
}

const Bytes& StaticMemory::readable(const Datum& pointer) { return loaded(pointer).content; }

Bytes& StaticMemory::writable(const Datum& pointer) {
  Object& object = loaded(pointer);
  if (object.exposure != Exposure::none || (object.symbol && object.symbol->global()->read_only))
    throw Uncertain();
  if (std::exchange(object.saved_in_step, step_) != step_) saved_.emplace_back(&object, object.content);
  object.is_changed = true;
  return object.content;
}

std::vector<Object*> StaticMemory::pointees(Object& object) {
  std::vector<Object*> found;
  for (const Target& target : object.content.targets) {
    if (target.object) found.push_back(target.object);
  }
  if (const ir::Global* global = object.is_loaded ? nullptr : object.symbol->global()) {
    for (const auto& [offset, pointee] : global->data.pointers) found.push_back(object_of(pointee.symbol));
  }
  return found;
}

void StaticMemory::begin_step() {
  ++step_;
  saved_.clear();
}

void StaticMemory::undo_step() {
  for (auto& [object, content] : saved_) object->content = std::move(content);
}

ir::Symbol* StaticMemory::symbol_of(Object& object, const std::string& owner, std::vector<Object*>& unsaved) {
  if (object.symbol) return object.symbol;
  ir::Global* global = program_.add_global(owner.substr(0, owner.find('$')) + "$object", object.type);
  global->size = object.content.bytes.size();
  global->alignment = object.alignment();
  ir::Constant* layout = program_.constant(program_.types.address(), object.layout.bits);
  if (object.layout.target.object) layout->symbol = symbol_of(*object.layout.target.object, owner, unsaved);
  global->layout = layout;
  global->was_allocated = true;
  unsaved.push_back(&object);
  return object.symbol = global;
}

void StaticMemory::save() {
  std::vector<Object*> unsaved;
  for (Object& object : objects_) {
    if (object.symbol && object.is_changed) unsaved.push_back(&object);
  }
  while (!unsaved.empty()) {
    Bytes& content = unsaved.back()->content;
    ir::Global& global = *unsaved.back()->symbol->global();
    unsaved.pop_back();
    global.data = {};
    for (uint32_t word = 0; word < content.targets.size(); ++word) {
      const Target target = content.targets[word];
      if (!target.object) continue;
      const uint32_t offset = word * word_size;
      ir::Symbol* pointee = symbol_of(*target.object, global.name, unsaved);
      if (target.is_inner && pointee->global()) pointee->global()->has_inner_pointers = true;
      global.data.put_pointer(offset, pointee,
                              static_cast<int32_t>(read(content, offset, program_.types.address()).bits));
      clear(content, offset, word_size);
    }
    global.data.bytes = content.bytes.substr(0, content.bytes.find_last_not_of('\0') + 1);
  }
  for (const Object& object : objects_) {
    ir::Global* global = object.symbol ? object.symbol->global() : nullptr;
    if (!global) continue;
    global->is_exposed = object.is_unsafe;
    global->address_is_number = object.address_is_number;
  }
}

}  // namespace vole::passes
