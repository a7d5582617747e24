// The syntax tree of Go. Nodes are named after the grammar in the language specification.
//
// The parser builds the tree and the type checker fills in the fields marked "Checked". Text is viewed in
// place, in the Sources; nodes belong to their File.
#pragma once

#include <cassert>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/arena.h"
#include "support/source.h"

namespace vole::types {
class Constant;
struct Instance;
struct Object;
struct Selection;
struct Type;
}  // namespace vole::types

namespace vole::syntax {

// clang-format off
enum class Kind : uint8_t {
  // Expressions and types.
  bad_expr, name, basic_lit, composite_lit, key_value, func_lit, paren, selector, index, slice, type_assert,
  call, unary, binary, array_type, slice_type, dots_type, struct_type, interface_type, func_type, map_type,
  chan_type,
  // Statements.
  empty_stmt, labeled_stmt, block, expr_stmt, send_stmt, decl_stmt, assign_stmt, inc_dec_stmt, branch_stmt,
  go_stmt, defer_stmt, return_stmt, if_stmt, for_stmt, range_stmt, switch_stmt, type_switch_stmt, select_stmt,
  // Declarations.
  import_decl, const_decl, type_decl, var_decl, func_decl,
};

enum class Operator : uint8_t {
  none,
  logical_or, logical_and,
  equal, not_equal, less, less_equal, greater, greater_equal,
  add, subtract, bit_or, bit_xor,
  multiply, divide, remainder, bit_and, bit_clear, shift_left, shift_right,
  // Unary only. `dereference` is also the star of a pointer type.
  plus, negate, logical_not, complement, dereference, address, receive, tilde,
};
// clang-format on

std::string_view spelling(Operator op);

struct Node {
  Kind kind{};
  // Where errors about the node point: the operator of a binary expression or assignment, the opening
  // bracket of a call, index or literal, a selector's name, and otherwise the first token.
  Position position;

  template <class T>
  T* as() {
    return kind == T::tag ? static_cast<T*>(this) : nullptr;
  }
  template <class T>
  const T* as() const {
    return kind == T::tag ? static_cast<const T*>(this) : nullptr;
  }
  template <class T>
  T& to() {
    assert(kind == T::tag);
    return static_cast<T&>(*this);
  }
  template <class T>
  const T& to() const {
    assert(kind == T::tag);
    return static_cast<const T&>(*this);
  }
};

template <Kind K, class Base>
struct Tagged : Base {
  static constexpr Kind tag = K;
  Tagged() { this->kind = K; }
};

// What an expression denotes.
enum class Mode : uint8_t { invalid, no_value, builtin, type, constant, variable, map_index, value };

struct Expr : Node {
  Mode mode = Mode::invalid;  // Checked.
  // Checked. An untyped operand has the type that it finally takes (its default type where it goes into an
  // interface), but `nil` stays untyped. A call with several results has a tuple type. A comma-ok
  // expression has the type of its first value.
  const types::Type* type = nullptr;
  const types::Constant* constant = nullptr;  // Checked. Set exactly when mode is constant.
};
struct Stmt : Node {};
struct Block;

// A comment such as //go:noinline or //export, without the slashes and trailing space.
struct Pragma {
  Position position;
  std::string_view text;
};
struct Decl : Node {
  std::vector<Pragma> pragmas;
};

// Expressions.

struct BadExpr : Tagged<Kind::bad_expr, Expr> {};

struct Name : Tagged<Kind::name, Expr> {
  std::string_view text;
  bool declares = false;            // Checked. This occurrence declares the object.
  types::Object* object = nullptr;  // Checked. Null for a blank that is assigned to.
  // Checked. The type arguments, written or inferred, where the name is that of a generic function.
  const types::Instance* instance = nullptr;
};

enum class LiteralKind : uint8_t { integer, floating, imaginary, rune, string };

struct BasicLit : Tagged<Kind::basic_lit, Expr> {
  LiteralKind literal{};
  bool malformed = false;  // Already reported.
  std::string_view text;   // As written, with quotes.
};

struct CompositeLit : Tagged<Kind::composite_lit, Expr> {
  Expr* literal_type = nullptr;  // Null if elided. Where `&T` is elided, the checked type is *T.
  std::vector<Expr*> elements;
  Position closing;
};

struct KeyValue : Tagged<Kind::key_value, Expr> {
  Expr* key = nullptr;
  Expr* value = nullptr;
};

// One parameter, result, struct field or interface element. The fields of `a, b T` share one type node.
struct Field {
  Position position;
  Name* name = nullptr;  // Null if unnamed or embedded.
  Expr* type = nullptr;
  BasicLit* tag = nullptr;
};

struct FuncType : Tagged<Kind::func_type, Expr> {
  std::vector<Field> parameters;
  std::vector<Field> results;
};

struct FuncLit : Tagged<Kind::func_lit, Expr> {
  FuncType* signature = nullptr;
  Block* body = nullptr;
};

struct Paren : Tagged<Kind::paren, Expr> {
  Expr* inner = nullptr;
};

struct Selector : Tagged<Kind::selector, Expr> {
  Expr* operand = nullptr;
  Name* name = nullptr;
  const types::Selection* selection = nullptr;  // Checked. Null for package.Name: see name->object.
};

// x[i], or an instantiation x[A, B].
struct Index : Tagged<Kind::index, Expr> {
  Expr* operand = nullptr;
  std::vector<Expr*> indices;
};

struct Slice : Tagged<Kind::slice, Expr> {
  Expr* operand = nullptr;
  Expr* low = nullptr;
  Expr* high = nullptr;
  Expr* max = nullptr;
  bool full = false;  // Written with two colons.
};

struct TypeAssert : Tagged<Kind::type_assert, Expr> {
  Expr* operand = nullptr;
  Expr* asserted = nullptr;  // Null for a stray .(type), which the parser reports.
};

struct Call : Tagged<Kind::call, Expr> {
  Expr* callee = nullptr;
  std::vector<Expr*> arguments;
  bool has_dots = false;
  Position closing;
};

struct Unary : Tagged<Kind::unary, Expr> {
  Operator op{};
  Expr* operand = nullptr;
};

struct Binary : Tagged<Kind::binary, Expr> {
  Operator op{};
  Expr* left = nullptr;
  Expr* right = nullptr;
};

struct ArrayType : Tagged<Kind::array_type, Expr> {
  Expr* length = nullptr;  // Null for [...]T.
  Expr* element = nullptr;
};

struct SliceType : Tagged<Kind::slice_type, Expr> {
  Expr* element = nullptr;
};

struct DotsType : Tagged<Kind::dots_type, Expr> {
  Expr* element = nullptr;
};

struct StructType : Tagged<Kind::struct_type, Expr> {
  std::vector<Field> fields;
};

// A named element is a method with a FuncType. Unions are Binary `|` over Unary `~`.
struct InterfaceType : Tagged<Kind::interface_type, Expr> {
  std::vector<Field> elements;
};

struct MapType : Tagged<Kind::map_type, Expr> {
  Expr* key = nullptr;
  Expr* element = nullptr;
};

enum class ChanDirection : uint8_t { receive = 1, send = 2, both = 3 };

struct ChanType : Tagged<Kind::chan_type, Expr> {
  ChanDirection direction = ChanDirection::both;
  Expr* element = nullptr;
};

// Statements.

struct EmptyStmt : Tagged<Kind::empty_stmt, Stmt> {};

struct LabeledStmt : Tagged<Kind::labeled_stmt, Stmt> {
  Name* label = nullptr;
  Stmt* statement = nullptr;
};

struct Block : Tagged<Kind::block, Stmt> {
  std::vector<Stmt*> statements;
  Position closing;
};

struct ExprStmt : Tagged<Kind::expr_stmt, Stmt> {
  Expr* expr = nullptr;
};

struct SendStmt : Tagged<Kind::send_stmt, Stmt> {
  Expr* channel = nullptr;
  Expr* value = nullptr;
};

struct DeclStmt : Tagged<Kind::decl_stmt, Stmt> {
  std::vector<Decl*> declarations;
};

// a = b, a := b, or a op= b.
struct AssignStmt : Tagged<Kind::assign_stmt, Stmt> {
  Operator op = Operator::none;
  bool defines = false;
  std::vector<Expr*> left;
  std::vector<Expr*> right;
};

struct IncDecStmt : Tagged<Kind::inc_dec_stmt, Stmt> {
  Operator op{};  // add or subtract
  Expr* operand = nullptr;
};

enum class Branch : uint8_t { break_, continue_, goto_, fallthrough };

struct BranchStmt : Tagged<Kind::branch_stmt, Stmt> {
  Branch branch{};
  Name* label = nullptr;
  // Checked. The loop, switch or select that is left or continued, or the LabeledStmt of a goto.
  const Stmt* target = nullptr;
};

// The checker reports an operand that is not a call.
struct GoStmt : Tagged<Kind::go_stmt, Stmt> {
  Expr* call = nullptr;
};

struct DeferStmt : Tagged<Kind::defer_stmt, Stmt> {
  Expr* call = nullptr;
};

struct ReturnStmt : Tagged<Kind::return_stmt, Stmt> {
  std::vector<Expr*> results;
};

struct IfStmt : Tagged<Kind::if_stmt, Stmt> {
  Stmt* init = nullptr;
  Expr* condition = nullptr;
  Block* then = nullptr;
  Stmt* otherwise = nullptr;
};

struct ForStmt : Tagged<Kind::for_stmt, Stmt> {
  Stmt* init = nullptr;
  Expr* condition = nullptr;
  Stmt* post = nullptr;
  Block* body = nullptr;
};

struct RangeStmt : Tagged<Kind::range_stmt, Stmt> {
  std::vector<Expr*> variables;  // The checker reports more than two.
  bool defines = false;
  Expr* range = nullptr;
  Block* body = nullptr;
};

struct CaseClause {
  Position position;
  std::vector<Expr*> values;  // Empty for default.
  std::vector<Stmt*> body;
  types::Object* variable = nullptr;  // Checked. This clause's own copy of a type switch's variable.
};

struct SwitchStmt : Tagged<Kind::switch_stmt, Stmt> {
  Stmt* init = nullptr;
  Expr* subject = nullptr;
  std::vector<CaseClause> clauses;
  Position closing;
};

struct TypeSwitchStmt : Tagged<Kind::type_switch_stmt, Stmt> {
  Stmt* init = nullptr;
  Name* variable = nullptr;
  Expr* subject = nullptr;  // The x of x.(type).
  std::vector<CaseClause> clauses;
  Position closing;
};

struct CommClause {
  Position position;
  Stmt* communication = nullptr;  // Null for default.
  std::vector<Stmt*> body;
};

struct SelectStmt : Tagged<Kind::select_stmt, Stmt> {
  std::vector<CommClause> clauses;
  Position closing;
};

// Declarations. Each line of a parenthesised group is a declaration of its own.

struct ImportDecl : Tagged<Kind::import_decl, Decl> {
  Name* local_name = nullptr;  // May be "." or "_".
  BasicLit* path = nullptr;
};

struct ConstDecl : Tagged<Kind::const_decl, Decl> {
  std::vector<Name*> names;
  Expr* type = nullptr;
  std::vector<Expr*> values;
  uint32_t iota = 0;
  const ConstDecl* repeats = nullptr;  // The earlier line whose type and values an empty line takes.
};

struct TypeDecl : Tagged<Kind::type_decl, Decl> {
  Name* name = nullptr;
  std::vector<Field> type_parameters;
  bool is_alias = false;
  Expr* type = nullptr;
};

struct VarDecl : Tagged<Kind::var_decl, Decl> {
  std::vector<Name*> names;
  Expr* type = nullptr;
  std::vector<Expr*> values;
};

struct FuncDecl : Tagged<Kind::func_decl, Decl> {
  Field* receiver = nullptr;
  Name* name = nullptr;
  std::vector<Field> type_parameters;
  FuncType* signature = nullptr;
  Block* body = nullptr;  // Null if the function is defined elsewhere.
};

struct File {
  const SourceFile* source = nullptr;
  Name* package_name = nullptr;  // Null if the package clause is missing.
  std::vector<ImportDecl*> imports;
  std::vector<Decl*> declarations;
  std::vector<Pragma> linknames;  // Every //go:linkname, wherever it stands.
  int language_version = 26;      // The N of go1.N, from go.mod or the file's build constraint.
  bool has_syntax_errors = false;
  Arena nodes;
};

// The expression inside any parentheses.
Expr* unparen(Expr* expr);
const Expr* unparen(const Expr* expr);

// The position of the node's first token.
Position start_of(const Node& node);

}  // namespace vole::syntax
