#include "verdict.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::conformance {
namespace {

using llvm::StringRef;
using Lines = std::set<unsigned>;

std::string printed_by(const ProcessResult& result) {
  return replace_all(result.output + result.errors, "\r\n", "\n");
}

std::string status_of(const ProcessResult& result) {
  return result.timed_out ? "timed out" : "exit " + std::to_string(result.status);
}

Lines marked_lines(const std::string& source) {
  Lines lines;
  unsigned number = 0;
  for (const StringRef line : llvm::split(source, '\n')) {
    ++number;
    if ((line.contains("// ERROR ") || line.contains("// GC_ERROR ")) && !line.contains("////"))
      lines.insert(number);
  }
  return lines;
}

Lines reported_lines(const std::string& printed, const std::string& file) {
  Lines lines;
  for (const StringRef line : llvm::split(printed, '\n')) {
    StringRef rest = line.split(file + ":").second;
    unsigned number = 0;
    unsigned column = 0;
    if (!rest.consumeInteger(10, number) && rest.consume_front(":") && !rest.consumeInteger(10, column) &&
        rest.starts_with(": error")) {
      lines.insert(number);
    }
  }
  return lines;
}

std::string list_missing(const char* title, const Lines& these, const Lines& from) {
  std::string text;
  for (const unsigned line : these) {
    if (!from.contains(line)) text += " " + std::to_string(line);
  }
  return text.empty() ? text : title + text;
}

}  // namespace

std::string run_fault(const std::string& path, const ProcessResult& result) {
  constexpr size_t longest_shown = 160;
  const std::string expected_path = StringRef(path).rsplit('.').first.str() + ".out";
  const std::string expected = is_file(expected_path) ? read_file(expected_path) : "";
  const std::string printed = printed_by(result);
  if (!result.timed_out && result.status == 0 && printed == expected) return {};
  return status_of(result) + ": " +
         replace_all(replace_all(printed, parent_folder(path) + "/", "").substr(0, longest_shown), "\n",
                     "\\n");
}

std::string errorcheck_fault(const std::string& path, const ProcessResult& result) {
  const Lines marked = marked_lines(read_file(path));
  const Lines reported = reported_lines(printed_by(result), file_name(path));
  if (!result.timed_out && result.status == (marked.empty() ? 0 : 1) && marked == reported) return {};
  return status_of(result) + list_missing(", no error on line", marked, reported) +
         list_missing(", extra error on line", reported, marked);
}

}  // namespace vole::conformance
