#include "types/control_flow.h"

#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "types/analyzer.h"

namespace vole::types {
namespace {

using syntax::Branch;
using syntax::BranchStmt;
using syntax::LabeledStmt;
using Statements = std::vector<Stmt*>;

const Stmt* unlabeled(const Stmt* statement) {
  while (statement && statement->as<LabeledStmt>()) statement = statement->to<LabeledStmt>().statement;
  return statement;
}

const Stmt* last_of(const Statements& list) {
  for (const Stmt* statement : list | std::views::reverse) {
    if (statement->kind != syntax::Kind::empty_stmt) return unlabeled(statement);
  }
  return nullptr;
}

bool is_loop(const Stmt* statement) {
  return statement->kind == syntax::Kind::for_stmt || statement->kind == syntax::Kind::range_stmt;
}

bool declares_variable(const Stmt* statement) {
  if (!statement) return false;
  if (const auto* assignment = statement->as<syntax::AssignStmt>()) return assignment->defines;
  const auto* group = statement->as<syntax::DeclStmt>();
  return group && !group->declarations.empty() && group->declarations[0]->as<syntax::VarDecl>();
}

class FlowChecker {
 public:
  explicit FlowChecker(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  bool check(syntax::Block& body) {
    visit(body.statements);
    for (const Jump& jump : jumps_) resolve(jump);
    for (const auto& [name, label] : labels_) {
      if (!label.used)
        error(*label.statement->label, "unused-label", "label {} defined and not used", {name});
    }
    return terminates(&body);
  }

 private:
  struct Place {
    const Statements* list = nullptr;
    size_t index = 0;
  };
  struct Label {
    const LabeledStmt* statement = nullptr;
    Place place;
    bool used = false;
  };
  // A branch with a label, which may be defined further down.
  struct Jump {
    BranchStmt* branch = nullptr;
    std::vector<Place> places;
    std::vector<const Stmt*> enclosing;
  };

  void error(At at, std::string_view code, std::string_view format, Pieces pieces = {}) {
    report(diagnostics_, nullptr, at.position, code, format, pieces, {});
  }

  void visit(const Statements& list) {
    for (size_t i = 0; i < list.size(); ++i) {
      places_.push_back({&list, i});
      visit(list[i]);
      places_.pop_back();
    }
  }

  void visit(Stmt* statement) {
    if (!statement) return;
    using enum syntax::Kind;
    switch (statement->kind) {
      case labeled_stmt: define(statement->to<LabeledStmt>()); return;
      case branch_stmt: visit_branch(statement->to<BranchStmt>()); return;
      case block: visit(statement->to<syntax::Block>().statements); return;
      case if_stmt:
        visit(statement->to<syntax::IfStmt>().then);
        visit(statement->to<syntax::IfStmt>().otherwise);
        return;
      default: break;
    }
    enclosing_.push_back(statement);
    switch (statement->kind) {
      case for_stmt: visit(statement->to<syntax::ForStmt>().body); break;
      case range_stmt: visit(statement->to<syntax::RangeStmt>().body); break;
      case switch_stmt: visit_clauses(statement->to<syntax::SwitchStmt>()); break;
      case type_switch_stmt: visit_clauses(statement->to<syntax::TypeSwitchStmt>()); break;
      case select_stmt: visit_clauses(statement->to<syntax::SelectStmt>()); break;
      default: break;
    }
    enclosing_.pop_back();
  }

  template <class Statement>
  void visit_clauses(const Statement& statement) {
    for (const auto& clause : statement.clauses) visit(clause.body);
  }

  void define(LabeledStmt& statement) {
    const std::string_view name = statement.label->text;
    if (name != "_" && !labels_.emplace(name, Label{&statement, places_.back()}).second) {
      error(*statement.label, "redeclared", "label {} already defined", {name});
    }
    visit(statement.statement);
  }

  void visit_branch(BranchStmt& branch) {
    if (branch.branch == Branch::fallthrough) {
      check_fallthrough(branch);
    } else if (branch.label) {
      jumps_.push_back({&branch, places_, enclosing_});
    } else if (branch.branch == Branch::break_) {
      if (enclosing_.empty()) error(branch, "misplaced-branch", "break is not in a loop, switch, or select");
      if (!enclosing_.empty()) aim(branch, enclosing_.back());
    } else if (const auto loop = std::find_if(enclosing_.rbegin(), enclosing_.rend(), is_loop);
               loop != enclosing_.rend()) {
      aim(branch, *loop);
    } else {
      error(branch, "misplaced-branch", "continue is not in a loop");
    }
  }

  void aim(BranchStmt& branch, const Stmt* target) {
    branch.target = target;
    if (branch.branch == Branch::break_) left_by_break_.insert(target);
  }

  void check_fallthrough(BranchStmt& branch) {
    const Stmt* inner = enclosing_.empty() ? nullptr : enclosing_.back();
    const auto* values = inner ? inner->as<syntax::SwitchStmt>() : nullptr;
    const auto ends_clause = [&](const syntax::CaseClause& clause) {
      return last_of(clause.body) == &branch;
    };
    if (inner && inner->as<syntax::TypeSwitchStmt>()) {
      error(branch, "misplaced-branch", "cannot fallthrough in type switch");
    } else if (!values || std::ranges::none_of(values->clauses, ends_clause)) {
      error(branch, "misplaced-branch", "fallthrough statement out of place");
    } else if (ends_clause(values->clauses.back())) {
      error(branch, "misplaced-branch", "cannot fallthrough final case in switch");
    } else {
      aim(branch, values);
    }
  }

  void resolve(const Jump& jump) {
    BranchStmt& branch = *jump.branch;
    const Name& name = *branch.label;
    const auto found = labels_.find(name.text);
    if (found == labels_.end()) {
      error(name, "undefined", "label {} not defined", {name.text});
      return;
    }
    Label& label = found->second;
    label.used = true;
    if (branch.branch == Branch::goto_) {
      check_goto(jump, label);
      aim(branch, label.statement);
      return;
    }
    const Stmt* target = label.statement->statement;
    const bool is_break = branch.branch == Branch::break_;
    if (std::ranges::count(jump.enclosing, target) == 0 || !(is_break || is_loop(target))) {
      error(name, "misplaced-branch", "invalid {} label {}", {is_break ? "break" : "continue", name.text});
    } else {
      aim(branch, target);
    }
  }

  void check_goto(const Jump& jump, const Label& label) {
    const Name& name = *jump.branch->label;
    const auto from = std::ranges::find(jump.places, label.place.list, &Place::list);
    if (from == jump.places.end()) {
      error(name, "invalid-goto", "goto {} jumps into a block", {name.text});
      return;
    }
    for (size_t i = from->index + 1; i < label.place.index; ++i) {
      const Stmt* skipped = unlabeled((*from->list)[i]);
      if (!declares_variable(skipped)) continue;
      error(name, "invalid-goto", "goto {} jumps over variable declaration at line {}",
            {name.text, diagnostics_.sources().locate(skipped->position).line});
      return;
    }
  }

  // Specification: "Terminating statements".
  bool terminates(const Stmt* statement) const {
    if (!statement || left_by_break_.contains(statement)) return false;
    using enum syntax::Kind;
    switch (statement->kind) {
      case return_stmt: return true;
      case branch_stmt:
        return statement->to<BranchStmt>().branch == Branch::goto_ ||
               statement->to<BranchStmt>().branch == Branch::fallthrough;
      case expr_stmt: {
        const auto* called = syntax::unparen(statement->to<syntax::ExprStmt>().expr)->as<syntax::Call>();
        return called && builtin_of(*called) == Builtin::panic;
      }
      case block: return terminates(last_of(statement->to<syntax::Block>().statements));
      case if_stmt:
        return terminates(statement->to<syntax::IfStmt>().then) &&
               terminates(statement->to<syntax::IfStmt>().otherwise);
      case for_stmt: return !statement->to<syntax::ForStmt>().condition;
      case switch_stmt: return switch_terminates(statement->to<syntax::SwitchStmt>().clauses);
      case type_switch_stmt: return switch_terminates(statement->to<syntax::TypeSwitchStmt>().clauses);
      case select_stmt: return all_terminate(statement->to<syntax::SelectStmt>().clauses);
      default: return false;
    }
  }

  bool switch_terminates(const std::vector<syntax::CaseClause>& clauses) const {
    return std::ranges::any_of(clauses,
                               [](const syntax::CaseClause& clause) { return clause.values.empty(); }) &&
           all_terminate(clauses);
  }

  template <class Clause>
  bool all_terminate(const std::vector<Clause>& clauses) const {
    return std::ranges::all_of(clauses,
                               [&](const Clause& clause) { return terminates(last_of(clause.body)); });
  }

  Diagnostics& diagnostics_;
  std::vector<Place> places_;           // Where the visit is, in each enclosing statement list.
  std::vector<const Stmt*> enclosing_;  // Loops, switches and selects.
  std::unordered_map<std::string_view, Label> labels_;
  std::vector<Jump> jumps_;
  std::unordered_set<const Stmt*> left_by_break_;
};

}  // namespace

bool check_control_flow(syntax::Block& body, Diagnostics& diagnostics) {
  return FlowChecker(diagnostics).check(body);
}

}  // namespace vole::types
