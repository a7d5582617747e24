#include "support/diagnostics.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace vole {
namespace {

constexpr size_t longest_quoted_line = 400;

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

std::string quote_line(const Location& location) {
  const std::string_view text = location.line_text();
  if (text.size() > longest_quoted_line) return {};
  const std::string number = std::to_string(location.line);
  const size_t width = std::max<size_t>(number.size(), 4);

  std::string shown(text);
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' ' && byte != '\t'; }, '?');
  // Tabs are repeated under the line, so that the caret lands right at any tab width.
  std::string padding;
  for (const char byte : text.substr(0, location.column - 1)) {
    if (!continues_character(byte)) padding += byte == '\t' ? '\t' : ' ';
  }
  return std::string(width - number.size(), ' ') + number + " | " + shown + "\n" + std::string(width, ' ') +
         " | " + padding + "^\n";
}

}  // namespace

void Diagnostics::report(Diagnostic diagnostic) {
  const std::scoped_lock lock(mutex_);
  if (diagnostic.severity == Severity::error) ++error_count_;
  reported_.push_back(std::move(diagnostic));
}

void Diagnostics::error(Position position, std::string code, std::string message, std::string hint) {
  report({Severity::error, position, std::move(message), std::move(code), std::move(hint)});
}

void Diagnostics::warning(Position position, std::string code, std::string message, std::string hint) {
  report({Severity::warning, position, std::move(message), std::move(code), std::move(hint)});
}

void Diagnostics::withdraw(const std::function<bool(const Diagnostic&)>& is_withdrawn) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(reported_, is_withdrawn);
  error_count_ = std::ranges::count(reported_, Severity::error, &Diagnostic::severity);
}

size_t Diagnostics::error_count() const {
  const std::scoped_lock lock(mutex_);
  return error_count_;
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Diagnostic> result;
  std::set<std::pair<Position, std::string_view>> seen;
  for (const Diagnostic& diagnostic : reported_) {
    if (seen.emplace(diagnostic.position, diagnostic.message).second) result.push_back(diagnostic);
  }
  // Files may be read in parallel, so their paths give the order, not their positions.
  std::ranges::stable_sort(result, {}, [&](const Diagnostic& diagnostic) {
    const Location at = sources_.locate(diagnostic.position);
    return std::tuple(at.file ? std::string_view(at.file->path) : std::string_view(), at.line, at.column);
  });
  return result;
}

std::string Diagnostics::render() const {
  std::string text;
  for (const Diagnostic& diagnostic : sorted()) {
    const Location at = sources_.locate(diagnostic.position);
    if (at.file) text += at.file_and_line() + ":" + std::to_string(at.column) + ": ";
    text += diagnostic.severity == Severity::error ? "error: " : "warning: ";
    text += diagnostic.message;
    if (!diagnostic.code.empty()) text += " [" + diagnostic.code + "]";
    text += "\n";
    if (at.file) text += quote_line(at);
    if (!diagnostic.hint.empty()) text += "hint: " + diagnostic.hint + "\n";
  }
  return text;
}

}  // namespace vole
