#include "syntax/print.h"

#include <array>

#include "syntax/unicode.h"
#include "syntax/walk.h"

namespace vole::syntax {
namespace {

// A literal on one line, cut between characters if it is long.
std::string shortened(std::string_view literal) {
  constexpr size_t longest = 72;
  size_t kept = 0;
  while (kept < literal.size() && kept < longest && literal[kept] != '\n' && literal[kept] != '\r') {
    kept += first_character(literal.substr(kept)).size;
  }
  return kept == literal.size() ? std::string(literal)
                                : std::string(literal.substr(0, kept)) + "…" + literal.back();
}

class SourceWriter {
 public:
  std::string take() { return std::move(text_); }

  void write(const Expr* expr) {
    if (expr == nullptr) return;
    switch (expr->kind) {
      case Kind::name: all(expr->to<Name>().text); break;
      case Kind::basic_lit: all(shortened(expr->to<BasicLit>().text)); break;
      case Kind::composite_lit:
        all(expr->to<CompositeLit>().literal_type, expr->to<CompositeLit>().elements.empty() ? "{}" : "{…}");
        break;
      case Kind::key_value: all(expr->to<KeyValue>().key, ": ", expr->to<KeyValue>().value); break;
      case Kind::func_lit: all(expr->to<FuncLit>().signature, " {…}"); break;
      case Kind::paren: all("(", expr->to<Paren>().inner, ")"); break;
      case Kind::selector: all(expr->to<Selector>().operand, ".", expr->to<Selector>().name); break;
      case Kind::index: all(expr->to<Index>().operand, "[", expr->to<Index>().indices, "]"); break;
      case Kind::slice: {
        const auto& slice = expr->to<Slice>();
        all(slice.operand, "[", slice.low, ":", slice.high, slice.full ? ":" : "", slice.max, "]");
        break;
      }
      case Kind::type_assert: {
        const auto& assertion = expr->to<TypeAssert>();
        all(assertion.operand, ".(", assertion.asserted, assertion.asserted != nullptr ? ")" : "type)");
        break;
      }
      case Kind::call: {
        const auto& call = expr->to<Call>();
        all(call.callee, "(", call.arguments, call.has_dots ? "...)" : ")");
        break;
      }
      case Kind::unary: all(spelling(expr->to<Unary>().op), expr->to<Unary>().operand); break;
      case Kind::binary: {
        const auto& binary = expr->to<Binary>();
        all(binary.left, " ", spelling(binary.op), " ", binary.right);
        break;
      }
      default: type(*expr);
    }
  }

 private:
  void type(const Expr& expr) {
    switch (expr.kind) {
      case Kind::array_type: {
        const auto& array = expr.to<ArrayType>();
        all("[", array.length, array.length != nullptr ? "]" : "...]", array.element);
        break;
      }
      case Kind::slice_type: all("[]", expr.to<SliceType>().element); break;
      case Kind::dots_type: all("...", expr.to<DotsType>().element); break;
      case Kind::map_type: all("map[", expr.to<MapType>().key, "]", expr.to<MapType>().element); break;
      case Kind::chan_type: {
        const auto& channel = expr.to<ChanType>();
        all(channel.direction == ChanDirection::receive ? "<-chan" : "chan",
            channel.direction == ChanDirection::send ? "<- " : " ", channel.element);
        break;
      }
      case Kind::func_type:
        all("func");
        signature(expr.to<FuncType>());
        break;
      case Kind::struct_type: fields("struct{", expr.to<StructType>().fields, "; ", "}"); break;
      case Kind::interface_type: interface(expr.to<InterfaceType>()); break;
      default: all("<bad expression>");
    }
  }

  void interface(const InterfaceType& type) {
    all("interface{");
    for (const Field& element : type.elements) {
      all(&element == type.elements.data() ? "" : "; ", element.name);
      if (element.name != nullptr) {
        signature(element.type->to<FuncType>());
      } else {
        all(element.type);
      }
    }
    all("}");
  }

  void signature(const FuncType& function) {
    fields("(", function.parameters, ", ", ")");
    if (function.results.size() == 1 && function.results[0].name == nullptr) {
      all(" ", function.results[0].type);
    } else if (!function.results.empty()) {
      fields(" (", function.results, ", ", ")");
    }
  }

  void fields(const char* opening, const std::vector<Field>& list, const char* separator,
              const char* closing) {
    all(opening);
    for (size_t index = 0; index < list.size(); ++index) {
      const Field& field = list[index];
      const bool is_last = index + 1 == list.size();
      if (!is_last && list[index + 1].type == field.type) {
        all(field.name, ", ");
      } else {
        all(field.name, field.name != nullptr ? " " : "", field.type, field.tag != nullptr ? " " : "",
            field.tag, is_last ? "" : separator);
      }
    }
    all(closing);
  }

  void write(std::string_view text) { text_ += text; }
  void write(const std::vector<Expr*>& list) {
    for (size_t index = 0; index < list.size(); ++index) all(index == 0 ? "" : ", ", list[index]);
  }
  template <class... Parts>
  void all(const Parts&... parts) {
    (write(parts), ...);
  }

  std::string text_;
};

// clang-format off
constexpr auto kind_names = std::to_array<std::string_view>({
    "BadExpr", "Name", "BasicLit", "CompositeLit", "KeyValue", "FuncLit", "Paren", "Selector", "Index", "Slice",
    "TypeAssert", "Call", "Unary", "Binary", "ArrayType", "SliceType", "DotsType", "StructType", "InterfaceType",
    "FuncType", "MapType", "ChanType", "EmptyStmt", "LabeledStmt", "Block", "ExprStmt", "SendStmt", "DeclStmt",
    "AssignStmt", "IncDecStmt", "BranchStmt", "GoStmt", "DeferStmt", "ReturnStmt", "IfStmt", "ForStmt",
    "RangeStmt", "SwitchStmt", "TypeSwitchStmt", "SelectStmt", "ImportDecl", "ConstDecl", "TypeDecl", "VarDecl",
    "FuncDecl"});
// clang-format on
static_assert(kind_names.size() == static_cast<size_t>(Kind::func_decl) + 1);

// What the node says that its children do not.
std::string detail(const Node& node) {
  constexpr std::array branches = {"break", "continue", "goto", "fallthrough"};
  constexpr std::array directions = {"", "<-chan", "chan<-", "chan"};
  switch (node.kind) {
    case Kind::name: return std::string(node.to<Name>().text);
    case Kind::basic_lit: return shortened(node.to<BasicLit>().text);
    case Kind::unary: return std::string(spelling(node.to<Unary>().op));
    case Kind::binary: return std::string(spelling(node.to<Binary>().op));
    case Kind::call: return node.to<Call>().has_dots ? "..." : "";
    case Kind::chan_type: return directions[static_cast<size_t>(node.to<ChanType>().direction)];
    case Kind::assign_stmt:
      return node.to<AssignStmt>().defines ? ":=" : std::string(spelling(node.to<AssignStmt>().op)) + "=";
    case Kind::inc_dec_stmt: return node.to<IncDecStmt>().op == Operator::add ? "++" : "--";
    case Kind::branch_stmt: return branches[static_cast<size_t>(node.to<BranchStmt>().branch)];
    case Kind::type_decl: return node.to<TypeDecl>().is_alias ? "=" : "";
    default: return "";
  }
}

void dump_node(const Node& node, size_t depth, const std::function<std::string(const Expr&)>& annotate,
               std::string& text) {
  text.append(2 * depth, ' ').append(kind_names[static_cast<size_t>(node.kind)]);
  if (const std::string more = detail(node); !more.empty()) text += " " + more;
  if (annotate && node.kind <= Kind::chan_type) {
    if (const std::string note = annotate(static_cast<const Expr&>(node)); !note.empty()) text += "  " + note;
  }
  text += '\n';
  walk(node, [&](const Node& child) {
    if (&child != &node) dump_node(child, depth + 1, annotate, text);
    return &child == &node;
  });
}

}  // namespace

std::string to_source(const Expr& expr) {
  SourceWriter writer;
  writer.write(&expr);
  return writer.take();
}

std::string dump(const File& file, const std::function<std::string(const Expr&)>& annotate) {
  std::string text = "File " + file.source->path + "\n";
  if (file.package_name != nullptr) text += "  Package " + std::string(file.package_name->text) + "\n";
  for (const Decl* import : file.imports) dump_node(*import, 1, annotate, text);
  for (const Decl* declaration : file.declarations) dump_node(*declaration, 1, annotate, text);
  return text;
}

}  // namespace vole::syntax
