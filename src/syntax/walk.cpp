#include "syntax/walk.h"

namespace vole::syntax {
namespace {

class Walker {
 public:
  explicit Walker(const std::function<bool(const Node&)>& visit) : visit_(visit) {}

  void enter(const Node* node) {
    if (node == nullptr || !visit_(*node)) return;
    if (node->kind <= Kind::chan_type) {
      expression(*node);
    } else if (node->kind <= Kind::select_stmt) {
      statement(*node);
    } else {
      declaration(*node);
    }
  }

 private:
  void enter(const CaseClause& clause) { all(clause.values, clause.body); }
  void enter(const CommClause& clause) { all(clause.communication, clause.body); }

  // The type and tag that several fields share are visited once, after the last name.
  void enter(const std::vector<Field>& fields) {
    for (size_t index = 0; index < fields.size(); ++index) {
      const Field& field = fields[index];
      enter(field.name);
      if (index + 1 == fields.size() || fields[index + 1].type != field.type) all(field.type, field.tag);
    }
  }

  template <class T>
  void enter(const std::vector<T>& children) {
    for (const T& child : children) enter(child);
  }

  template <class... Children>
  void all(const Children&... children) {
    (enter(children), ...);
  }

  // Visits the given members of a node of type T.
  template <class T, class... Members>
  void members(const Node& node, Members T::*... member) {
    all(node.to<T>().*member...);
  }

  void expression(const Node& node) {
    switch (node.kind) {
      case Kind::composite_lit: members(node, &CompositeLit::literal_type, &CompositeLit::elements); break;
      case Kind::key_value: members(node, &KeyValue::key, &KeyValue::value); break;
      case Kind::func_lit: members(node, &FuncLit::signature, &FuncLit::body); break;
      case Kind::paren: members(node, &Paren::inner); break;
      case Kind::selector: members(node, &Selector::operand, &Selector::name); break;
      case Kind::index: members(node, &Index::operand, &Index::indices); break;
      case Kind::slice: members(node, &Slice::operand, &Slice::low, &Slice::high, &Slice::max); break;
      case Kind::type_assert: members(node, &TypeAssert::operand, &TypeAssert::asserted); break;
      case Kind::call: members(node, &Call::callee, &Call::arguments); break;
      case Kind::unary: members(node, &Unary::operand); break;
      case Kind::binary: members(node, &Binary::left, &Binary::right); break;
      case Kind::array_type: members(node, &ArrayType::length, &ArrayType::element); break;
      case Kind::slice_type: members(node, &SliceType::element); break;
      case Kind::dots_type: members(node, &DotsType::element); break;
      case Kind::struct_type: members(node, &StructType::fields); break;
      case Kind::interface_type: members(node, &InterfaceType::elements); break;
      case Kind::func_type: members(node, &FuncType::parameters, &FuncType::results); break;
      case Kind::map_type: members(node, &MapType::key, &MapType::element); break;
      case Kind::chan_type: members(node, &ChanType::element); break;
      default: break;
    }
  }

  void statement(const Node& node) {
    switch (node.kind) {
      case Kind::labeled_stmt: members(node, &LabeledStmt::label, &LabeledStmt::statement); break;
      case Kind::block: members(node, &Block::statements); break;
      case Kind::expr_stmt: members(node, &ExprStmt::expr); break;
      case Kind::send_stmt: members(node, &SendStmt::channel, &SendStmt::value); break;
      case Kind::decl_stmt: members(node, &DeclStmt::declarations); break;
      case Kind::assign_stmt: members(node, &AssignStmt::left, &AssignStmt::right); break;
      case Kind::inc_dec_stmt: members(node, &IncDecStmt::operand); break;
      case Kind::branch_stmt: members(node, &BranchStmt::label); break;
      case Kind::go_stmt: members(node, &GoStmt::call); break;
      case Kind::defer_stmt: members(node, &DeferStmt::call); break;
      case Kind::return_stmt: members(node, &ReturnStmt::results); break;
      case Kind::if_stmt:
        members(node, &IfStmt::init, &IfStmt::condition, &IfStmt::then, &IfStmt::otherwise);
        break;
      case Kind::for_stmt:
        members(node, &ForStmt::init, &ForStmt::condition, &ForStmt::post, &ForStmt::body);
        break;
      case Kind::range_stmt: members(node, &RangeStmt::variables, &RangeStmt::range, &RangeStmt::body); break;
      case Kind::switch_stmt:
        members(node, &SwitchStmt::init, &SwitchStmt::subject, &SwitchStmt::clauses);
        break;
      case Kind::type_switch_stmt:
        members(node, &TypeSwitchStmt::init, &TypeSwitchStmt::variable, &TypeSwitchStmt::subject,
                &TypeSwitchStmt::clauses);
        break;
      case Kind::select_stmt: members(node, &SelectStmt::clauses); break;
      default: break;
    }
  }

  void declaration(const Node& node) {
    switch (node.kind) {
      case Kind::import_decl: members(node, &ImportDecl::local_name, &ImportDecl::path); break;
      case Kind::const_decl: members(node, &ConstDecl::names, &ConstDecl::type, &ConstDecl::values); break;
      case Kind::var_decl: members(node, &VarDecl::names, &VarDecl::type, &VarDecl::values); break;
      case Kind::type_decl:
        members(node, &TypeDecl::name, &TypeDecl::type_parameters, &TypeDecl::type);
        break;
      default:
        if (const Field* receiver = node.to<FuncDecl>().receiver) all(receiver->name, receiver->type);
        members(node, &FuncDecl::name, &FuncDecl::type_parameters, &FuncDecl::signature, &FuncDecl::body);
    }
  }

  const std::function<bool(const Node&)>& visit_;
};

}  // namespace

void walk(const Node& node, const std::function<bool(const Node&)>& visit) { Walker(visit).enter(&node); }

}  // namespace vole::syntax
