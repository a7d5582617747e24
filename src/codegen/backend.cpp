#include "codegen/backend.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <future>

#include "codegen/bitcode_context.h"
#include "codegen/c_locals.h"
#include "codegen/go/live_bases.h"
#include "codegen/go_calls.h"
#include "codegen/kernel.h"
#include "codegen/liveness/dead_pointers.h"
#include "codegen/native_symbols.h"
#include "codegen/stack_checks.h"
#include "codegen/stages.h"
#include "support/error.h"
#include "support/process.h"
#include "support/verification.h"

namespace vole::codegen {
namespace {

using ModulePointer = std::unique_ptr<llvm::Module>;

void verify(const llvm::Module& module, const std::string& step) {
  std::string problems;
  llvm::raw_string_ostream out(problems);
  if (llvm::verifyModule(module, &out))
    throw Error("internal error: invalid LLVM IR after " + step + ":\n" + problems);
}

void finish_step(const llvm::Module& module, const std::string& step) {
  if (verifies_each_step()) verify(module, step);
}

void dump(const llvm::Module& module, const char* name, DumpFolder& dumps) {
  if (!dumps.enabled()) return;
  std::string text;
  llvm::raw_string_ostream(text) << module;
  dumps.write(name, text);
}

std::string to_bitcode(const llvm::Module& module) {
  std::string bitcode;
  llvm::raw_string_ostream out(bitcode);
  llvm::WriteBitcodeToFile(module, out);
  return bitcode;
}

// As in a linker, the program's assembly wins over the firmware and over weak definitions.
void yield_to_objects(llvm::Module& module, const NativeSymbols& native, bool weak_only) {
  for (std::string_view name : native.object_definitions()) {
    llvm::GlobalValue* value = module.getNamedValue(name);
    if (!value || value->hasLocalLinkage() || value->isDeclaration()) continue;
    if (weak_only && !value->isWeakForLinker()) throw Error(std::string(name) + " is defined twice");
    if (auto* function = llvm::dyn_cast<llvm::Function>(value)) function->deleteBody();
    if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value)) variable->setInitializer(nullptr);
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(value)) object->setComdat(nullptr);
    value->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
}

bool has(const llvm::Module& module, const NativeSymbols& native, const char* name) {
  const llvm::GlobalValue* value = module.getNamedValue(name);
  return (value && !value->isDeclaration()) || llvm::is_contained(native.object_definitions(), name);
}

// The firmware asks through weak references what the program has. Answer now, so that the rest folds away.
void resolve_weak_references(llvm::Module& module, const NativeSymbols& native) {
  for (llvm::GlobalValue& value : module.global_values()) {
    bool ours = value.getName().starts_with("vole_") || value.getName() == "main";
    if (ours && value.hasExternalWeakLinkage() && !native.defines(value.getName())) {
      value.replaceAllUsesWith(llvm::ConstantPointerNull::get(value.getType()));
    }
  }
}

// Two claims in two branches must not become one call with variable arguments.
void protect_claims(llvm::Module& module) {
  llvm::Function* marker = module.getFunction("vole_claim_interrupt");
  if (!marker) return;
  marker->addFnAttr(llvm::Attribute::NoMerge);
  marker->setWillReturn();
  marker->setOnlyAccessesInaccessibleMemory();
}

// What must survive until the vector table refers to it.
std::vector<std::string> early_roots(llvm::Module& module, const NativeSymbols& native,
                                     const Options& options) {
  std::vector<std::string> roots = {"vole_reset", "vole_fault"};
  for (const auto& [name, number] : options.named_handlers) {
    if (!has(module, native, name.c_str())) continue;
    llvm::Value* handler =
        module.getOrInsertFunction(name, llvm::Type::getVoidTy(module.getContext())).getCallee();
    // One in machine code is only declared here, and LLVM drops a declaration that nothing uses.
    if (auto* declared = llvm::cast<llvm::GlobalValue>(handler); declared->isDeclaration())
      llvm::appendToCompilerUsed(module, {declared});
    roots.push_back(name);
  }
  for (std::string& name : declare_late_claims(module, native)) roots.push_back(std::move(name));
  return roots;
}

void list_definitions(const llvm::Module& module, std::vector<std::string>& names) {
  for (const llvm::Function& function : module) {
    if (!function.isDeclarationForLinker() && !function.hasLocalLinkage())
      names.push_back(function.getName().str());
  }
}

struct MachineCode {
  std::string object;
  std::string frames;  // As -fstack-usage lists them.
};

MachineCode generate_object(const BitcodeContext& reader, llvm::Module& module,
                            llvm::TargetMachine& machine) {
  MemoryFile frames;
  machine.Options.StackUsageOutput = frames.path();
  std::string object = generate_code(module, machine, Output::object);
  reader.check();
  return {std::move(object), frames.read()};
}

MachineCode compile_half(const SecondHalf& half, const std::unique_ptr<llvm::TargetMachine>& machine) {
  BitcodeContext reader;
  ModulePointer module = read_half(half, reader.context);
  finish_step(*module, "reading the second half");
  return generate_object(reader, *module, *machine);
}

}  // namespace

CompiledProgram compile_program(const Program& program, const Options& options, DumpFolder& dumps) {
  const NativeSymbols& native = *program.native;
  BitcodeContext reader;
  ModulePointer firmware = reader.open(program.firmware, "the firmware");
  std::unique_ptr<llvm::TargetMachine> machine = make_machine(*firmware, options.optimization);
  ModulePointer module = reader.empty_like(*firmware);

  if (program.fill) {
    reader.context.setDiscardValueNames(!dumps.enabled());
    program.fill(*module);
    dump(*module, "llvm-go.ll", dumps);
    verify(*module, "translating Go");
    mark_go_functions(*module);
    tag_go_calls(*module);
  }
  reader.link_all(*module, program.bitcode);
  protect_own_sections(*module, native);
  mark_c_functions(*module);
  note_what_stays_alive(*module);
  finish_step(*module, "linking C");
  if (!has(*module, native, "main") && !has(*module, native, "vole_go_main") &&
      !has(*module, native, "vole_start")) {
    throw Error("the program has no main function");
  }

  std::vector<std::string> defined;
  list_definitions(*module, defined);
  list_definitions(*firmware, defined);
  std::vector<std::string> roots = early_roots(*module, native, options);
  std::vector<std::string> roots_and_hooks = declare_kernel_hooks(*module);
  llvm::append_range(roots_and_hooks, roots);
  yield_to_objects(*module, native, /*weak_only=*/true);
  yield_to_objects(*firmware, native, /*weak_only=*/false);
  declare_native_needs(*module, *firmware, native, roots);
  mark_firmware_functions(*firmware);
  llvm::Linker::linkModules(*module, std::move(firmware), llvm::Linker::LinkOnlyNeeded);
  reader.check();

  if (!options.debug_info) llvm::StripDebugInfo(*module);
  resolve_weak_references(*module, native);
  tag_c_calls(*module);
  finish_step(*module, "linking the firmware");
  move_c_locals_to_heap(*module);
  finish_step(*module, "moving C's locals to the heap");
  protect_claims(*module);
  set_implied_features(*module, native, options);
  Optimizer optimizer(*machine, options.optimization, defined);
  internalize(*module, native, roots_and_hooks);
  optimizer.remove_dead_code(*module);
  KernelFeatures features = resolve_kernel_features(*module, native, optimizer);
  finish_step(*module, "resolving the kernel's features");
  if (features.handlers) llvm::errs() << warn_about_handlers(*module, options);
  insert_write_barriers(*module, options, features);
  finish_step(*module, "inserting write barriers");
  llvm::append_range(roots, stack_hooks);
  internalize(*module, native, roots);
  optimizer.remove_dead_code(*module);
  const StackUse stack_use{options.main_stack, features.threads, count_pending_calls(*module, native)};
  set_function_attributes(*module, *machine, options.optimization);
  dump(*module, "llvm-before.ll", dumps);

  optimizer.simplify(*module);
  finish_step(*module, "simplifying");
  internalize(*module, native, roots);
  optimizer.remove_dead_code(*module);
  resolve_interrupt_claims(*module, options);
  finish_step(*module, "resolving interrupt claims");
  set_function_attributes(*module, *machine, options.optimization);
  roots = {"vole_reset", "vole_vectors"};
  llvm::append_range(roots, stack_hooks);
  internalize(*module, native, roots);
  optimizer.finish(*module);
  finish_step(*module, "optimising");
  if (program.fill && features.heap) keep_bases_live(*module, features.threads);
  if (program.fill && features.heap && options.clears_dead_pointers)
    clear_dead_pointers(*module, features.threads);
  finish_step(*module, "keeping bases live and clearing dead pointers");
  auto stacks = std::make_shared<StackFacts>(insert_stack_checks(*module, native, stack_use));
  optimizer.remove_dead_code(*module);
  finish_step(*module, "inserting stack checks");
  dump(*module, "llvm-after.ll", dumps);

  if (dumps.enabled())
    dumps.write("assembly.s", generate_code(*llvm::CloneModule(*module), *machine, Output::assembly));
  std::future<MachineCode> second_job;
  if (std::optional<SecondHalf> half = options.may_split ? split_off_half(*module, native) : std::nullopt)
    second_job = std::async(std::launch::async, compile_half, std::move(*half), copy_machine(*machine));
  finish_step(*module, "splitting");
  MachineCode first = generate_object(reader, *module, *machine);
  MachineCode second = second_job.valid() ? second_job.get() : MachineCode{};
  add_frames(*stacks, first.frames + second.frames);
  return {std::move(first.object), std::move(stacks), std::move(second.object)};
}

JoinedBitcode join_bitcode(const std::vector<Bitcode>& files) {
  BitcodeContext reader;
  ModulePointer module = reader.empty_like(*reader.open(files.at(0).content, files[0].name));
  reader.link_all(*module, files);
  JoinedBitcode joined{.with_debug_info = to_bitcode(*module)};
  llvm::StripDebugInfo(*module);
  joined.without_debug_info = to_bitcode(*module);
  return joined;
}

}  // namespace vole::codegen
