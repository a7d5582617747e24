#include "load/test_positions.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "load/test_main.h"
#include "support/paths.h"
#include "syntax/literals.h"
#include "syntax/print.h"
#include "syntax/walk.h"

namespace vole::load {
namespace {

using namespace syntax;
using Names = std::set<std::string_view>;

// No identifier is spelled like this, so nothing can shadow it.
constexpr std::string_view testing_alias = "testing·";

// The name of a variable, field or method.
std::string_view last_name(const Expr& expr) {
  if (const auto* selector = expr.as<Selector>()) return selector->name->text;
  if (const auto* instance = expr.as<Index>()) return last_name(*instance->operand);
  return expr.kind == Kind::name ? expr.to<Name>().text : "";
}

bool is_helper(const Block* body) {
  return body != nullptr && llvm::any_of(body->statements, [](const Stmt* statement) {
           const auto* plain = statement->as<ExprStmt>();
           const auto* call = plain != nullptr ? plain->expr->as<Call>() : nullptr;
           return call != nullptr && call->callee->kind == Kind::selector &&
                  last_name(*call->callee) == "Helper";
         });
}

// Judged by names alone, since types are not known yet. A needless note costs only two stores.
class LoggingCalls {
 public:
  void learn(const Node& node) {
    if (const auto* function = node.as<FuncDecl>(); function != nullptr && is_helper(function->body)) {
      callees_.insert(function->name->text);
    } else if (const auto* assignment = node.as<AssignStmt>()) {
      const auto* literal = assignment->right[0]->as<FuncLit>();
      if (literal != nullptr && is_helper(literal->body)) callees_.insert(last_name(*assignment->left[0]));
    } else if (const auto* signature = node.as<FuncType>()) {
      for (const Field& parameter : signature->parameters) {
        if (parameter.name != nullptr && to_source(*parameter.type).find("testing.") <= 1) {
          test_variables_.insert(parameter.name->text);
        }
      }
    }
  }

  // Looks at the statement itself, and not into its blocks.
  bool may_log(const Stmt& statement) const {
    bool found = false;
    walk(statement, [&](const Node& node) {
      if (const auto* call = node.as<Call>()) found = found || may_log(*call);
      return node.kind != Kind::block && node.kind != Kind::select_stmt;
    });
    return found;
  }

 private:
  bool may_log(const Call& call) const {
    const auto is_test = [&](const Expr* expr) { return test_variables_.contains(last_name(*expr)); };
    const auto* method = call.callee->as<Selector>();
    // err.Error() has no arguments, and t.Error() is rare.
    if (last_name(*call.callee) == "Error" && call.arguments.empty())
      return method != nullptr && is_test(method->operand);
    return callees_.contains(last_name(*call.callee)) || llvm::any_of(call.arguments, is_test);
  }

  Names callees_ = {"Log", "Logf", "Error", "Errorf", "Fatal", "Fatalf", "Skip", "Skipf", "TempDir", "Chdir"};
  Names test_variables_;
};

class Annotator {
 public:
  Annotator(File& file, const LoggingCalls& calls, const Sources& sources)
      : file_(file), calls_(calls), sources_(sources) {}

  void run() {
    for (const Decl* declaration : file_.declarations) find_lists(*declaration, false);
    for (std::vector<Stmt*>* list : lists_) annotate(*list);
    if (!is_annotated_) return;
    const Position position = file_.package_name->position;
    auto* import = make<ImportDecl>(position);
    import->local_name = name(testing_alias, position);
    import->path = literal("testing", position);
    file_.imports.push_back(import);
  }

 private:
  void find_lists(const Node& root, bool in_helper) {
    const auto add = [&](const std::vector<Stmt*>& list) {
      // The walk gives constant nodes of a tree that is ours to change.
      if (!in_helper) lists_.push_back(const_cast<std::vector<Stmt*>*>(&list));
    };
    const auto add_clauses = [&](const auto* statement) {
      if (statement == nullptr) return;
      for (const auto& clause : statement->clauses) add(clause.body);
    };
    walk(root, [&](const Node& node) {
      if (node.kind == Kind::func_decl || node.kind == Kind::func_lit) {
        const Block* body = node.kind == Kind::func_lit ? node.to<FuncLit>().body : node.to<FuncDecl>().body;
        if (body != nullptr) find_lists(*body, is_helper(body));
        return false;
      }
      if (const auto* block = node.as<Block>()) add(block->statements);
      add_clauses(node.as<SwitchStmt>());
      add_clauses(node.as<TypeSwitchStmt>());
      add_clauses(node.as<SelectStmt>());
      return true;
    });
  }

  void annotate(std::vector<Stmt*>& list) {
    std::vector<Stmt*> annotated;
    for (Stmt* statement : list) {
      if (calls_.may_log(*statement)) annotated.push_back(note(start_of(*statement)));
      annotated.push_back(statement);
    }
    list = std::move(annotated);
  }

  Stmt* note(Position position) {
    is_annotated_ = true;
    auto* callee = make<Selector>(position);
    callee->operand = name(testing_alias, position);
    callee->name = name("InternalAt", position);
    auto* call = make<Call>(position);
    call->callee = callee;
    call->closing = position;
    call->arguments.push_back(literal(
        file_name(file_.source->path) + ":" + std::to_string(sources_.locate(position).line), position));
    auto* statement = make<ExprStmt>(position);
    statement->expr = call;
    return statement;
  }

  template <class T>
  T* make(Position position) {
    T* node = file_.nodes.make<T>();
    node->position = position;
    return node;
  }

  Name* name(std::string_view text, Position position) {
    auto* node = make<Name>(position);
    node->text = text;
    return node;
  }

  BasicLit* literal(std::string_view value, Position position) {
    auto* node = make<BasicLit>(position);
    node->literal = LiteralKind::string;
    node->text = *file_.nodes.make<std::string>(go_string(value));
    return node;
  }

  File& file_;
  const LoggingCalls& calls_;
  const Sources& sources_;
  std::vector<std::vector<Stmt*>*> lists_;
  bool is_annotated_ = false;
};

}  // namespace

void note_test_positions(const std::vector<Package*>& packages, const Sources& sources) {
  for (const Package* package : packages) {
    std::vector<File*> files;
    LoggingCalls calls;
    for (const auto& file : package->files) {
      if (!is_test_file(*file) || file->has_syntax_errors) continue;
      files.push_back(file.get());
      for (const Decl* declaration : file->declarations) {
        walk(*declaration, [&](const Node& node) {
          calls.learn(node);
          return true;
        });
      }
    }
    for (File* file : files) {
      // A package that testing imports has test files that must not import it back.
      const auto is_testing = [](const ImportDecl* import) {
        return string_value(import->path->text) == "testing";
      };
      if (!package->is_library || llvm::any_of(file->imports, is_testing))
        Annotator(*file, calls, sources).run();
    }
  }
}

}  // namespace vole::load
