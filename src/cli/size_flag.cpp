#include "cli/size_flag.h"

#include <llvm/Support/raw_ostream.h>

#include "size/size.h"
#include "support/files.h"

namespace vole::cli {

SizeFlag::SizeFlag(Flags& flags) {
  flags.add_choice("size", {"none", "short", "full", "html"},
                   "report flash and RAM: in all, by package, or as a page", kind_);
}

void SizeFlag::report(const std::string& elf, const std::string& title) const {
  if (kind_ == "short") llvm::outs() << size::format_summary(size::measure(elf));
  if (kind_ == "full") llvm::outs() << size::format_table(size::measure(elf));
  if (kind_ == "html") {
    write_file("size-report.html", size::format_treemap(size::measure(elf), title));
    llvm::outs() << "Wrote size-report.html\n";
  }
  llvm::outs().flush();  // Before the firmware's own output, if it is to run.
}

}  // namespace vole::cli
