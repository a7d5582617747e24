#include "lower/variable_use.h"

#include "syntax/walk.h"

namespace vole::lower {

VariableUse::VariableUse(const Origin& origin, ConcreteTypes& concrete) {
  const auto type_of = [&](const syntax::Expr* expr) {
    return concrete.convert(expr->type, *origin.instantiation);
  };
  // Notes the variable whose own memory the expression is part of.
  const auto note = [&](std::unordered_set<const types::Object*>& set, const syntax::Expr* expr) {
    for (;;) {
      expr = syntax::unparen(expr);
      const auto* selector = expr->as<syntax::Selector>();
      const auto* index = expr->as<syntax::Index>();
      if (selector && selector->selection && type_of(selector->operand)->is(ir::Kind::struct_)) {
        expr = selector->operand;
      } else if (index && index->mode == syntax::Mode::variable &&
                 type_of(index->operand)->is(ir::Kind::array)) {
        expr = index->operand;
      } else {
        break;
      }
    }
    const auto* name = expr->as<syntax::Name>();
    if (name && !name->declares) set.insert(name->object);
  };

  syntax::walk(*origin.root, [&](const syntax::Node& node) {
    if (const auto* assignment = node.as<syntax::AssignStmt>()) {
      for (const syntax::Expr* target : assignment->left) note(assigned, target);
    } else if (const auto* step = node.as<syntax::IncDecStmt>()) {
      note(assigned, step->operand);
    } else if (const auto* range = node.as<syntax::RangeStmt>()) {
      for (const syntax::Expr* target : range->variables) {
        note(assigned, target);
        const auto* name = target->as<syntax::Name>();
        if (name && origin.file->language_version < 22) assigned.insert(name->object);
      }
    } else if (const auto* signature = node.as<syntax::FuncType>()) {
      for (const syntax::Field& result : signature->results) {
        if (result.name) assigned.insert(result.name->object);
      }
    } else if (const auto* unary = node.as<syntax::Unary>()) {
      if (unary->op == syntax::Operator::address) note(addressed, unary->operand);
    } else if (const auto* slice = node.as<syntax::Slice>()) {
      if (type_of(slice->operand)->is(ir::Kind::array)) note(addressed, slice->operand);
    } else if (const auto* selector = node.as<syntax::Selector>()) {
      if (selector->selection && selector->selection->kind == types::SelectionKind::method_value) {
        const ir::Type* type = type_of(selector->operand);
        if (!type->is(ir::Kind::pointer) && !type->is(ir::Kind::interface))
          note(addressed, selector->operand);
      }
    } else if (const auto* branch = node.as<syntax::BranchStmt>()) {
      if (branch->branch == syntax::Branch::goto_ && branch->target->position < branch->position) {
        looping_labels.insert(branch->target);
      }
    }
    // The types that a generic declaration mentions have no concrete form.
    return node.kind != syntax::Kind::type_decl && node.kind != syntax::Kind::const_decl;
  });
}

}  // namespace vole::lower
