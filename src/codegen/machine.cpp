#include <llvm-c/Target.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include "codegen/stages.h"
#include "support/error.h"

namespace vole::codegen {
namespace {

void register_targets() {
  LLVMInitializeARMTargetInfo();
  LLVMInitializeARMTarget();
  LLVMInitializeARMTargetMC();
  LLVMInitializeARMAsmPrinter();
  LLVMInitializeARMAsmParser();
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTarget();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVAsmPrinter();
  LLVMInitializeRISCVAsmParser();
}

// The outliner walks the block once for each repeat in it, which takes minutes on long generated code.
// Operands say more about the amount of machine code than instructions do.
bool is_too_long_to_outline(const llvm::BasicBlock& block) {
  constexpr size_t most_operands = 10'000;
  size_t operands = 0;
  for (const llvm::Instruction& instruction : block) operands += instruction.getNumOperands();
  return operands > most_operands;
}

}  // namespace

std::unique_ptr<llvm::TargetMachine> make_machine(llvm::Module& firmware, Optimization optimization) {
  register_targets();
  const llvm::Triple& triple = firmware.getTargetTriple();
  std::string failure;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, failure);
  if (!target) throw Error("cannot generate code for " + triple.str() + ": " + failure);

  llvm::TargetOptions options;
  options.FunctionSections = true;
  options.DataSections = true;
  options.UseInitArray = true;
  options.EnableMachineOutliner = optimization == Optimization::smallest;
  options.MCOptions.ABIName = firmware.getTargetABIFromMD();
  options.MCOptions.AsmVerbose = true;
  const llvm::Function* sample = firmware.getFunction("vole_boot");
  if (!sample) throw Error("the firmware's sources lack vole_boot");
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, sample->getFnAttribute("target-cpu").getValueAsString(),
      sample->getFnAttribute("target-features").getValueAsString(), options, llvm::Reloc::Static,
      std::nullopt,
      optimization == Optimization::none ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Default));
}

std::unique_ptr<llvm::TargetMachine> copy_machine(const llvm::TargetMachine& machine) {
  return std::unique_ptr<llvm::TargetMachine>(machine.getTarget().createTargetMachine(
      machine.getTargetTriple(), machine.getTargetCPU(), machine.getTargetFeatureString(), machine.Options,
      machine.getRelocationModel(), machine.getCodeModel(), machine.getOptLevel()));
}

void set_function_attributes(llvm::Module& module, const llvm::TargetMachine& machine,
                             Optimization optimization) {
  using llvm::Attribute;
  for (llvm::Function& function : module) {
    if (function.isIntrinsic()) continue;
    function.setDoesNotThrow();
    if (function.isDeclaration()) continue;
    if (!function.hasFnAttribute("target-features")) {
      function.addFnAttr("target-cpu", machine.getTargetCPU());
      function.addFnAttr("target-features", machine.getTargetFeatureString());
    }
    if (function.hasOptNone()) continue;
    if (function.hasFnAttribute(Attribute::Hot)) {
      function.removeFnAttr(Attribute::MinSize);
      function.removeFnAttr(Attribute::OptimizeForSize);
    } else if (optimization == Optimization::size || optimization == Optimization::smallest) {
      function.addFnAttr(Attribute::OptimizeForSize);
      if (optimization == Optimization::smallest) function.addFnAttr(Attribute::MinSize);
    }
  }
}

std::string generate_code(llvm::Module& module, llvm::TargetMachine& machine, Output output) {
  for (llvm::Function& function : module) {
    // LLVM would not save the return address around a call that never returns, which would end every
    // backtrace.
    if (!function.isIntrinsic()) function.removeFnAttr(llvm::Attribute::NoReturn);
    if (llvm::any_of(function, is_too_long_to_outline)) function.addFnAttr("nooutline");
  }
  llvm::SmallString<0> code;
  llvm::raw_svector_ostream out(code);
  {
    llvm::legacy::PassManager passes;
    auto type =
        output == Output::object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile;
    if (machine.addPassesToEmitFile(passes, out, nullptr, type))
      throw Error("LLVM cannot write code for this CPU");
    passes.run(module);
  }
  return std::string(code);
}

}  // namespace vole::codegen
