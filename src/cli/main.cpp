#include <llvm/Support/thread.h>

#include "cli/commands.h"

int main(int count, char** words) {
  // The compiler recurses as deep as its limits on nesting allow. Untouched pages cost nothing.
  constexpr unsigned stack_size = 1U << 30;
  int status = 1;
  llvm::thread(std::optional(stack_size), [&] {
    status = vole::cli::dispatch({words + 1, words + count});
  }).join();
  return status;
}
