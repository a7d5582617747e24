#include "load/constraints.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>

#include "load/goroot.h"
#include "support/text.h"

namespace vole::load {
namespace {

using llvm::StringRef;

constexpr auto operating_systems = std::to_array<StringRef>(
    {"aix", "android", "darwin", "dragonfly", "freebsd", "hurd", "illumos", "ios", "js", "linux", "nacl",
     "netbsd", "openbsd", "plan9", "solaris", "wasip1", "windows", "zos"});
constexpr auto architectures = std::to_array<StringRef>(
    {"386",     "amd64",  "amd64p32", "arm",      "armbe",     "arm64",       "arm64be", "loong64",
     "mips",    "mipsle", "mips64",   "mips64le", "mips64p32", "mips64p32le", "ppc",     "ppc64",
     "ppc64le", "riscv",  "riscv64",  "s390",     "s390x",     "sparc",       "sparc64", "wasm"});

// Evaluates the expression of a //go:build line while it reads it.
class Expression {
 public:
  struct Value {
    bool holds = false;
    int least_version = 0;
  };

  Expression(StringRef text, const BuildTags& tags) : rest_(text), tags_(tags) {}

  Value evaluate() { return chain(false, true, 0); }
  bool is_malformed() const { return malformed_ || !rest_.trim().empty(); }

 private:
  static constexpr int deepest = 100;

  bool accept(StringRef token) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(token);
  }

  // Operands joined by && or by ||. `positive` is false under an odd number of negations.
  Value chain(bool is_and, bool positive, int depth) {
    const auto operand = [&] { return is_and ? factor(positive, depth) : chain(true, positive, depth); };
    Value result = operand();
    while (accept(is_and ? "&&" : "||")) {
      const Value next = operand();
      result.holds = is_and ? result.holds && next.holds : result.holds || next.holds;
      result.least_version = is_and == positive ? std::max(result.least_version, next.least_version)
                                                : std::min(result.least_version, next.least_version);
    }
    return result;
  }

  Value factor(bool positive, int depth) {
    if (depth < deepest && accept("!")) {
      const Value inner = factor(!positive, depth + 1);
      return {!inner.holds, inner.least_version};
    }
    if (depth < deepest && accept("(")) {
      const Value inner = chain(false, positive, depth + 1);
      if (!accept(")")) malformed_ = true;
      return inner;
    }
    StringRef tag = rest_.take_while(
        [](char byte) { return llvm::isAlnum(byte) || byte == '_' || byte == '.' || !llvm::isASCII(byte); });
    rest_ = rest_.drop_front(tag.size());
    if (tag.empty()) malformed_ = true;
    Value result{tags_.has(tag)};
    if (positive && tag.consume_front("go1.")) llvm::to_integer(tag, result.least_version, 10);
    return result;
  }

  StringRef rest_;
  const BuildTags& tags_;
  bool malformed_ = false;
};

bool consume_word(StringRef& text, StringRef word) {
  if (!text.starts_with(word) || (text.size() > word.size() && !llvm::isSpace(text[word.size()])))
    return false;
  text = text.drop_front(word.size());
  return true;
}

}  // namespace

BuildTags::BuildTags(const std::vector<std::string>& tags) : tags_(tags.begin(), tags.end()) {
  // Go's assembly files are never used, hence the last two.
  tags_.insert({"linux", "unix", "arm", "gc", "vole", "tinygo", "baremetal", "purego", "math_big_pure_go"});
  for (int version = 1; version <= go_version; ++version) tags_.insert("go1." + std::to_string(version));
}

bool BuildTags::allows_name(std::string_view file_name) const {
  if (file_name.starts_with('.') || file_name.starts_with('_')) return false;
  StringRef stem = StringRef(file_name).split('.').first;
  stem.consume_back("_test");
  const auto [before, last] = stem.rsplit('_');
  if (llvm::is_contained(operating_systems, last)) return has(last);
  if (!llvm::is_contained(architectures, last)) return true;
  const StringRef system = before.rsplit('_').second;
  return has(last) && (!llvm::is_contained(operating_systems, system) || has(system));
}

// Spaces mean "or" and commas mean "and".
bool BuildTags::allows_old_style(std::string_view options) const {
  llvm::SmallVector<StringRef> alternatives;
  llvm::SplitString(options, alternatives);
  return llvm::any_of(alternatives, [&](StringRef alternative) {
    return llvm::all_of(llvm::split(alternative, ','), [&](StringRef tag) {
      const bool negated = tag.consume_front("!");
      return has(tag) != negated;
    });
  });
}

Verdict BuildTags::judge(std::string_view text) const {
  Verdict verdict;
  bool found = false;
  // A "// +build" line counts only if a blank line follows it, and only without a //go:build line.
  bool old_style = true;
  bool old_style_so_far = true;

  StringRef rest = without_byte_order_mark(text);
  while (!rest.empty()) {
    if (rest.ltrim(" \t\r").starts_with("/*")) {
      rest = rest.ltrim().drop_front(2).split("*/").second;
      continue;
    }
    auto [line, after] = rest.split('\n');
    rest = after;
    line = line.trim();
    if (line.empty()) {
      old_style = old_style_so_far;
    } else if (consume_word(line, "//go:build")) {
      Expression expression(line, *this);
      const Expression::Value value = expression.evaluate();
      if (found || expression.is_malformed()) {
        return {false, 0, found ? "the file has more than one //go:build line" : "malformed //go:build line",
                static_cast<size_t>(line.data() - text.data())};
      }
      found = true;
      verdict = {value.holds, value.least_version};
    } else if (!line.consume_front("//")) {
      break;
    } else if (line = line.ltrim(); consume_word(line, "+build") && !allows_old_style(line)) {
      old_style_so_far = false;
    }
  }
  if (!found) verdict.included = old_style;
  return verdict;
}

}  // namespace vole::load
