// An object that an initialiser made at build time may stay static data when that costs no RAM that the
// program could want back: when it can never become garbage, or when it lies in flash along with all that it
// leads to.
//
// Any other would be there for good, and so would all that it came to point to. So start-up makes a copy of
// it on the heap, from the tables that firmware/heap/initial_objects.cpp reads. The exception is a large
// group of objects whose copies would take nearly twice the RAM or more, such as a table in flash that points
// to one small variable.
#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "passes/passes.h"

namespace vole::passes {
namespace {

using ir::Global;
using ir::word_size;
using Globals = std::unordered_set<const Global*>;

constexpr uint32_t no_holder = UINT32_MAX;

// Variables last as long as the program, and so does what something lasting points to and can never let go
// of.
Globals find_permanent(const ir::Program& program) {
  std::vector<const Global*> pending;
  for (const Global* global : program.live_globals) {
    if (!global->was_allocated || global->address_is_number || global->size == 0) pending.push_back(global);
  }
  Globals permanent(pending.begin(), pending.end());
  while (!pending.empty()) {
    const Global* holder = pending.back();
    pending.pop_back();
    // A section of its own may be in flash, where start-up could not put an address on the heap.
    if (!holder->read_only && !holder->is_unwritten && holder->section.empty()) continue;
    for (const auto& [offset, pointee] : holder->data.pointers) {
      const Global* held = pointee.symbol->global();
      if (held && permanent.insert(held).second) pending.push_back(held);
    }
  }
  return permanent;
}

// Flash cannot be told an address on the heap, so what points to an object that moves must move too.
std::vector<Global*> find_movers(const ir::Program& program) {
  const Globals permanent = find_permanent(program);
  std::vector<Global*> movers;
  std::unordered_map<const ir::Symbol*, std::vector<Global*>> holders_in_flash;
  for (Global* global : program.live_globals) {
    if (permanent.contains(global)) continue;
    if (!global->read_only) movers.push_back(global);
    for (const auto& [offset, pointee] : global->data.pointers) {
      if (global->read_only) holders_in_flash[pointee.symbol].push_back(global);
    }
  }
  Globals added;
  for (size_t i = 0; i < movers.size(); ++i) {
    for (Global* holder : holders_in_flash[movers[i]]) {
      if (added.insert(holder).second) movers.push_back(holder);
    }
  }
  return movers;
}

void add_bytes(MovedBytes& sum, const Global& mover) {
  constexpr uint64_t granule = 8;
  sum.as_data += mover.read_only ? 0 : mover.size;
  sum.on_heap += llvm::alignTo(mover.size, granule) + word_size;  // Start-up keeps a list of them.
}

// Objects that point to each other move together or not at all.
void drop_costly_groups(std::vector<Global*>& movers) {
  constexpr uint64_t largest_free_cost = 4096;
  llvm::EquivalenceClasses<const ir::Symbol*> groups;
  for (const Global* mover : movers) groups.insert(mover);
  for (const Global* mover : movers) {
    for (const auto& [offset, pointee] : mover->data.pointers) {
      if (groups.contains(pointee.symbol)) groups.unionSets(mover, pointee.symbol);
    }
  }
  std::unordered_map<const ir::Symbol*, MovedBytes> by_group;
  for (const Global* mover : movers) add_bytes(by_group[groups.getLeaderValue(mover)], *mover);
  std::erase_if(movers, [&](const Global* mover) {
    const auto [as_data, on_heap] = by_group[groups.getLeaderValue(mover)];
    return on_heap - as_data > std::max(largest_free_cost, as_data * 3 / 4);
  });
}

class Tables {
 public:
  Tables(ir::Program& program, const std::vector<Global*>& movers) : program_(program) {
    for (Global* mover : movers) {
      numbers_.emplace(mover, numbers_.size());
      mover->is_live = false;
    }
    std::erase_if(program.live_globals, [](const Global* global) { return !global->is_live; });
    for (Global* holder : program.live_globals) take_pointers(*holder);
    for (Global* mover : movers) {
      take_pointers(*mover);
      add_object(*mover);
    }
    make_live(objects_);
    make_live(pointers_);
  }

  std::vector<ir::Value*> arguments() const {
    const ir::Type* word = program_.types.word();
    return {program_.address_of(objects_), program_.constant(word, numbers_.size()),
            program_.address_of(pointers_), program_.constant(word, pointer_count_)};
  }

 private:
  static void append(Global& table, ir::Symbol* symbol, uint64_t number) {
    table.data.put_pointer(table.size, symbol, static_cast<int32_t>(number));
    table.size += word_size;
  }

  Global* make_live(Global* global) {
    if (global && !std::exchange(global->is_live, true)) program_.live_globals.push_back(global);
    return global;
  }

  // Each pointer to a mover becomes its offset in that object, to which start-up adds the address.
  void take_pointers(Global& holder) {
    const auto own = numbers_.find(&holder);
    std::erase_if(holder.data.pointers, [&](const auto& entry) {
      const auto& [offset, pointee] = entry;
      const auto target = numbers_.find(pointee.symbol);
      if (target == numbers_.end()) return false;
      holder.data.put_bits(offset, static_cast<uint32_t>(pointee.addend), word_size);
      append(*pointers_, nullptr, own == numbers_.end() ? no_holder : own->second);
      append(*pointers_, own == numbers_.end() ? &holder : nullptr, offset);
      append(*pointers_, nullptr, target->second);
      ++pointer_count_;
      return true;
    });
  }

  void add_object(const Global& mover) {
    const ir::Data& data = mover.data;
    const uint32_t pointers_end = data.pointers.empty() ? 0 : data.pointers.rbegin()->first + word_size;
    const uint32_t filled = std::max<uint32_t>(data.bytes.size(), pointers_end);
    Global* content = filled == 0 ? nullptr : make_live(program_.add_table(mover.name, filled, 1));
    if (content) {
      content->data = data;
      content->alignment = data.pointers.empty() ? 1 : word_size;
      content->is_mergeable = true;
    }
    const ir::Constant* layout = mover.type ? program_.pointer_layout(mover.type) : mover.layout;
    append(*objects_, nullptr, mover.size);
    append(*objects_, layout->symbol ? make_live(layout->symbol->global()) : nullptr, layout->bits);
    append(*objects_, content, 0);
    append(*objects_, nullptr, filled);
  }

  ir::Program& program_;
  Global* objects_ = program_.add_table("initial.objects", 0, word_size);
  Global* pointers_ = program_.add_table("initial.pointers", 0, word_size);
  std::unordered_map<const ir::Symbol*, uint32_t> numbers_;
  uint32_t pointer_count_ = 0;
};

}  // namespace

MovedBytes move_initial_objects_to_heap(ir::Program& program) {
  std::vector<Global*> movers = find_movers(program);
  drop_costly_groups(movers);
  MovedBytes moved;
  for (const Global* mover : movers) add_bytes(moved, *mover);
  if (movers.empty()) return moved;
  const std::vector<ir::Value*> arguments = Tables(program, movers).arguments();

  const ir::TypeTable& types = program.types;
  ir::Function* make = program.live_functions.emplace_back(
      program.add_function("vole_go_make_initial_objects",
                           {types.address(), types.word(), types.address(), types.word()}, types.nothing()));
  make->is_foreign = make->is_live = true;
  ir::Function& entry = *program.exports.back();
  ir::Instruction* call = program.add_instruction(entry, ir::Op::call, types.nothing());
  call->operands = arguments;
  call->operands.insert(call->operands.begin(), program.address_of(make));
  entry.blocks[0]->instructions.insert(entry.blocks[0]->instructions.begin(), call);
  return moved;
}

}  // namespace vole::passes
