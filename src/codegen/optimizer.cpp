// LLVM's own pipelines, cut down to the passes that pay on these CPUs: nothing for vectors, profiles,
// OpenMP or coroutines (which Clang has already lowered), and fewer repeats.
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>

#include "codegen/call_targets.h"
#include "codegen/go/float_to_integer.h"
#include "codegen/kernel.h"
#include "codegen/local_registers.h"
#include "codegen/long_functions.h"
#include "codegen/shared_slots.h"
#include "codegen/stages.h"

namespace vole::codegen {
namespace {

const char* const instcombine = "instcombine<max-iterations=1;no-verify-fixpoint>";

std::string spell_out(llvm::StringRef pipeline) {
  llvm::SmallVector<llvm::StringRef> pieces;
  pipeline.split(pieces, "instcombine");
  return llvm::join(pieces, instcombine);
}

// Constants and dead code first, so that the inliner sees true sizes and true callers.
const char* const before_inlining =
    "inferattrs,function<eager-inv>(lower-expect,sroa<modify-cfg>,early-cse<>,simplifycfg),"
    "ipsccp,globalopt,function<eager-inv>(mem2reg,instcombine,simplifycfg),always-inline,globaldce";

const char* const after_inlining_lightly =
    "function<eager-inv>(sroa<modify-cfg>,early-cse<>,instcombine,simplifycfg)";

const char* const after_inlining =
    "function-attrs<skip-non-recursive-function-attrs>,argpromotion,"
    "function<eager-inv;no-rerun>(sroa<modify-cfg>,early-cse<memssa>,jump-threading,correlated-propagation,"
    "simplifycfg,instcombine,tailcallelim,reassociate,constraint-elimination,"
    "loop-mssa(loop-simplifycfg,licm<no-allowspeculation>,loop-rotate<no-header-duplication;no-prepare-for-"
    "lto>,"
    "licm<allowspeculation>,simple-loop-unswitch<no-nontrivial;trivial>),"
    "loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),sroa<modify-cfg>,gvn<>,sccp,bdce,instcombine,"
    "jump-threading,correlated-propagation,adce,memcpyopt,dse,"
    "simplifycfg<hoist-common-insts;sink-common-insts>,instcombine),"
    "function-attrs,function(require<should-not-run-function-passes>)";

const char* const whole_program =
    "function(invalidate<should-not-run-function-passes>),deadargelim,ipsccp,globalopt,globaldce";

const char* const late =
    "always-inline,elim-avail-extern,globalopt,globaldce,rpo-function-attrs,"
    "function<eager-inv>(lower-constant-intrinsics,LOOPS,infer-alignment,instcombine,div-rem-pairs,"
    "tailcallelim,"
    "simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>),"
    "globaldce,constmerge";

struct PromoteUnlessGo : llvm::PassInfoMixin<PromoteUnlessGo> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    if (is_go_function(function) && !function.getName().starts_with("runtime."))
      return llvm::PreservedAnalyses::all();
    return llvm::PromotePass().run(function, analyses);
  }
};

}  // namespace

struct Optimizer::State {
  llvm::TargetMachine& machine;
  Optimization optimization;
  llvm::TargetLibraryInfoImpl library;

  // Analyses do not outlive a run, since other stages change the module in between.
  void run(llvm::Module& module,
           llvm::function_ref<void(llvm::PassBuilder&, llvm::ModulePassManager&)> build) const {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager components;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(&machine);
    functions.registerPass([&] { return llvm::TargetLibraryAnalysis(library); });
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
    llvm::ModulePassManager passes;
    build(builder, passes);
    passes.run(module, modules);
  }

  void run(llvm::Module& module, const std::string& pipeline) const {
    run(module, [&](auto& builder, auto& passes) {
      llvm::cantFail(builder.parsePassPipeline(passes, spell_out(pipeline)));
    });
  }

  llvm::InlineParams inline_limits() const {
    if (optimization != Optimization::smallest)
      return llvm::getInlineParams(2, optimization == Optimization::speed ? 0 : 1);
    // LLVM's own limit is 5. Up to this one the benchmarks get no larger, since Go's checks fold away.
    llvm::InlineParams limits = llvm::getInlineParams(2, 2);
    limits.OptMinSizeThreshold = limits.DefaultThreshold = 25;
    return limits;
  }
};

Optimizer::Optimizer(llvm::TargetMachine& machine, Optimization optimization,
                     const std::vector<std::string>& replaced)
    : state_(new State{machine, optimization, llvm::TargetLibraryInfoImpl(machine.getTargetTriple())}) {
  for (const std::string& name : replaced) {
    if (llvm::LibFunc function{}; state_->library.getLibFunc(name, function))
      state_->library.setUnavailable(function);
  }
}

Optimizer::~Optimizer() = default;

void Optimizer::remove_dead_code(llvm::Module& module) { state_->run(module, "globaldce"); }

void Optimizer::simplify(llvm::Module& module) {
  if (state_->optimization == Optimization::none) {
    state_->run(module, "always-inline");
    // Go's variables stay in memory, where a debugger can always read and set them.
    state_->run(module, [](llvm::PassBuilder& builder, llvm::ModulePassManager& passes) {
      llvm::FunctionPassManager each;
      each.addPass(PromoteUnlessGo());
      llvm::cantFail(builder.parsePassPipeline(each, "instsimplify,simplifycfg"));
      passes.addPass(llvm::createModuleToFunctionPassAdaptor(std::move(each)));
    });
    return;
  }
  promote_in_long_functions(module);
  state_->run(module, before_inlining);
  cut_long_functions(module);
  state_->run(module, [&](llvm::PassBuilder& builder, llvm::ModulePassManager& passes) {
    llvm::ModuleInlinerWrapperPass inliner(state_->inline_limits(), /*MandatoryFirst=*/false, {},
                                           llvm::InliningAdvisorMode::Default, /*MaxDevirtIterations=*/2);
    inliner.addModulePass(llvm::RequireAnalysisPass<llvm::ProfileSummaryAnalysis, llvm::Module>());
    bool light = state_->optimization == Optimization::light;
    llvm::cantFail(builder.parsePassPipeline(inliner.getPM(),
                                             spell_out(light ? after_inlining_lightly : after_inlining)));
    passes.addPass(std::move(inliner));
    llvm::cantFail(builder.parsePassPipeline(passes, whole_program));
  });
}

void Optimizer::finish(llvm::Module& module) {
  shorten_float_conversions(module, state_->machine);
  if (state_->optimization == Optimization::none) {
    state_->run(module, "always-inline,globaldce");
    share_stack_slots(module);
    return;
  }
  // Rotation copies a loop's test, and unrolling its body. Both look at each function's size attributes.
  auto [before, after] = llvm::StringRef(late).split("LOOPS");
  const char* loops =
      state_->optimization == Optimization::smallest ? "loop(loop-deletion)"
      : state_->optimization == Optimization::speed
          ? "loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion),loop-unroll<O2>,sroa<preserve-cfg>"
          : "loop-mssa(loop-rotate,licm),loop(loop-deletion)";
  state_->run(module, before.str() + loops + after.str());
  merge_functions(module);
}

}  // namespace vole::codegen
