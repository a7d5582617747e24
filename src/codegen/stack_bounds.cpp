#include "codegen/stack_bounds.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

#include "codegen/callees.h"

namespace vole::codegen {
namespace {

// Code generation adds calls of its own, to arithmetic helpers and outlined code. An interrupt's entry then
// stacks up to 108 bytes below those.
constexpr uint32_t allowance = 192 + 128;

// Machine code whose frames the allowance covers, and which calls nothing of the program's.
bool is_shallow_helper(llvm::StringRef name) {
  return llvm::StringSwitch<bool>(name)
      .Cases({"memcpy", "memmove", "memset", "memcmp", "memchr", "bcmp", "strlen", "strcmp", "_exit"}, true)
      .StartsWith("__aeabi_", true)
      .StartsWith("__atomic_", true)
      .StartsWith("__sync_", true)
      .Default(false);
}

std::string name_of(const llvm::Function& function) {
  return function.getName() == "vole_go_main" ? "main.main" : llvm::demangle(function.getName());
}

class Depths {
 public:
  Depths(llvm::Module& module, std::string_view frames) : callees_(module) {
    // Each line is "file:line:name", the bytes, and "static" or "dynamic", apart by tabs.
    for (llvm::StringRef line : llvm::split(frames, '\n')) {
      auto [rest, kind] = line.rsplit('\t');
      auto [place, bytes] = rest.rsplit('\t');
      uint32_t size = 0;
      if (kind != "static" || bytes.getAsInteger(10, size)) continue;
      // A name may hold colons too.
      for (size_t colon = place.find(':'); colon != llvm::StringRef::npos;
           colon = place.find(':', colon + 1)) {
        if (llvm::Function* function = module.getFunction(place.substr(colon + 1))) {
          frames_[function] = size;
          break;
        }
      }
    }
  }

  const Callees& callees() const { return callees_; }

  StackBound bound(const std::vector<llvm::Function*>& roots) {
    llvm::Function* deepest = nullptr;
    for (llvm::Function* root : roots) {
      if (!root) continue;
      path_.clear();
      if (std::string obstacle = measure(*root); !obstacle.empty()) return {std::nullopt, obstacle};
      if (!deepest || depths_[root].bytes > depths_[deepest].bytes) deepest = root;
    }
    std::vector<std::string> chain;
    for (llvm::Function* step = deepest; step; step = depths_[step].deepest_callee) {
      chain.push_back(llvm::formatv("{0} ({1})", name_of(*step), frames_.lookup(step)));
    }
    uint64_t bytes = llvm::alignTo(allowance + (deepest ? depths_[deepest].bytes : 0), 16);
    if (bytes > INT32_MAX) return {std::nullopt, "frames larger than any memory"};
    return {static_cast<uint32_t>(bytes), llvm::join(chain, " -> ")};
  }

 private:
  struct Depth {
    uint64_t bytes = 0;
    llvm::Function* deepest_callee = nullptr;
  };

  // Returns what prevents a bound, if anything.
  std::string measure(llvm::Function& function) {
    if (depths_.contains(&function)) return {};
    if (auto* again = llvm::find(path_, &function); again != path_.end()) {
      std::string ring = "recursion: ";
      for (; again != path_.end(); ++again) ring += name_of(**again) + " -> ";
      return ring + name_of(function);
    }
    if (function.isDeclaration() && !is_shallow_helper(function.getName())) {
      return "the machine code of " + name_of(function) +
             (path_.empty() ? "" : ", called by " + name_of(*path_.back()));
    }
    if (!function.isDeclaration() && !frames_.contains(&function)) {
      return "the frame of " + name_of(function) + ", whose size varies";
    }
    path_.push_back(&function);
    Depth depth;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      for (llvm::Function* callee : callees_.of(instruction)) {
        if (std::string obstacle = measure(*callee); !obstacle.empty()) return obstacle;
        if (uint64_t below = depths_[callee].bytes; below > depth.bytes) depth = {below, callee};
      }
    }
    path_.pop_back();
    depth.bytes += frames_.lookup(&function);
    depths_[&function] = depth;
    return {};
  }

  Callees callees_;
  llvm::DenseMap<llvm::Function*, uint32_t> frames_;
  llvm::DenseMap<llvm::Function*, Depth> depths_;
  llvm::SmallVector<llvm::Function*> path_;
};

std::vector<llvm::Function*> handlers_of(llvm::Module& module) {
  std::vector<llvm::Function*> handlers = {module.getFunction("vole_dispatch_interrupt")};
  if (llvm::GlobalVariable* vectors = module.getNamedGlobal("vole_vectors")) {
    for (llvm::Value* entry : vectors->getInitializer()->operand_values()) {
      if (entry->getName() != "vole_reset") handlers.push_back(llvm::dyn_cast<llvm::Function>(entry));
    }
  }
  return handlers;
}

}  // namespace

StackBounds bound_stacks(llvm::Module& module, std::string_view frames) {
  Depths depths(module, frames);
  StackBounds bounds{.main = depths.bound({module.getFunction("vole_boot")}),
                     .handlers = depths.bound(handlers_of(module))};
  const llvm::GlobalVariable* shared_top = module.getNamedGlobal("vole_shared_stack_top");
  if (shared_top && !shared_top->use_empty()) {
    bounds.goroutines = depths.bound(depths.callees().of_type(plain_closure_type(module.getContext())));
  }
  return bounds;
}

std::string describe(const StackBounds& bounds) {
  auto line = [](const char* stack, const StackBound& bound) -> std::string {
    if (!bound.bytes) return llvm::formatv("{0}: no bound, because of {1}\n", stack, bound.explanation);
    return llvm::formatv("{0}: {1} bytes: {2}\n", stack, *bound.bytes, bound.explanation);
  };
  return line("main", bounds.main) + (bounds.goroutines ? line("goroutines", *bounds.goroutines) : "") +
         line("interrupts", bounds.handlers);
}

}  // namespace vole::codegen
