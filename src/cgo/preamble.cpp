#include "cgo/preamble.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "syntax/literals.h"

namespace vole::cgo {
namespace {

using llvm::StringRef;

// The inside of each comment of a group.
using Comments = std::vector<StringRef>;

bool is_c(const syntax::ImportDecl* import) { return syntax::string_value(import->path->text) == "C"; }

// The comments that document the import whose path starts at `end`: those right above the path or, failing
// that, above the word `import`. Only the package clause and other imports can come before it.
Comments comments_of_import(StringRef text, size_t end) {
  Comments group;
  Comments above_keyword;
  int line_ends = 1;  // Since the last token or comment.
  for (size_t at = 0; at < end;) {
    const StringRef rest = text.substr(at);
    if (llvm::isSpace(rest[0])) {
      if (rest[0] == '\n' && ++line_ends > 1) group.clear();
      ++at;
    } else if (rest.starts_with("//") || rest.starts_with("/*")) {
      const bool is_line = rest[1] == '/';
      const StringRef inside = rest.drop_front(2).split(is_line ? "\n" : "*/").first;
      // A comment that follows a token on its line belongs to that token.
      if (line_ends > 0 || !group.empty()) group.push_back(inside);
      at += inside.size() + (is_line ? 2 : 4);
      line_ends = 0;
    } else {
      const bool is_string = rest[0] == '"' || rest[0] == '`';
      const StringRef word = rest.take_while(llvm::isAlnum);
      if (word == "import") above_keyword = group;
      if (is_string) above_keyword.clear();
      at += is_string ? rest.drop_front().split(rest[0]).first.size() + 2 : std::max<size_t>(word.size(), 1);
      group.clear();
      line_ends = 0;
    }
  }
  return group.empty() ? above_keyword : group;
}

void take_directives(const SourceFile& source, Preamble& preamble) {
  for (const StringRef line : llvm::split(preamble.code, '\n')) {
    const auto [word, rest] = llvm::getToken(line);
    if (word != "#cgo") continue;
    const size_t offset = word.data() - preamble.code.data();
    preamble.directives.push_back({source.position(offset), rest.trim().str()});
    std::fill_n(preamble.code.data() + offset, word.size() + rest.size(), ' ');
  }
}

}  // namespace

bool imports_c(const syntax::File& file) { return std::ranges::any_of(file.imports, is_c); }

Preamble read_preamble(const syntax::File& file) {
  const std::string& text = file.source->text;
  Preamble preamble;
  for (const syntax::ImportDecl* import : file.imports) {
    if (!is_c(import)) continue;
    for (const StringRef comment :
         comments_of_import(text, import->path->position.offset - file.source->base)) {
      for (const char* skipped = text.data() + preamble.code.size(); skipped < comment.data(); ++skipped) {
        preamble.code += *skipped == '\n' ? '\n' : ' ';
      }
      preamble.code += comment;
    }
  }
  preamble.code += "\n\n";
  take_directives(*file.source, preamble);
  return preamble;
}

}  // namespace vole::cgo
