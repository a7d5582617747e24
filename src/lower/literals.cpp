// Composite literals, and values that are known well enough to be data.
#include <algorithm>

#include "lower/body.h"
#include "types/constant.h"

namespace vole::lower {
namespace {

using ir::Kind;
using ir::Op;
using ir::Value;

// A literal up to this size is put together in registers; a larger one in memory.
constexpr uint64_t largest_composed = 6 * uint64_t{ir::word_size};
// Copying from a table pays only if the table is not mostly zeros.
constexpr size_t most_table_bytes_per_element = 64;
// A run of this many constant entries of a map is inserted by a loop, unless each is larger than the code for
// it.
constexpr size_t fewest_entries_in_table = 6;
constexpr uint64_t largest_entry_in_table = 256;

const syntax::CompositeLit* nested_literal(const syntax::Expr& expr, const ir::Type* type) {
  if (!type->is(Kind::struct_) && !type->is(Kind::array)) return nullptr;
  return syntax::unparen(&expr)->as<syntax::CompositeLit>();
}

bool is_blank_field(const ir::Type* type, size_t index) {
  return type->is(Kind::struct_) && type->fields[index].name == "_";
}

bool put_value(ir::Data& data, uint64_t offset, Value* value) {
  if (const ir::Constant* constant = value->constant()) {
    if (constant->symbol) {
      data.put_pointer(offset, constant->symbol, static_cast<int32_t>(constant->bits));
    } else if (constant->bits != 0) {
      data.put_bits(offset, constant->bits, value->type->size());
    }
    return true;
  }
  if (ir::Instruction* retyped = ir::made_by(value, Op::retype))
    return put_value(data, offset, retyped->operands[0]);
  ir::Instruction* composed = ir::made_by(value, Op::compose);
  for (size_t i = 0; composed && i < composed->operands.size(); ++i) {
    if (!put_value(data, offset + value->type->offset(i), composed->operands[i])) return false;
  }
  return composed != nullptr;
}

}  // namespace

void Body::for_each_element(const syntax::CompositeLit& literal, const Type* type,
                            const ElementVisitor& visit) {
  size_t index = 0;
  for (const Expr* element : literal.elements) {
    if (const auto* pair = element->as<syntax::KeyValue>()) {
      index = type->is(Kind::struct_) ? type->field_index(pair->key->to<syntax::Name>().text)
                                      : pair->key->constant->as_bits();
      element = pair->value;
    }
    visit(index++, *element);
  }
}

Value* Body::literal_value(const syntax::CompositeLit& literal, const Type* type) {
  if (type->is(Kind::pointer)) return retype(new_literal(literal, type->element), type);
  if (type->is(Kind::map)) return map_literal(literal, type);
  if (type->is(Kind::slice)) {
    int64_t length = 0;
    for_each_element(literal, type, [&](size_t index, const Expr&) {
      length = std::max(length, static_cast<int64_t>(index) + 1);
    });
    return whole_slice(type, new_literal(literal, types.array_of(type->element, length)), integer(length));
  }
  if (literal.elements.empty()) return program.zero(type);
  if (type->size() > largest_composed || type->part_count() > largest_composed) {
    return load(new_literal(literal, type), type);
  }
  Values parts;
  for (size_t i = 0; i < type->part_count(); ++i) parts.push_back(program.zero(type->part(i)));
  for_each_element(literal, type, [&](size_t index, const Expr& element) {
    Value* part = value_as(element, type->part(index));
    if (!is_blank_field(type, index)) parts[index] = part;
  });
  return compose(type, parts);
}

Value* Body::new_literal(const syntax::CompositeLit& literal, const Type* type) {
  Value* address = alloc(type);
  if (type->is(Kind::struct_) || type->is(Kind::array)) {
    fill(address, literal, type);
  } else {
    store(address, literal_value(literal, type));
  }
  return address;
}

Value* Body::map_literal(const syntax::CompositeLit& literal, const Type* type) {
  Value* map = make_map(type, integer(0));
  if (!literal.elements.empty()) call_runtime("mapReserve", {map, integer(std::ssize(literal.elements))});
  for (std::span<Expr* const> rest = literal.elements; !rest.empty();) {
    if (const size_t inserted = insert_constant_entries(map, rest)) {
      rest = rest.subspan(inserted);
      continue;
    }
    const auto& pair = rest.front()->to<syntax::KeyValue>();
    Value* key = value_as(*pair.key, type->key);
    Value* entry = value_as(*pair.value, type->element);
    store(map_call("mapInsert", map, key), entry);
    rest = rest.subspan(1);
  }
  return map;
}

// Inserts the constant entries at the start from a table, if there are enough. Returns how many.
size_t Body::insert_constant_entries(Value* map, std::span<Expr* const> elements) {
  const Type* entry = types.tuple_of({map->type->key, map->type->element});
  if (entry->size() == 0 || entry->size() > largest_entry_in_table) return 0;
  ir::Data data;
  size_t count = 0;
  for (; count < elements.size(); ++count) {
    const auto& pair = elements[count]->to<syntax::KeyValue>();
    const uint64_t start = count * entry->size();
    if (put_element(data, start, *pair.key, entry->part(0)) &&
        put_element(data, start + entry->offset(1), *pair.value, entry->part(1))) {
      continue;
    }
    data.bytes.resize(std::min<size_t>(data.bytes.size(), start));
    data.pointers.erase(data.pointers.lower_bound(start), data.pointers.end());
    break;
  }
  if (count < fewest_entries_in_table) return 0;

  const Type* array = types.array_of(entry, static_cast<int64_t>(count));
  Value* table = read_only(std::move(data), array);
  Value* counter = alloc(types.integer());
  ir::Block* body = add_block();
  ir::Block* done = add_block();
  ++loop_depth;
  continue_in(body);
  Value* index = load(counter, types.integer());
  Value* row = element(table, entry, index);
  Value* place = map_call("mapInsert", map, load(field(row, entry, 0), entry->part(0)));
  store(place, load(field(row, entry, 1), entry->part(1)));
  Value* next = binary(Op::add, index, integer(1));
  store(counter, next);
  branch(compare(Op::less, next, integer(array->length)), body, done);
  --loop_depth;
  block = done;
  return count;
}

void Body::fill(Value* zeroed, const syntax::CompositeLit& literal, const Type* type) {
  const bool is_dense =
      type->size() <=
      literal.elements.size() *
          std::max<uint64_t>(most_table_bytes_per_element, type->is(Kind::array) ? type->element->size() : 0);
  if (ir::Data data; type->size() > largest_composed && is_dense && put_literal(data, 0, literal, type)) {
    store(zeroed, load(read_only(std::move(data), type), type));
    return;
  }
  for_each_element(literal, type, [&](size_t index, const Expr& expr) {
    if (is_blank_field(type, index)) {
      value_as(expr, type->part(index));
    } else {
      initialize(field(zeroed, type, index), expr, type->part(index));
    }
  });
}

// Stores into memory that is zero, and that the expression cannot see.
void Body::initialize(Value* zeroed, const Expr& expr, const Type* type) {
  if (const syntax::CompositeLit* literal = nested_literal(expr, type)) {
    fill(zeroed, *literal, type);
    return;
  }
  Value* initial = value_as(expr, type);
  if (!initial->constant() || !initial->constant()->is_zero()) store(zeroed, initial);
}

// False if the literal holds anything but constants.
bool Body::put_literal(ir::Data& data, uint64_t offset, const syntax::CompositeLit& literal,
                       const Type* type) {
  bool is_constant = true;
  for_each_element(literal, type, [&](size_t index, const Expr& element) {
    if (is_blank_field(type, index)) {
      is_constant &= element.mode == syntax::Mode::constant || is_untyped_nil(element);
    } else {
      is_constant =
          is_constant && put_element(data, offset + type->offset(index), element, type->part(index));
    }
  });
  return is_constant;
}

bool Body::put_element(ir::Data& data, uint64_t offset, const Expr& element, const Type* type) {
  if (is_untyped_nil(element)) return true;
  if (const syntax::CompositeLit* nested = nested_literal(element, type))
    return put_literal(data, offset, *nested, type);
  return element.mode == syntax::Mode::constant && !type->is(Kind::interface) &&
         put_value(data, offset, constant_value(*element.constant, type));
}

// The address of a read-only copy, or null if the value is not known yet.
Value* Body::constant_copy(Value* value) {
  ir::Data data;
  if (value->type->size() > 4 * largest_composed || !put_value(data, 0, value)) return nullptr;
  return read_only(std::move(data), value->type);
}

Value* Body::read_only(ir::Data data, const Type* type) {
  ir::Global* table = program.add_table(function.name + "$data", type->size(), type->alignment());
  table->data = std::move(data);
  table->is_mergeable = true;
  return program.address_of(table);
}

}  // namespace vole::lower
