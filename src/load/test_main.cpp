#include "load/test_main.h"

#include <llvm/ADT/StringExtras.h>

#include <optional>

#include "syntax/print.h"

namespace vole::load {
namespace {

using llvm::StringRef;

// TestLED is a test, and Testimony is not.
bool has_role(StringRef name, StringRef prefix) {
  return name.consume_front(prefix) && (name.empty() || !llvm::isLower(name.front()));
}

// Whether the function is func(*testing.X), under whatever name the file imports testing.
bool takes_only(const syntax::FuncDecl& function, const std::string& type_name) {
  const syntax::FuncType& signature = *function.signature;
  if (!function.type_parameters.empty() || !signature.results.empty() || signature.parameters.size() != 1) {
    return false;
  }
  const std::string type = syntax::to_source(*signature.parameters[0].type);
  return type == "*" + type_name || (type.starts_with('*') && type.ends_with("." + type_name));
}

struct ExpectedOutput {
  std::string text;
  bool unordered = false;
};

// The rest of a // comment, and the comment lines directly below it.
std::string comment_text(StringRef rest) {
  auto [line, below] = rest.split('\n');
  std::string text = line.rtrim().str();
  while ((below = below.ltrim(" \t")).consume_front("//")) {
    std::tie(line, below) = below.split('\n');
    line.consume_front(" ");
    text += "\n" + line.rtrim().str();
  }
  return text;
}

// What the "Output:" comment in an example's body says.
std::optional<ExpectedOutput> expected_output(const syntax::File& file, const syntax::Block& body) {
  const uint32_t base = file.source->base;
  const StringRef source =
      StringRef(file.source->text).slice(body.position.offset - base, body.closing.offset - base);
  constexpr StringRef marker = "output:";
  for (size_t at = source.find_insensitive(marker); at != StringRef::npos;
       at = source.find_insensitive(marker, at + 1)) {
    StringRef before = source.take_front(at);
    const StringRef after = source.drop_front(at + marker.size());
    const bool unordered = before.consume_back_insensitive("unordered ");
    if (before.rtrim().ends_with("/*")) {
      std::string text = after.split("*/").first.str();
      std::erase(text, '\r');
      return ExpectedOutput{text, unordered};
    }
    before = before.rtrim(" \t");
    if (!before.consume_back("//")) continue;
    // The marker must open its comment, and not stand in the middle of one.
    const StringRef line_above = before.rsplit('\n').first.rsplit('\n').second;
    if (!line_above.ltrim().starts_with("//")) return ExpectedOutput{comment_text(after), unordered};
  }
  return std::nullopt;
}

// The entries of the lists that package testing is given, as Go source.
class Suite {
 public:
  explicit Suite(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  // Returns whether the function is now referred to.
  bool add(const syntax::FuncDecl& function, const syntax::File& file, const std::string& qualifier) {
    const std::string name(function.name->text);
    const std::string reference = qualifier + "." + name;
    const std::string entry = "\t\t\t{" + go_string(name) + ", " + reference;
    if (name == "TestMain" && takes_only(function, "M")) {
      test_main_ = reference;
      return true;
    }
    if (has_role(name, "Test")) return add_taking("T", function, entry, tests_);
    if (has_role(name, "Benchmark")) return add_taking("B", function, entry, benchmarks_);
    if (has_role(name, "Fuzz")) return add_taking("F", function, entry, fuzz_targets_);
    if (!has_role(name, "Example") || !function.signature->parameters.empty()) return false;
    const std::optional<ExpectedOutput> output = expected_output(file, *function.body);
    if (!output) return false;
    examples_ += entry + ", " + go_string(output->text) + (output->unordered ? ", true},\n" : ", false},\n");
    return true;
  }

  void skip(const std::string& name, const std::string& reason) {
    skipped_ += "\t\t\t" + go_string(name) + ": " + go_string(reason) + ",\n";
    if (name.find('/') == std::string::npos) tests_ += "\t\t\t{" + go_string(name) + ", nil},\n";
  }

  std::string fields() const {
    const auto list = [](const std::string& field, const std::string& type, const std::string& entries) {
      return "\t\t" + field + ": []testing." + type + "{\n" + entries + "\t\t},\n";
    };
    return "\t\tSkipped: map[string]string{\n" + skipped_ + "\t\t},\n" +
           list("Tests", "InternalTest", tests_) + list("Benchmarks", "InternalBenchmark", benchmarks_) +
           list("FuzzTargets", "InternalFuzzTarget", fuzz_targets_) +
           list("Examples", "InternalExample", examples_);
  }

  const std::string& test_main() const { return test_main_; }

 private:
  bool add_taking(const std::string& type, const syntax::FuncDecl& function, const std::string& entry,
                  std::string& list) {
    if (takes_only(function, type)) {
      list += entry + "},\n";
      return true;
    }
    const std::string name(function.name->text);
    diagnostics_.error(function.name->position, "test-signature",
                       "wrong signature for " + name + ", must be: func " + name + "(*testing." + type + ")");
    return false;
  }

  Diagnostics& diagnostics_;
  std::string tests_;
  std::string benchmarks_;
  std::string fuzz_targets_;
  std::string examples_;
  std::string skipped_;
  std::string test_main_;
};

std::string option_fields(const TestOptions& options) {
  const auto flag = [](bool value) { return value ? "true" : "false"; };
  return "\t\tRun: " + go_string(options.run) + ", Skip: " + go_string(options.skip) +
         ", Bench: " + go_string(options.bench) + ", BenchTime: " + go_string(options.bench_time) +
         ", Count: " + std::to_string(options.count) + ",\n\t\tVerbose: " + flag(options.verbose) +
         ", Short: " + flag(options.is_short) + ", BenchMem: " + flag(options.bench_memory) +
         ", FailFast: " + flag(options.fail_fast) + ",\n";
}

}  // namespace

std::string go_string(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) {
    const bool is_plain = llvm::isPrint(byte) && byte != '"' && byte != '\\';
    literal += is_plain ? std::string(1, byte) : "\\x" + llvm::toHex(StringRef(&byte, 1));
  }
  return literal + "\"";
}

bool is_test_file(const syntax::File& file) { return file.source->path.ends_with("_test.go"); }

bool is_external_test(const syntax::File& file) {
  return is_test_file(file) && file.package_name != nullptr && file.package_name->text.ends_with("_test");
}

std::string write_test_main(const std::string& tested_path, const std::vector<Package*>& packages,
                            const TestOptions& options, const Skips& skips, Diagnostics& diagnostics) {
  Suite suite(diagnostics);
  std::string imports = "import \"testing\"\n";
  std::string fields = "\t\tPackage: " + go_string(tested_path) + ",\n" + option_fields(options);
  for (const Package* package : packages) {
    const std::string qualifier = package->path == tested_path ? "internal" : "external";
    bool is_used = false;
    for (const auto& file : package->files) {
      if (!is_test_file(*file)) continue;
      for (const syntax::Decl* declaration : file->declarations) {
        const auto* function = declaration->as<syntax::FuncDecl>();
        if (function == nullptr || function->receiver != nullptr || function->body == nullptr) continue;
        // Benchmarks stay out of the image unless they are to run.
        if (options.bench.empty() && has_role(function->name->text, "Benchmark")) continue;
        is_used = suite.add(*function, *file, qualifier) || is_used;
      }
    }
    imports += "import " + (is_used ? qualifier : "_") + " " + go_string(package->path) + "\n";
  }
  for (const auto& [name, reason] : skips) suite.skip(name, reason);
  // Regular expressions take much flash, so only programs that need them get them.
  if (!options.run.empty() || !options.skip.empty() || !options.bench.empty()) {
    imports += "import \"regexp\"\n";
    fields +=
        "\t\tCompile: func(pattern string) (testing.InternalMatcher, error) { return regexp.Compile(pattern) "
        "},\n";
  }
  if (!suite.test_main().empty()) fields += "\t\tMain: " + suite.test_main() + ",\n";
  return "package main\n\n" + imports + "\nfunc main() {\n\ttesting.RunSuite(&testing.InternalSuite{\n" +
         fields + suite.fields() + "\t})\n}\n";
}

}  // namespace vole::load
