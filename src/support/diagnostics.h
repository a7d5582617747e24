#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "support/source.h"

namespace vole {

enum class Severity : uint8_t { error, warning };

struct Diagnostic {
  Severity severity = Severity::error;
  Position position;
  std::string message;
  std::string code;  // The rule's name, such as "const-overflow".
  std::string hint;  // A way out, or empty.
};

// Collects what the compiler has to say about source code. Any thread may report.
class Diagnostics {
 public:
  explicit Diagnostics(const Sources& sources) : sources_(sources) {}

  void report(Diagnostic diagnostic);
  void error(Position position, std::string code, std::string message, std::string hint = {});
  void warning(Position position, std::string code, std::string message, std::string hint = {});
  // For what has been said again in a better way.
  void withdraw(const std::function<bool(const Diagnostic&)>& is_withdrawn);

  size_t error_count() const;
  bool has_errors() const { return error_count() > 0; }

  // Ordered by file and position, without repeats.
  std::vector<Diagnostic> sorted() const;
  // Each as "file:line:column: error: text [code]", then the source line and a caret.
  std::string render() const;

  const Sources& sources() const { return sources_; }

 private:
  const Sources& sources_;
  mutable std::mutex mutex_;
  std::vector<Diagnostic> reported_;
  size_t error_count_ = 0;
};

}  // namespace vole
