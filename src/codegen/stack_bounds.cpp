#include "codegen/stack_bounds.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

#include "codegen/callees.h"
#include "support/text.h"

namespace vole::codegen {
namespace {

// Code generation adds calls of its own, to arithmetic helpers and outlined code. An interrupt's entry then
// stacks up to 108 bytes below those.
constexpr uint32_t allowance = 192 + 128;
// What a thread switch saves beyond that: at most 272 bytes in all, on RISC-V with an FPU.
constexpr uint32_t switch_allowance = 144;
// With the FPU's registers, as arch/riscv/trap.S and a Cortex-M save them.
constexpr uint32_t riscv_trap_frame = 176;
constexpr uint32_t arm_exception_frame = 108;

const char* const switch_threads = "_ZN4vole14switch_threadsEPv";

bool is_system_call(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const auto* assembly = call ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
  return assembly && llvm::StringRef(assembly->getAsmString()).contains("ecall");
}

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
  if (function.getName() == "vole_go_main") return "main.main";
  llvm::ItaniumPartialDemangler demangler;
  std::string name = function.getName().str();
  if (demangler.partialDemangle(name.c_str()) || !demangler.isFunction()) return name;
  const std::unique_ptr<char, decltype(&free)> without_parameters(demangler.getFunctionName(nullptr, nullptr),
                                                                  free);
  return replace_all(without_parameters.get(), "(anonymous namespace)::", "");
}

class Depths {
 public:
  Depths(llvm::Module& module, std::string_view frames)
      : callees_(module), system_call_(module.getFunction("vole_system_call")) {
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

  // Each root may interrupt the others, which adds up their depths and a saved frame for each.
  StackBound nested_bound(const std::vector<llvm::Function*>& roots, uint32_t saved_frame) {
    StackBound deepest = bound(roots, 0);
    if (!deepest.bytes) return deepest;
    uint64_t bytes = allowance;
    for (llvm::Function* root : roots) bytes += depths_[root].bytes + saved_frame;
    if (bytes > INT32_MAX) return {std::nullopt, "frames larger than any memory"};
    deepest.bytes = llvm::alignTo(bytes, 16);
    return deepest;
  }

  StackBound bound(const std::vector<llvm::Function*>& roots, uint32_t extra) {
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
    uint64_t bytes = llvm::alignTo(allowance + extra + (deepest ? depths_[deepest].bytes : 0), 16);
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
      const bool traps = system_call_ && is_system_call(instruction);
      for (llvm::Function* callee : traps ? std::vector{system_call_} : callees_.of(instruction)) {
        if (std::string obstacle = measure(*callee); !obstacle.empty()) return obstacle;
        const uint64_t below = depths_[callee].bytes + (traps ? riscv_trap_frame : 0);
        if (below > depth.bytes) depth = {below, callee};
      }
    }
    path_.pop_back();
    depth.bytes += frames_.lookup(&function);
    depths_[&function] = depth;
    return {};
  }

  Callees callees_;
  llvm::Function* system_call_;
  llvm::DenseMap<llvm::Function*, uint32_t> frames_;
  llvm::DenseMap<llvm::Function*, Depth> depths_;
  llvm::SmallVector<llvm::Function*> path_;
};

// RISC-V has one function for all handlers, which is counted twice.
std::vector<llvm::Function*> handlers_of(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> entries;
  entries.insert(module.getFunction(switch_threads));
  if (llvm::GlobalVariable* vectors = module.getNamedGlobal("vole_vectors")) {
    for (llvm::Value* entry : vectors->getInitializer()->operand_values()) {
      if (entry->getName() != "vole_reset") entries.insert(llvm::dyn_cast<llvm::Function>(entry));
    }
  }
  std::vector<llvm::Function*> handlers(entries.begin(), entries.end());
  handlers.insert(handlers.end(), 2, module.getFunction("vole_dispatch_interrupt"));
  std::erase(handlers, nullptr);
  return handlers;
}

}  // namespace

StackBounds bound_stacks(llvm::Module& module, std::string_view frames) {
  Depths depths(module, frames);
  const uint32_t extra = module.getFunction(switch_threads) ? switch_allowance : 0;
  const uint32_t saved_frame = module.getTargetTriple().isRISCV() ? riscv_trap_frame : arm_exception_frame;
  StackBounds bounds{.main = depths.bound({module.getFunction("vole_boot")}, extra),
                     .handlers = depths.nested_bound(handlers_of(module), saved_frame)};
  const llvm::GlobalVariable* shared_top = module.getNamedGlobal("vole_shared_stack_top");
  if (shared_top && !shared_top->use_empty()) {
    bounds.goroutines =
        depths.bound(depths.callees().of_type(plain_closure_type(module.getContext())), extra);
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
