#pragma once

#include <deque>
#include <string>
#include <vector>

namespace vole::random {

// Every value that a program can get at keeps the promise of its kind, so that no expression can panic.
enum class Kind : uint8_t {
  integer,  // Of a stated size, so that Go's result is the same on every computer.
  boolean,
  floating,  // Finite, and within the range of int32.
  string,    // Not empty.
  pointer,   // Not nil.
  slice,     // Not empty. Its capacity is one that the specification fixes.
  array,
  structure,
  map,        // Holds the key that `Generator::anchor_key` gives.
  channel,    // Has room for one value, and holds one.
  function,   // Not nil.
  any,        // Not nil.
  interface,  // Not nil. Has one method.
  link,       // A pointer to the struct that it is a field of. May be nil.
  raw,        // An unsafe.Pointer to an `element`.
  address,    // A uintptr that is the address of an `element` in a package-level variable.
  parameter,  // A type parameter.
};

struct Type;
using TypeList = std::vector<const Type*>;

struct Field {
  std::string name;
  const Type* type;
  std::string tag;
  bool is_embedded = false;
};

struct Type {
  Kind kind;
  std::string name;      // As Go spells it. Two types are identical exactly if these are equal.
  std::string untagged;  // The same without struct tags.
  std::string shape;     // The underlying type without struct tags.
  bool is_named = false;
  bool is_box = false;      // An instance of the prelude's generic type, with its methods.
  bool is_generic = false;  // Mentions a type parameter, and so means nothing outside its function.
  bool has_pointers = false;
  bool is_comparable = true;
  int scalars = 1;
  int length = 0;                 // Of an array; or an integer's bytes.
  const Type* element = nullptr;  // For an interface, its method's signature.
  const Type* key = nullptr;
  std::vector<Field> fields;
  TypeList parameters;
  TypeList results;
  TypeList members;  // What an `any` most often holds.
  std::string method;

  bool is(Kind other) const { return kind == other; }
  bool is_interface() const { return is(Kind::any) || is(Kind::interface); }
};

// The types of one program. Identical types are one object.
class Types {
 public:
  // The suffix ends each package-level name, to keep it apart from those of other programs in the file.
  explicit Types(std::string suffix) : suffix_(std::move(suffix)) {}

  const Type* integer(int bytes, bool is_signed);
  const Type* basic(Kind kind, const std::string& name);
  const Type* pointer(const Type* element);
  const Type* slice(const Type* element);
  const Type* array(const Type* element, int length);
  const Type* structure(const std::vector<Field>& fields);
  const Type* map(const Type* key, const Type* element);
  const Type* channel(const Type* element);
  const Type* function(const TypeList& parameters, const TypeList& results);
  const Type* box(const Type* element);

  // Each of these is a new type.
  const Type* named(const Type* underlying);
  const Type* any(const TypeList& members);
  const Type* interface(const Type* signature);
  const Type* list_node(const Type* payload);
  const Type* unsafe_reference(Kind kind, const Type* element);
  const Type* parameter();

  // The type with this tag on the first field of each struct that is spelled out in it.
  const Type* retagged(const Type* type, const std::string& tag);

  // The other types so far that differ only in names and tags, so that Go converts between them.
  TypeList twins(const Type* type) const;

  const std::deque<Type>& all() const { return all_; }
  const std::string& declarations() const { return declarations_; }
  std::string field_name(size_t index) const;

 private:
  const Type* intern(Type type);
  const Type* around(Kind kind, const std::string& prefix, const Type* element);
  Type* declare(Type type, const std::string& underlying);
  std::string next_name() const;

  std::string suffix_;
  std::deque<Type> all_;
  std::string declarations_;
};

}  // namespace vole::random
