// Lowers the body of one function. The members are spread over this folder's files as the comments say.
#pragma once

#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "ir/builder.h"
#include "lower/lowerer.h"

namespace vole::lower {

struct VariableUse;

// A value, or the address of one.
struct Operand {
  ir::Value* value = nullptr;
  const ir::Type* type = nullptr;
  bool is_address = false;
};

// Everything about a call except its arguments.
struct Callee {
  ir::Value* code = nullptr;      // Null if it has to be read from the closure.
  ir::Value* receiver = nullptr;  // Goes first.
  ir::Value* closure = nullptr;   // Goes last.
  const ir::Type* signature = nullptr;
  std::vector<ir::Value*> kept;  // Pointers that stay alive until the call returns.
};

class Body : public ir::Builder {
 public:
  using Value = ir::Value;
  using Values = std::vector<Value*>;
  using Type = ir::Type;
  using Expr = syntax::Expr;

  Body(Lowerer& lowerer, ir::Function& function, const Origin& origin, Body* outer = nullptr);
  ~Body();

  // body.cpp
  void lower_function(const syntax::Field* receiver, const syntax::FuncType& declared, const Type* signature,
                      const syntax::Block& statements);
  void lower_initializer(const std::vector<ir::Global*>& variables, const Expr& expr);
  void finish();
  Value* call_runtime(std::string_view name, Values arguments);
  void check_not_nil(Value* address);
  Values split(Value* result);  // The results of a call.
  Value* join(const Values& results);
  const Origin& origin() const { return origin_; }

  // calls.cpp
  Callee method_callee(Operand receiver, std::string_view name, std::string_view package);
  Callee closure_callee(Value* closure);
  Value* invoke(Callee callee, Values arguments, bool forwards_panic = false);
  void forward(const Callee& callee, Values arguments);  // The whole body of a wrapper.

  // interfaces.cpp
  Operand unbox_in_place(Value* data, const Type* type);

 private:
  // Sets the position of the instructions that are made while it lives.
  class At {
   public:
    At(Body& body, Position position) : body_(body), saved_(body.position) { body.position = position; }
    ~At() { body_.position = saved_; }

   private:
    Body& body_;
    Position saved_;
  };

  // body.cpp: variables, closures, and the ways out of a function.
  const Type* type_of(const types::Type* type) {
    return lowerer_.concrete.convert(type, *origin_.instantiation);
  }
  const Type* type_of(const Expr& expr) { return type_of(expr.type); }
  void check_runtime(Value* condition, std::string_view fault, Values arguments = {});
  Value* in_entry(const std::function<Value*()>& write);
  const VariableUse& variable_use();
  Value* declare(const types::Object* variable);
  Value* variable_address(types::Object& variable);
  Value* capture(Value* outer_value, const Type* pointee = nullptr);
  Value* make_closure(const Type* signature, const char* role, const std::function<void(Body&)>& write);
  Value* function_literal(const syntax::FuncLit& literal);
  Value* result_address(size_t index);
  void leave_function();
  void write_exit();
  Value* defer_frame();
  Value* claimed_panic();
  Value* is_reached(ir::Function* other);
  Value* program_recovers() { return is_reached(lowerer_.runtime_function("recoverPanic")); }
  // The runtime vouches for its own shift counts.
  bool is_runtime() const { return origin_.package && origin_.package->path == "runtime"; }
  Body& source_function() { return is_inside_outer_ ? outer_->source_function() : *this; }

  // expressions.cpp
  void hoist(const Expr* expr);
  void hoist(const std::vector<Expr*>& exprs);
  Value* value(const Expr& expr);
  Value* value_as(const Expr& expr, const Type* type);
  Value* evaluate(const Expr& expr,
                  const Type* type = nullptr);  // A whole expression: hoists its calls first.
  Value* compute(const Expr& expr);
  Values several_values(const Expr& expr);
  Value* constant_value(const types::Constant& constant, const Type* type);
  Value* name_value(const syntax::Name& name, const Type* type);
  Value* selector_value(const syntax::Selector& selector);
  Value* unary_value(const syntax::Unary& unary);
  Values receive(const syntax::Unary& unary);
  void condition(const Expr& expr, ir::Block* if_true, ir::Block* if_false);
  Value* select_value(Value* condition, const Type* type, const std::function<Value*()>& if_true);

  // places.cpp: fields, elements and slices.
  Operand operand(const Expr& expr);
  Value* read(const Operand& operand);
  Value* address_of(const Expr& expr);
  Value* readable_address(const Operand& operand);
  Operand dereference(const Operand& pointer);
  Operand walk_fields(Operand operand, const std::vector<uint32_t>& path);
  Operand indexed(const syntax::Index& index);
  Value* checked_bound(Value* bound, ir::Op comparison, Value* limit, const char* form);
  Value* slice_value(const syntax::Slice& slice);
  Value* whole_slice(const Type* type, Value* data, Value* length);

  // maps.cpp
  Value* make_map(const Type* type, Value* hint);
  Value* map_call(const char* name, Value* map, Value* key);
  Values map_lookup(Value* map, const Expr& index);

  // operators.cpp
  Value* binary_value(const syntax::Binary& binary);
  Value* right_operand(syntax::Operator op, const Expr& expr);
  Value* arithmetic(syntax::Operator op, Value* left, Value* right);
  Value* complex_arithmetic(syntax::Operator op, Value* left, Value* right);
  Value* concatenation(const syntax::Binary& binary);
  Value* comparison(const syntax::Binary& binary);
  Value* equals(Value* left, Value* right);
  Value* equals_in_memory(Value* left, Value* right, const Type* type);
  Value* is_nil(Value* value);

  // conversions.cpp
  Value* assignable(Value* value, const Type* type);
  Value* conversion(const Expr& operand, const Type* type);
  Value* to_unsafe(Value* pointer, const Type* type);
  Value* from_unsafe(Value* address, const Type* type);
  bool vouches_for_casts() const;
  Value* scratch();
  Value* borrowed_value(const Expr& expr);
  Value* slice_to_array(Value* slice, const Type* type);

  // interfaces.cpp
  Value* box(Value* value, const Type* interface);
  Value* method_holder(Value* interface);
  Value* has_type(Value* interface, const Type* type);
  Value* unbox(Value* interface, const Type* type);
  Value* assertion(const syntax::TypeAssert& assertion);
  Values tried_assertion(const syntax::TypeAssert& assertion);
  ir::Function* missing_method_fault(const Type* interface);

  // literals.cpp
  using ElementVisitor = std::function<void(size_t index, const Expr& element)>;
  void for_each_element(const syntax::CompositeLit& literal, const Type* type, const ElementVisitor& visit);
  Value* literal_value(const syntax::CompositeLit& literal, const Type* type);
  Value* new_literal(const syntax::CompositeLit& literal, const Type* type);
  Value* map_literal(const syntax::CompositeLit& literal, const Type* type);
  size_t insert_constant_entries(Value* map, std::span<Expr* const> elements);
  void fill(Value* zeroed, const syntax::CompositeLit& literal, const Type* type);
  void initialize(Value* zeroed, const Expr& expr, const Type* type);
  bool put_literal(ir::Data& data, uint64_t offset, const syntax::CompositeLit& literal, const Type* type);
  bool put_element(ir::Data& data, uint64_t offset, const Expr& element, const Type* type);
  Value* constant_copy(Value* value);
  Value* read_only(ir::Data data, const Type* type);

  // calls.cpp
  Value* call_value(const syntax::Call& call);
  Callee callee_of(const Expr& expr);
  ir::Function* declared_function(const syntax::Name& name);
  Callee callee_of_call(const syntax::Call& call);
  Values arguments_of(const syntax::Call& call, const Type* signature);
  Value* new_slice(const Type* type, const Values& elements);
  Callee capture_callee(const Callee& callee);
  Value* bound_method(const syntax::Selector& selector);
  Value* delayed_call(const syntax::Call& call, bool& may_recover);
  void go_statement(const syntax::GoStmt& statement);
  void defer_statement(const syntax::DeferStmt& statement);

  // special_calls.cpp: functions whose arguments must be known at build time.
  Value* special_call(const syntax::Call& call, const types::Object& function);
  ir::Function* known_callee(const Expr& expr);
  Value* new_interrupt(const syntax::Call& call);
  Value* inline_assembly(const syntax::Call& call);

  // builtins.cpp
  Value* builtin_call(const syntax::Call& call, types::Builtin builtin);
  Values builtin_arguments(const syntax::Call& call);
  Value* length_or_capacity(Value* value, uint32_t part);
  Value* checked_count(Value* count, uint64_t most, std::string_view fault);
  Value* make_value(const syntax::Call& call);
  Value* new_elements(const Type* element, Value* count);
  Value* append_zeros(const syntax::Call& call, const syntax::Call& make);
  Value* extended(Value* slice, Value* more);
  Value* append_call(const syntax::Call& call);
  Value* copy_call(Value* to, Value* from);
  void move_elements(Value* to, Value* from, Value* count, const Type* element);
  void clear_call(Value* container);
  void panic_call(const syntax::Call& call);
  void print_value(Value* value);
  Value* extreme(const syntax::Call& call, bool is_minimum);
  Value* unsafe_sequence(const syntax::Call& call);
  Value* offset_of(const syntax::Selector& selector);

  // statements.cpp
  void statements(const std::vector<syntax::Stmt*>& list);
  void statement(const syntax::Stmt* statement);
  void declaration(const syntax::VarDecl& declaration);
  void assignment(const std::vector<Expr*>& targets, const std::vector<Expr*>& sources);
  void assign_all(const std::vector<Expr*>& targets, const Values& values);
  void fix_operands(const Expr& target);
  const Type* target_type(const Expr& target);
  void assign(const Expr& target, Value* value);
  void update(const Expr& target, syntax::Operator op, const Expr* operand);
  void return_statement(const syntax::ReturnStmt& statement);
  void if_statement(const syntax::IfStmt& statement);
  void go_to(syntax::Branch branch, const syntax::Stmt* target);
  ir::Block* label_block(const syntax::Stmt* label);
  void send(const syntax::SendStmt& statement);
  Value* outgoing(Value* value);

  // loops.cpp
  void for_statement(const syntax::ForStmt& loop);
  std::vector<types::Object*> variables_to_renew(const syntax::ForStmt& loop);
  void range_statement(const syntax::RangeStmt& loop);
  void range_loop(const syntax::RangeStmt& loop, const std::function<Values(ir::Block* done)>& next);
  void counted_loop(const syntax::RangeStmt& loop, Value* count,
                    const std::function<Value*(Value*)>& element_at);
  void assign_range_variables(const syntax::RangeStmt& loop, const Values& values);
  void range_over_function(const syntax::RangeStmt& loop, Value* iterator);
  void leave_loop_body(std::function<void(Body&)> then);

  // switches.cpp
  std::vector<ir::Block*> choose_clause(const syntax::Stmt& statement,
                                        const std::vector<syntax::CaseClause>& clauses,
                                        const std::function<void(const Expr&, ir::Block*, ir::Block*)>& test);
  void switch_statement(const syntax::SwitchStmt& statement);
  void type_switch_statement(const syntax::TypeSwitchStmt& statement);
  void select_statement(const syntax::SelectStmt& statement);

  struct Capture {
    Value* outer = nullptr;
    const Type* pointee = nullptr;  // If set, what `outer` points to is captured.
  };
  struct Targets {
    ir::Block* break_to = nullptr;
    ir::Block* continue_to = nullptr;
  };
  // The body of a loop over a function becomes a closure. These are its ties to the function around it.
  struct LoopBody {
    const syntax::RangeStmt* loop = nullptr;
    Value* state = nullptr;
    Value* exit_number = nullptr;
    std::vector<std::function<void(Body&)>> exits;  // What the outer function does for each number.
  };

  Lowerer& lowerer_;
  Origin origin_;
  Body* outer_;
  bool is_inside_outer_ = false;  // Its return, defer and recover are those of the outer function.
  LoopBody* loop_body_ = nullptr;
  ir::Block* start_;  // The entry block stays open until finish(), and then jumps here.
  ir::Block* exit_ = nullptr;
  ir::Block* fallthrough_to_ = nullptr;
  std::unique_ptr<VariableUse> variable_use_;
  std::unordered_map<const types::Object*, Value*> variables_;
  std::unordered_map<const Expr*, Value*> evaluated_;
  // Fields being assigned to: the embedded pointer, already read, and the path from it.
  std::unordered_map<const Expr*, std::pair<Value*, std::vector<uint32_t>>> fixed_fields_;
  std::unordered_map<const syntax::Stmt*, Targets> targets_;
  std::unordered_map<const syntax::Stmt*, ir::Block*> labels_;
  std::vector<Capture> captures_;
  std::unordered_map<Value*, Value*> captured_;
  std::vector<ir::Field> closure_fields_;
  TypeList result_types_;
  Values result_slots_;
  Value* defer_frame_ = nullptr;
  Value* claimed_panic_ = nullptr;
  bool may_resume_ = false;
  int closure_count_ = 0;
};

// The name in `f`, `package.f` or `f[T]`, or null.
const syntax::Name* named_entity(const syntax::Expr& expr);

bool is_untyped_nil(const syntax::Expr& expr);

}  // namespace vole::lower
