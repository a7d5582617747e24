// The checker's inside: one pass over declarations, expressions and statements.
//
// Nothing is worked out before it is needed. A defined type exists as soon as its name does, and its
// underlying type is evaluated on first use, so declarations may mention each other in any order: a cycle
// is an error exactly when something needs its own result. Rules that only judge a type, and would need its
// structure too early, wait in a queue (see `later`).
//
// An expression's node carries its mode, type and value. After an error its mode is `invalid`, and whatever
// contains it fails without a further message.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "types/checker.h"
#include "types/constant.h"
#include "types/reporter.h"
#include "types/scope.h"
#include "types/type_system.h"

namespace vole::types {

using syntax::Expr;
using syntax::Mode;
using syntax::Name;
using syntax::Operator;
using syntax::Stmt;
using Exprs = std::vector<Expr*>;

inline bool is_valid(const Expr& expr) { return expr.mode != Mode::invalid; }
inline bool is_constant(const Expr& expr) { return expr.mode == Mode::constant; }
inline bool is_blank(const Expr& expr) {
  const Name* name = syntax::unparen(&expr)->as<Name>();
  return name && name->text == "_";
}
inline bool is_generic_function(const Expr& expr) {
  const Signature* signature = expr.mode == Mode::value ? expr.type->as<Signature>() : nullptr;
  return signature && !signature->type_parameters.empty();
}
inline bool is_comparison(Operator op) { return op >= Operator::equal && op <= Operator::greater_equal; }
inline bool is_receive(const Expr& expr) {
  const auto* unary = syntax::unparen(&expr)->as<syntax::Unary>();
  return unary && unary->op == Operator::receive;
}
// The built-in function that the call calls, if any.
Builtin builtin_of(const syntax::Call& call);

// Gives a variable a value until the end of the enclosing block.
template <class T>
class Temporarily {
 public:
  Temporarily(T& variable, T value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  ~Temporarily() { variable_ = std::move(saved_); }
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;

 private:
  T& variable_;
  T saved_;
};

// The constants of one switch or map literal.
class ConstantSet {
 public:
  // False if a constant of the same type and value is there already.
  bool insert(TypeSystem& types, const Expr& constant);

 private:
  struct Less {
    bool operator()(const Constant* a, const Constant* b) const;
  };
  std::map<const Constant*, Types, Less> seen_;
};

class Analyzer final : public Resolver {
 public:
  explicit Analyzer(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  PackageScope* add_package(std::string path, std::vector<syntax::File*> files,
                            const Checker::Importer& importer, bool is_library);
  void check_package(PackageScope& package);
  void check_body(Object& function);
  void require_body(const Object& function, Severity severity);
  const std::vector<Initializer>& initialization_order(PackageScope& package);
  void run_postponed();
  TypeSystem& types() { return types_; }

  void resolve(Object& object) override;
  void resolve_underlying(const Named& origin) override;
  void resolve_constraints(const Named& origin) override;
  void check_finite(const Named& origin) override;

 private:
  struct Function {
    const Signature* signature = nullptr;
    const syntax::FuncType* syntax = nullptr;
    std::vector<Object*> variables;  // Those that must be used.
  };

  // Where in the program the checker is.
  struct Context {
    FileScope* file = nullptr;
    Scope* scope = nullptr;
    Object* declaration = nullptr;  // The package-level object that collects references.
    Function* function = nullptr;
    const Constant* iota = nullptr;
    Position repeated_at;  // Errors in an implicitly repeated constant expression point here.
    const TypeParameters* type_parameters = nullptr;  // Of the enclosing generic function or method.
    bool saw_call = false;                            // Or a receive: len and cap are then not constant.
  };

  // Opens a block until the end of the enclosing C++ block.
  class Block {
   public:
    explicit Block(Analyzer& analyzer)
        : scope_(analyzer.here_.scope), entered_(analyzer.here_.scope, &scope_) {}

   private:
    Scope scope_;
    Temporarily<Scope*> entered_;
  };

  enum class Fit : uint8_t { fits, wrong_kind, overflows, truncated };

  // analyzer.cpp
  void error(At at, std::string_view code, std::string_view format, Pieces pieces = {},
             std::string_view hint = {});
  // Reports at the expression and makes it invalid. Returns false.
  bool reject(Expr& expr, std::string_view code, std::string_view format, Pieces pieces = {});
  bool require_version(At at, int minor, std::string_view feature);
  std::string line_of(Position position) const;
  void later(std::function<void()> task);
  PackageScope& package() const { return *here_.file->package; }
  int language_version() const { return here_.file->file->language_version; }
  static void set(Expr& expr, Mode mode, const Type* type);
  static void invalidate(Expr& expr) { set(expr, Mode::invalid, invalid_type()); }
  void set_constant(Expr& expr, const Type* type, Constant value);
  Object* new_object(ObjectKind kind, Name& name, const Type* type = nullptr);
  static void give_type(Name& name, const Type* type);
  void declare(Scope& scope, Object& object);

  // packages.cpp
  void add_import(const syntax::ImportDecl& declaration, const Checker::Importer& importer);
  void add_c_import(const syntax::ImportDecl& declaration);
  void add_declaration(syntax::Decl& declaration);
  Object* add_package_object(ObjectKind kind, Name& name, const syntax::Decl& declaration, size_t index);
  void attach_method(Object& method);
  void check_import_conflicts(const FileScope& file);
  void check_unused_imports(const FileScope& file);
  void check_method_names(const Named& type);
  void check_function_declaration(Object& function);
  void require_size(const Object& object);

  // declarations.cpp
  Context context_of(Object& object);
  void prepare_type(Object& object, const syntax::TypeDecl& declaration);
  TypeParameters new_type_parameters(const std::vector<syntax::Field>& fields, const Named* owner);
  void declare_type_parameters(const TypeParameters& parameters);
  void check_constraints(const std::vector<syntax::Field>& fields);
  void resolve_alias(Object& object);
  void resolve_constant(Object& object, const syntax::ConstDecl& declaration);
  void check_constant_count(const syntax::ConstDecl& declaration);
  void resolve_variable(Object& variable);
  void check_initializer(Object& variable);
  void resolve_function(Object& function);
  void resolve_receiver(Object& method, const syntax::Field& receiver);
  const Type* check_generic_receiver(Object& method, syntax::Index& written);
  void check_local_declaration(syntax::Decl& declaration);
  void check_local_type(syntax::TypeDecl& declaration);

  // cycles.cpp
  void report_cycle(std::span<Object* const> cycle);
  void report_cycle_through(const std::vector<Object*>& stack, const Object& repeated);
  void check_held_types(const Type* type, const Named& holder);
  void check_unnamed_recursion(const Type* type, std::vector<Object*>& embedding);
  void note_instantiation(At at, const TypeParameters& parameters, const Types& arguments);
  void note_mentions(const Type* type, InstantiationEdge edge);
  void check_instantiations(const PackageScope& package);

  // type_expressions.cpp. On an error these return the invalid type.
  const Type* check_type(Expr& expr);
  const Type* check_value_type(Expr& expr);  // Not a constraint.
  const Type* check_possibly_generic_type(Expr& expr);
  const Type* evaluate_type(Expr& expr);
  void require_value_type(const Expr& expr);
  static const TypeParameters* parameters_of_generic_type(const Expr& expr);
  const Type* instantiate_type(syntax::Index& index);
  std::optional<Types> check_type_arguments(const Exprs& arguments);
  void verify_instance(const Expr& use, const TypeParameters& parameters, const Types& arguments);
  const Type* check_array_type(syntax::ArrayType& array);
  const Type* check_map_type(syntax::MapType& map);
  const Type* check_chan_type(syntax::ChanType& chan);
  const Type* check_struct_type(syntax::StructType& written);
  void check_embedded_field(const Expr& written);
  Signature* check_signature(syntax::FuncType& written, Scope& names);
  Types check_parameters(const std::vector<syntax::Field>& fields, Scope& names, bool* variadic);

  // interfaces.cpp
  const Type* check_interface_type(syntax::InterfaceType& written);
  const Type* check_element(Expr& expr);
  void check_union_terms(const Exprs& written, const Union& alternatives);
  void check_embedded_methods(const syntax::InterfaceType& written, const Interface& interface);

  // expressions.cpp. Those that return bool say whether the expression is valid.
  void check_any(Expr& expr);  // Also types, built-ins, generic functions and any number of results.
  void evaluate(Expr& expr);
  bool may_nest(const Expr& expr);
  bool check_value(Expr& expr);
  bool check_value_or_type(Expr& expr);
  bool require_value(Expr& expr);  // Exactly one, which may still be a generic function.
  bool require_instantiated(Expr& expr);
  // The values of a list. One call with several results gives a node for each.
  Exprs check_values(const Exprs& list);
  Expr* new_value(const Expr& source, const Type* type);
  void check_for_errors(const Exprs& list);  // What an error has left without a purpose.
  Object* find_object(Name& name);
  void use_object(Name& name, Object& object);
  void note_reference(Object& object);
  void check_literal(syntax::BasicLit& literal);
  void check_function_literal(syntax::FuncLit& literal);
  bool check_qualified_name(syntax::Selector& selector);
  void check_selector(syntax::Selector& selector);
  void report_missing_member(const syntax::Selector& selector, const Member& member);
  void check_type_assertion(syntax::TypeAssert& assertion);
  bool require_interface(Expr& operand);
  bool can_hold(const Type* interface, const Type* type, std::string* why);

  // composite_literals.cpp
  void check_composite_literal(syntax::CompositeLit& literal, const Type* implied);
  void check_literal_part(Expr& part, const Type* type, std::string_view use);
  void check_keyed_fields(syntax::CompositeLit& literal, const Type* type, const Struct& structure);
  void check_ordered_fields(syntax::CompositeLit& literal, const Type* type, const Struct& structure);
  int64_t check_indexed_elements(syntax::CompositeLit& literal, const Type* element,
                                 std::optional<int64_t> length);
  void check_map_elements(syntax::CompositeLit& literal, const Map& map);

  // indexing.cpp
  void check_index_expression(syntax::Index& index);
  void check_element_access(syntax::Index& index);
  void check_slice_expression(syntax::Slice& slice);
  // The index must be below `limit`. The result is its value if it is a valid constant.
  std::optional<int64_t> check_index(Expr& index, std::optional<int64_t> limit);
  bool require_index(Expr& index, std::string_view what);
  const Array* array_behind(const Type* structure);  // An array, or a pointer to one.

  // operators.cpp
  void check_unary(syntax::Unary& unary);
  void check_dereference(syntax::Unary& unary);
  void fold_unary(syntax::Unary& unary);
  const Type* channel_element(Expr& channel, syntax::ChanDirection direction, std::string_view action);
  void apply_binary(syntax::Binary& binary);  // Its operands have been checked.
  void apply_shift(syntax::Binary& shift);
  bool check_shift_count(Expr& count);
  void apply_comparison(syntax::Binary& comparison);
  bool match_operands(At at, Expr& left, Expr& right);
  bool require_comparable(At at, Operator op, const Expr& left, const Expr& right);
  void set_folded(Expr& expr, const Type* type, Constant value);

  // conversions.cpp
  static Fit fit_constant(const Constant& value, const Type* basic_type);
  Fit fit_untyped(const Expr& expr, const Type* target);
  void report_misfit(Expr& expr, Fit fit, const Type* target);
  bool settle(Expr& expr, const Type* target);  // Gives an untyped expression its final type.
  void round_constant(Expr& expr);
  bool convert_untyped(Expr& expr, const Type* target);
  bool give_default_type(Expr& expr, std::string_view use);
  bool assign(Expr& value, const Type* target, std::string_view use);
  void check_conversion(syntax::Call& call);
  void convert_constant(syntax::Call& call, Expr& operand, const Type* target);
  bool convert_value(Expr& operand, const Type* target);

  // calls.cpp
  void check_call(syntax::Call& call);
  bool check_argument_count(const syntax::Call& call, const Signature& signature, const Exprs& arguments);
  bool infer_call(syntax::Call& call, const Signature& signature, const Exprs& arguments);
  void check_function_instance(syntax::Index& index);
  bool infer_function_value(Expr& function, const Type* target);
  void instantiate_function(Expr& function, const Types& arguments);

  // builtins.cpp
  void check_builtin_call(syntax::Call& call);
  void check_builtin(syntax::Call& call, const Exprs& arguments);
  void check_append(syntax::Call& call, const Exprs& arguments);
  void check_length(syntax::Call& call, Expr& operand);
  void check_complex(syntax::Call& call, Expr& real, Expr& imaginary);
  void check_complex_part(syntax::Call& call, Expr& operand);
  void check_copy(syntax::Call& call, Expr& destination, Expr& source);
  void check_delete(Expr& map, Expr& key);
  void check_printed(Expr& argument);
  const Type* slice_element(const Type* type);
  void check_make(syntax::Call& call);
  void check_new(syntax::Call& call);
  void check_extremum(syntax::Call& call, const Exprs& arguments);
  bool is_bytes_or_string(const Type* type);

  // unsafe.cpp
  void check_unsafe_call(syntax::Call& call, const Exprs& arguments);
  void check_offsetof(syntax::Call& call);
  void set_size(syntax::Call& call, std::optional<int64_t> size);

  // assignments.cpp
  // As many values as wanted, with null for each that has an error.
  Exprs check_right_side(At at, const Exprs& list, size_t wanted);
  void initialize(Name& variable, Expr* value, std::string_view use);
  void initialize_all(const std::vector<Name*>& variables, const Exprs& values);
  const Type* check_target(Expr& target);  // Null for a blank.
  void assign_to(Expr& target, const Type* type, Expr* value);
  void check_assignment(syntax::AssignStmt& statement);
  void check_short_declaration(syntax::AssignStmt& statement);
  void check_operation_assignment(syntax::AssignStmt& statement);
  bool require_assignable_place(Expr& target);
  void declare_variable(Object& variable);
  void check_return(syntax::ReturnStmt& statement);

  // statements.cpp
  void check_function(const Signature& signature, const syntax::FuncType& written, syntax::Block& body);
  void check_statements(const std::vector<Stmt*>& statements);
  void check_statement(Stmt* statement);
  void check_expression_statement(Expr& expr);
  void check_suspended_call(Expr& expr, std::string_view keyword);
  void check_send(syntax::SendStmt& send);
  void check_inc_dec(syntax::IncDecStmt& statement);
  void check_condition(Expr* condition, std::string_view keyword);
  void check_range(syntax::RangeStmt& loop);
  std::optional<Types> iteration_types(Expr& range);
  std::optional<Types> yielded_types(Expr& range, const Signature& function);

  // switches.cpp
  void check_switch(syntax::SwitchStmt& statement);
  void check_case(Expr& value, Expr& subject, ConstantSet& seen);
  void check_type_switch(syntax::TypeSwitchStmt& statement);
  const Type* check_type_case(Expr& written, const Expr& subject, Types& seen);
  void check_select(syntax::SelectStmt& statement);
  void check_default(Position clause, Position& earlier);

  Diagnostics& diagnostics_;
  Arena arena_;
  Universe universe_{arena_};
  TypeSystem types_{arena_, *this};
  std::deque<Constant> constants_;
  Tuple no_results_;
  Context here_;
  std::deque<std::pair<Context, std::function<void()>>> postponed_;
  std::vector<Object*> resolving_;
  std::vector<Object*> measuring_;                               // The types that check_finite is inside.
  std::map<const Named*, TypeParameters> enclosing_parameters_;  // Of local types.
  std::set<const Named*> embedded_interfaces_;  // Those that check_unnamed_recursion has entered.
  int depth_ = 0;                               // Of nested expressions, across declarations.
};

}  // namespace vole::types
