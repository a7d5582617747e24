#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "types/object.h"

namespace vole::types {

// The names that one block declares.
class Scope {
 public:
  explicit Scope(const Scope* parent = nullptr) : parent_(parent) {}

  Object* find_here(std::string_view name) const;
  Object* find(std::string_view name) const;  // Here or in an enclosing block.
  // Returns the object that has the name already, and then adds nothing.
  Object* insert(Object* object);
  const std::vector<Object*>& objects() const { return objects_; }

 private:
  const Scope* parent_;
  std::vector<Object*> objects_;
  std::unordered_map<std::string_view, Object*> index_;  // Empty while a search is quicker.
};

// A type argument that mentions a type parameter, for finding instantiation that never ends.
struct InstantiationEdge {
  const TypeParameter* from = nullptr;
  const TypeParameter* to = nullptr;
  bool grows = false;  // The argument is more than the parameter itself.
  Position position;
};

struct PackageScope : Package {
  explicit PackageScope(const Scope* universe) : scope(universe) {}

  Scope scope;
  bool is_library = false;
  bool is_checked = false;
  std::vector<FileScope*> file_scopes;
  std::vector<Object*> objects;  // All that its top level declares, methods and blanks too, in source order.
  std::vector<InstantiationEdge> instantiations;
  std::optional<std::vector<Initializer>> initializers;
};

struct FileScope {
  FileScope(PackageScope* owner, const syntax::File* source)
      : package(owner), file(source), scope(&owner->scope) {}

  PackageScope* package;
  const syntax::File* file;
  Scope scope;
  std::vector<Object*> imports;  // Those with a dot too.
  bool lacks_names = false;      // A dot import failed.
};

// The predeclared names, and package unsafe.
struct Universe {
  explicit Universe(Arena& arena);

  Scope scope;
  PackageScope unsafe{nullptr};
  const Type* any = nullptr;
  const Type* comparable = nullptr;
  const Object* iota = nullptr;
};

}  // namespace vole::types
