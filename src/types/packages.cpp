// Declaring a package's names, and the checks that concern the whole package.
#include <array>

#include "syntax/literals.h"
#include "types/analyzer.h"

namespace vole::types {
namespace {

// They make promises about Go's own stacks and collector.
constexpr std::array<std::string_view, 4> runtime_pragmas{"go:systemstack", "go:nowritebarrier",
                                                          "go:nowritebarrierrec", "go:yeswritebarrierrec"};

// The T of a receiver *T[P], or of an alias for one of these.
const Name* base_name(const Expr* type) {
  type = syntax::unparen(type);
  if (const auto* star = type->as<syntax::Unary>()) type = syntax::unparen(star->operand);
  if (const auto* index = type->as<syntax::Index>()) type = index->operand;
  return type->as<Name>();
}

// Whether a pragma binds the function to a symbol that is defined elsewhere.
bool is_external(const syntax::FuncDecl& declaration, const syntax::File& file) {
  for (const syntax::Pragma& pragma : declaration.pragmas) {
    for (const char* word : {"export ", "go:export ", "go:extern", "go:linkname ", "go:wasmimport "}) {
      if (pragma.text.starts_with(word)) return true;
    }
  }
  return std::ranges::any_of(file.linknames, [&](const syntax::Pragma& pragma) {
    std::string_view rest = pragma.text.substr(std::string_view("go:linkname").size());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    return rest.substr(0, rest.find_first_of(" \t")) == declaration.name->text;
  });
}

}  // namespace

PackageScope* Analyzer::add_package(std::string path, std::vector<syntax::File*> files,
                                    const Checker::Importer& importer, bool is_library) {
  auto* added = arena_.make<PackageScope>(&universe_.scope);
  added->path = std::move(path);
  added->files = std::move(files);
  added->is_library = is_library;

  for (const syntax::File* file : added->files) {
    added->file_scopes.push_back(arena_.make<FileScope>(added, file));
    const Temporarily entered(here_, Context{.file = added->file_scopes.back()});
    if (const Name* name = file->package_name; name && added->name.empty()) {
      added->name = name->text;
      if (name->text == "_") error(*name, "package-name", "invalid package name _");
    }
    for (const syntax::ImportDecl* declaration : file->imports) add_import(*declaration, importer);
    for (syntax::Decl* declaration : file->declarations) add_declaration(*declaration);
  }
  for (Object* object : added->objects) {
    if (object->kind == ObjectKind::function) attach_method(*object);
  }
  return added;
}

void Analyzer::add_import(const syntax::ImportDecl& declaration, const Checker::Importer& importer) {
  if (!declaration.path || declaration.path->malformed) return;
  const std::string& path = *arena_.make<std::string>(syntax::string_value(declaration.path->text));
  if (path == "C") {
    add_c_import(declaration);
    return;
  }
  Package* imported = path == "unsafe" ? &universe_.unsafe : importer(path);
  if (imported && imported != &universe_.unsafe && std::ranges::count(package().imports, imported) == 0) {
    package().imports.push_back(imported);
  }

  Name* local = declaration.local_name;
  auto* object = arena_.make<Object>(Object{.kind = ObjectKind::package_name,
                                            .position = local ? local->position : declaration.path->position,
                                            .package = &package(),
                                            .type = invalid_type(),
                                            .imported = imported,
                                            .used = !imported});
  if (local) {
    object->name = local->text;
  } else {
    object->name = imported ? imported->name : std::string_view(path).substr(path.rfind('/') + 1);
  }
  if (object->name == "_") return;
  if (object->name == "init") {
    error(object->position, "init-declaration", "cannot import package as init: init must be a function");
    return;
  }
  here_.file->imports.push_back(object);
  if (object->name != ".") {
    declare(here_.file->scope, *object);
  } else if (!imported) {
    here_.file->lacks_names = true;
  } else {
    for (Object* member : static_cast<PackageScope*>(imported)->scope.objects()) {
      if (!syntax::is_exported(member->name) || !here_.file->scope.insert(member)) continue;
      error(object->position, "redeclared", "{} redeclared in this block", {member->name});
    }
  }
}

// C.name stands for the declaration _Cgo_name, which cgo has added to this package unless it found errors.
void Analyzer::add_c_import(const syntax::ImportDecl& declaration) {
  if (declaration.local_name) error(*declaration.local_name, "package-name", "cannot rename import \"C\"");
  here_.file->scope.insert(arena_.make<Object>(Object{.kind = ObjectKind::package_name,
                                                      .name = "C",
                                                      .position = declaration.path->position,
                                                      .package = &package(),
                                                      .type = invalid_type(),
                                                      .imported = &package()}));
}

void Analyzer::add_declaration(syntax::Decl& declaration) {
  const auto add_all = [&](ObjectKind kind, const std::vector<Name*>& names) {
    for (size_t i = 0; i < names.size(); ++i) add_package_object(kind, *names[i], declaration, i);
  };
  if (const auto* constants = declaration.as<syntax::ConstDecl>()) {
    add_all(ObjectKind::constant, constants->names);
  } else if (const auto* variables = declaration.as<syntax::VarDecl>()) {
    add_all(ObjectKind::variable, variables->names);
  } else if (const auto* type = declaration.as<syntax::TypeDecl>()) {
    prepare_type(*add_package_object(ObjectKind::type_name, *type->name, declaration, 0), *type);
  } else if (const auto* function = declaration.as<syntax::FuncDecl>()) {
    add_package_object(ObjectKind::function, *function->name, declaration, 0);
  }
}

Object* Analyzer::add_package_object(ObjectKind kind, Name& name, const syntax::Decl& declaration,
                                     size_t index) {
  Object* object = new_object(kind, name);
  object->package_level = true;
  object->declaration = &declaration;
  object->file = here_.file->file;
  object->index = index;
  object->resolution = Progress::not_started;
  package().objects.push_back(object);

  const auto* function = declaration.as<syntax::FuncDecl>();
  if (function && function->receiver) return object;
  if (function && name.text == "init") {
    package().init_functions.push_back(object);
  } else if (!function && (name.text == "init" || (name.text == "main" && package().name == "main"))) {
    error(name, "init-declaration", "cannot declare {}: it must be a function", {name.text});
  } else {
    declare(package().scope, *object);
  }
  return object;
}

// Goes by names alone, so that nothing is resolved. resolve_receiver reports a receiver that is wrong.
void Analyzer::attach_method(Object& method) {
  const syntax::Field* receiver = method.declaration->to<syntax::FuncDecl>().receiver;
  if (!receiver || method.name == "_") return;
  const Scope& scope = method.home->package->scope;
  const Name* name = base_name(receiver->type);
  // The count ends a cycle of aliases.
  for (size_t steps = scope.objects().size(); name && steps > 0; --steps) {
    const Object* base = scope.find_here(name->text);
    if (!base || base->kind != ObjectKind::type_name) return;
    const auto& declaration = base->declaration->to<syntax::TypeDecl>();
    if (!declaration.is_alias) {
      const_cast<Named*>(base->type->as<Named>())->methods.push_back(&method);
      return;
    }
    name = base_name(declaration.type);
  }
}

void Analyzer::check_package(PackageScope& checked) {
  if (std::exchange(checked.is_checked, true)) return;
  const size_t earlier_errors = diagnostics_.error_count();
  for (Object* object : checked.objects) {
    const Temporarily entered(here_, context_of(*object));
    resolve(*object);
    if (object->kind == ObjectKind::variable) check_initializer(*object);
    if (object->kind == ObjectKind::function) check_function_declaration(*object);
    if (const Named* named = object->type->as<Named>(); named && named->name == object) {
      resolve_constraints(*named);
      check_finite(*named);
      check_method_names(*named);
    }
    run_postponed();
  }
  for (Object* object : checked.objects) {
    if (object->kind == ObjectKind::function) check_body(*object);
    run_postponed();
  }
  initialization_order(checked);
  for (FileScope* file : checked.file_scopes) {
    const Temporarily entered(here_, Context{.file = file});
    check_import_conflicts(*file);
    check_unused_imports(*file);
  }
  // What follows is about the program as a whole, and means little while it has errors.
  if (diagnostics_.error_count() > earlier_errors) return;
  check_instantiations(checked);
  for (const Object* object : checked.objects) {
    if (object->kind == ObjectKind::function || object->kind == ObjectKind::variable) require_size(*object);
  }
}

void Analyzer::check_import_conflicts(const FileScope& file) {
  for (Object* imported : file.scope.objects()) {
    const Object* declared = file.package->scope.find_here(imported->name);
    if (!declared) continue;
    const Package* source =
        imported->kind == ObjectKind::package_name ? imported->imported : imported->package;
    if (!source) continue;
    error(declared->position, "redeclared", "{} already declared through import of package \"{}\"",
          {declared->name, source->path});
  }
}

void Analyzer::check_unused_imports(const FileScope& file) {
  for (const Object* import : file.imports) {
    if (import->used) continue;
    const bool is_renamed = import->name != "." && import->name != import->imported->name;
    error(import->position, "unused-import", "\"{}\" imported{}{} and not used",
          {import->imported->path, is_renamed ? " as " : "", is_renamed ? import->name : ""});
  }
}

void Analyzer::check_method_names(const Named& type) {
  Scope names;
  const Struct* structure = types_.underlying(&type)->as<Struct>();
  for (Object* method : type.methods) {
    if (const Object* earlier = names.insert(method)) {
      error(method->position, "redeclared", "method {}.{} already declared at {}",
            {type.name->name, method->name, line_of(earlier->position)});
    }
    if (!structure) continue;
    for (const Field& field : structure->fields) {
      if (!same_name(field.name, field.package, method->name, method->package)) continue;
      error(method->position, "redeclared", "field and method with the same name {}", {method->name},
            "the field is at " + line_of(field.position));
    }
  }
}

void Analyzer::check_function_declaration(Object& function) {
  const auto& declaration = function.declaration->to<syntax::FuncDecl>();
  const bool is_generic = !declaration.type_parameters.empty();
  const bool is_entry = !declaration.receiver &&
                        (function.name == "init" || (function.name == "main" && package().name == "main"));
  if (is_entry && is_generic) {
    error(declaration.type_parameters[0].position, "init-declaration", "func {} must have no type parameters",
          {function.name});
  }
  if (is_entry && !(declaration.signature->parameters.empty() && declaration.signature->results.empty())) {
    error(function.position, "init-declaration", "func {} must have no arguments and no return values",
          {function.name});
  }
  for (const syntax::Pragma& pragma : declaration.pragmas) {
    const std::string_view word = pragma.text.substr(0, pragma.text.find_first_of(" \t"));
    if (std::ranges::count(runtime_pragmas, word) == 0 || package().is_library || package().path == "runtime")
      continue;
    error(pragma.position, "misplaced-pragma", "//{} only allowed in runtime", {word});
  }
  if (declaration.body) return;
  if (is_generic || is_entry) {
    error(function.position, "missing-body", "{} must have a body",
          {is_generic ? "a generic function" : function.name});
  } else {
    require_body(function, Severity::warning);
  }
}

void Analyzer::require_body(const Object& function, Severity severity) {
  const auto& declaration = function.declaration->to<syntax::FuncDecl>();
  if (declaration.body || function.home->package->is_library || is_external(declaration, *function.file))
    return;
  const bool is_reached = severity == Severity::error;
  diagnostics_.report({severity, function.position,
                       is_reached ? "the program uses " + std::string(function.name) + ", which has no body"
                                  : "missing function body",
                       "missing-body",
                       "for a function that is written in C or assembly, name its symbol with //export"});
}

// Of a variable, or of a function's parameters and results together.
void Analyzer::require_size(const Object& object) {
  constexpr int64_t largest_frame = int64_t{1} << 30;
  const bool is_function = object.kind == ObjectKind::function;
  Types held = is_function ? components_of(object.type) : Types{object.type};
  if (object.receiver) held.push_back(object.receiver);
  int64_t size = 0;
  for (const Type* type : held) size += types_.layout_of(type).value_or(Layout()).size;
  if (is_function && size > largest_frame) {
    error(object.position, "too-large", "stack frame too large: parameters and results take more than 1 GiB");
  } else if (size >= Layout::too_large) {
    error(object.position, "too-large", "{} is too large (2 GiB or more)", {object.name});
  }
}

}  // namespace vole::types
