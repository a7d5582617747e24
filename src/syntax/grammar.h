// A recursive-descent parser, with a function for each rule of Go's grammar. Private to this folder.
//
// After an error the parser skips to a token at which the enclosing rule can go on, and it reports at most
// one error on a line. No rule returns null for a part that the grammar requires: it gives a BadExpr or "_".
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

#include "syntax/lexer.h"

namespace vole::syntax {

class Parser {
 public:
  Parser(File& file, Diagnostics& diagnostics);
  void source_file();

 private:
  using enum TokenKind;

  // Later stages recurse over the tree, so its height is limited. Depth is counted in links, such as one `+`
  // of a long sum, which take less of the stack than a level of brackets does.
  static constexpr int links_per_level = 10;
  struct TooDeep {};
  class Nested {
   public:
    explicit Nested(Parser& parser, int links = links_per_level);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested();
    void add_link();  // All that was parsed in this scope has become the operand of a new node.

   private:
    Parser& parser_;
    int links_;
    int outer_height_;
  };

  // Says, while it lives, whether the parser is directly in the header of an if, for or switch statement.
  // There `T {` starts the body and not a composite literal.
  class HeaderScope {
   public:
    HeaderScope(Parser& parser, bool in_header)
        : flag_(parser.in_header_), outer_(std::exchange(flag_, in_header)) {}
    HeaderScope(const HeaderScope&) = delete;
    HeaderScope& operator=(const HeaderScope&) = delete;
    ~HeaderScope() { flag_ = outer_; }

   private:
    bool& flag_;
    bool outer_;
  };

  // Tokens and errors: parser.cpp.
  bool at(TokenKind kind) const { return token_.kind == kind; }
  bool at(Operator which) const { return token_.kind == op && token_.op == which; }
  void advance() { lexer_.next(token_); }
  bool accept(TokenKind kind) {
    if (!at(kind)) return false;
    advance();
    return true;
  }
  void expect(TokenKind kind);
  bool accept_assign();
  void skip_to(std::initializer_list<TokenKind> stops);
  void error(Position position, const std::string& message);
  // For a mistake that leaves the tree whole, so that it can still be checked.
  void mild_error(Position position, std::string message);
  void unexpected(const std::string& context);
  void expected(const std::string& what) { unexpected(", expected " + what); }
  std::vector<Pragma> take_pragmas();
  void drop_pragmas();
  void refuse_embed(const std::vector<Pragma>& pragmas);

  template <class T>
  T* make(Position position) {
    T* node = file_.nodes.make<T>();
    node->position = position;
    return node;
  }
  template <class T>
  T* make() {
    return make<T>(token_.position);
  }

  // Calls `element` for each item up to the closing token, or until it returns false. Returns where the
  // list closes.
  template <class Element>
  Position list(const char* what, TokenKind separator, TokenKind closing, Element element) {
    bool more = true;
    while (more && !at(closing) && !at(end)) {
      more = element();
      if (!accept(separator) && !at(closing)) return abandon_list(what, separator, closing);
    }
    const Position position = token_.position;
    expect(closing);
    return position;
  }
  Position abandon_list(const char* what, TokenKind separator, TokenKind closing);

  // Declarations: declarations.cpp.
  bool package_clause();
  void top_level_declarations();
  void declaration(std::vector<Decl*>& declarations);
  Decl* specification(TokenKind keyword);
  ImportDecl* import_spec();
  ConstDecl* const_spec();
  VarDecl* var_spec();
  TypeDecl* type_spec();
  void array_or_type_parameters(TypeDecl& declaration);
  std::optional<Field> as_type_parameter(Expr* expr);
  FuncDecl* function_declaration();

  // Types: types.cpp.
  Expr* required_type();
  Expr* optional_type();
  Expr* type_name(Name* first);
  Expr* array_or_slice_type(Position opening, Expr* length);
  Expr* channel_type();
  Expr* map_type();
  Expr* struct_type();
  void field_declaration(std::vector<Field>& fields);
  Expr* embedded_field();
  Field named_array_or_instance(Name* first);
  Expr* interface_type();
  Field interface_element();
  Expr* type_term();
  Expr* type_union(Expr* first);
  FuncType* signature(Position position, const char* without_type_parameters);
  std::vector<Field> parameters(TokenKind closing, std::optional<Field> first = {});
  std::vector<Field> parameter_entries(TokenKind closing, std::optional<Field> first);
  std::optional<Field> parameter(TokenKind closing, Name* first);
  void share_parameter_types(std::vector<Field>& fields, bool need_names);

  // Expressions: expressions.cpp.
  Name* identifier();
  Name* blank(Position position);
  std::vector<Name*> identifier_list(Name* first);
  BasicLit* basic_literal();
  Expr* expression() { return binary_expression(nullptr, 0); }
  std::vector<Expr*> expression_list();
  Expr* binary_expression(Expr* first_operand, int outer_precedence);
  Expr* unary_expression();
  Expr* receive_or_channel_type();
  Expr* primary_expression(Expr* first_operand);
  Expr* operand();
  Expr* function_literal_or_type();
  Expr* selector_or_assertion(Expr* operand);
  Expr* index_or_slice(Expr* operand);
  Expr* call(Expr* callee);
  bool starts_composite_literal(const Expr& literal_type) const;
  Expr* composite_literal(Expr* literal_type);
  Expr* element();

  // Statements: statements.cpp.
  struct Header {
    Stmt* init = nullptr;
    Stmt* condition = nullptr;
    Stmt* post = nullptr;
  };
  Block* block(const char* after);
  Block* function_body();
  std::vector<Stmt*> statement_list();
  Stmt* optional_statement();
  Stmt* simple_statement(std::vector<Expr*> left, bool allow_range);
  Stmt* assignment(std::vector<Expr*> left, bool allow_range);
  Stmt* range_clause(std::vector<Expr*> variables, bool defines);
  Stmt* labeled_statement(Name* label);
  Stmt* branch_statement(Branch branch);
  Expr* deferred_call();
  Header header(TokenKind keyword);
  void for_clause(Header& parts);
  Expr* condition_of(Stmt* statement);
  Stmt* if_statement();
  Stmt* for_statement();
  Stmt* switch_statement();
  TypeSwitchStmt* type_switch_guard(Stmt* statement);
  Stmt* select_statement();
  void open_clauses(const char* keyword);
  bool clause_keyword();

  File& file_;
  Diagnostics& diagnostics_;
  Lexer lexer_;
  Token token_;
  bool in_header_ = false;
  bool in_function_ = false;
  int depth_ = 0;
  int height_ = 0;  // The greatest depth reached inside the innermost Nested.
  uint32_t last_error_line_ = 0;
  std::vector<const TypeAssert*> stray_guards_;  // Each x.(type) that no switch has claimed.
};

}  // namespace vole::syntax
