// What every part of the analyzer needs, and the Checker in front of it.
#include "types/analyzer.h"

namespace vole::types {

void Analyzer::error(At at, std::string_view code, std::string_view format, Pieces pieces,
                     std::string_view hint) {
  report(diagnostics_, here_.file ? &package() : nullptr, here_.repeated_at ? here_.repeated_at : at.position,
         code, format, pieces, hint);
}

bool Analyzer::reject(Expr& expr, std::string_view code, std::string_view format, Pieces pieces) {
  error(expr, code, format, pieces);
  invalidate(expr);
  return false;
}

bool Analyzer::require_version(At at, int minor, std::string_view feature) {
  if (language_version() >= minor) return true;
  error(at, "language-version", "{} requires go1.{} or later (this file is go1.{})",
        {feature, minor, language_version()}, "raise the go line in go.mod, or the file's //go:build line");
  return false;
}

std::string Analyzer::line_of(Position position) const {
  const Location location = diagnostics_.sources().locate(position);
  return location.file ? location.file_and_line() : "the language";
}

void Analyzer::later(std::function<void()> task) {
  Context context = here_;
  // A function's scopes will be gone by then. Tasks inside functions judge types, and look up no names.
  if (std::exchange(context.function, nullptr)) context.scope = nullptr;
  postponed_.emplace_back(context, std::move(task));
}

void Analyzer::run_postponed() {
  while (!postponed_.empty()) {
    const auto [context, task] = std::move(postponed_.front());
    postponed_.pop_front();
    const Temporarily entered(here_, context);
    task();
  }
}

void Analyzer::set(Expr& expr, Mode mode, const Type* type) {
  const bool needs_type = mode >= Mode::type;
  expr.mode = needs_type && is_invalid(type) ? Mode::invalid : mode;
  expr.type = type;
  expr.constant = nullptr;
}

void Analyzer::set_constant(Expr& expr, const Type* type, Constant value) {
  set(expr, Mode::constant, type);
  expr.constant = &constants_.emplace_back(std::move(value));
}

Object* Analyzer::new_object(ObjectKind kind, Name& name, const Type* type) {
  name.declares = true;
  name.object = arena_.make<Object>(Object{
      .kind = kind, .name = name.text, .position = name.position, .package = &package(), .home = here_.file});
  if (type) give_type(name, type);
  return name.object;
}

void Analyzer::give_type(Name& name, const Type* type) {
  name.object->type = type;
  if (name.object->kind == ObjectKind::variable) set(name, Mode::variable, type);
}

void Analyzer::declare(Scope& scope, Object& object) {
  if (object.name == "_") return;
  if (const Object* earlier = scope.insert(&object)) {
    error(object.position, "redeclared", "{} redeclared in this block", {object.name},
          "the other declaration is at " + line_of(earlier->position));
    object.used = true;
  }
}

bool ConstantSet::Less::operator()(const Constant* a, const Constant* b) const {
  if (a->is_string() != b->is_string()) return b->is_string();
  if (a->is_bool() != b->is_bool()) return b->is_bool();
  return Constant::compare(*a, *b) < 0;
}

bool ConstantSet::insert(TypeSystem& types, const Expr& constant) {
  Types& earlier = seen_[constant.constant];
  for (const Type* type : earlier) {
    if (types.identical(type, constant.type)) return false;
  }
  earlier.push_back(constant.type);
  return true;
}

struct Checker::State {
  explicit State(Diagnostics& diagnostics) : analyzer(diagnostics) {}
  Analyzer analyzer;
};

Checker::Checker(Diagnostics& diagnostics) : state_(std::make_unique<State>(diagnostics)) {}

Checker::~Checker() = default;

Package* Checker::add_package(std::string path, std::vector<syntax::File*> files, const Importer& importer,
                              bool is_library) {
  return state_->analyzer.add_package(std::move(path), std::move(files), importer, is_library);
}

void Checker::check_package(Package& package) {
  state_->analyzer.check_package(static_cast<PackageScope&>(package));
}

void Checker::resolve(Object& object) {
  state_->analyzer.resolve(object);
  state_->analyzer.run_postponed();
}

void Checker::check_body(Object& function) {
  state_->analyzer.require_body(function, Severity::error);
  state_->analyzer.check_body(function);
  state_->analyzer.run_postponed();
}

const std::vector<Initializer>& Checker::initialization_order(Package& package) {
  return state_->analyzer.initialization_order(static_cast<PackageScope&>(package));
}

Object* Checker::lookup(Package& package, std::string_view name) {
  Object* object = static_cast<PackageScope&>(package).scope.find_here(name);
  if (object) resolve(*object);
  return object;
}

const Type* Checker::underlying(const Type* type) {
  const Type* structure = state_->analyzer.types().finite_underlying(type);
  state_->analyzer.run_postponed();
  return structure;
}

const std::vector<InterfaceMethod>& Checker::methods_of(const Interface& interface) {
  const TypeSet& set = state_->analyzer.types().type_set(interface);
  state_->analyzer.run_postponed();
  return set.methods;
}

}  // namespace vole::types
