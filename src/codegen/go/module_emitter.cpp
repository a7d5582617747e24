#include "codegen/go/module_emitter.h"

#include <llvm/IR/Constants.h>
#include <llvm/TargetParser/Triple.h>

#include "codegen/go/debug_info.h"
#include "codegen/go/function_emitter.h"
#include "support/error.h"

namespace vole::codegen {
namespace {

using ir::Kind;

// As in C, whoever passes a narrow integer widens it.
llvm::Attribute::AttrKind extension_of(const ir::Type* type) {
  if (!type->is_scalar() || type->size() >= ir::word_size) return llvm::Attribute::None;
  return type->is_signed() ? llvm::Attribute::SExt : llvm::Attribute::ZExt;
}

}  // namespace

ModuleEmitter::ModuleEmitter(ir::Program& program, const Sources& sources, const GoOptions& options,
                             llvm::Module& module)
    : program(program),
      options(options),
      module(module),
      context(module.getContext()),
      pointer_type(llvm::PointerType::getUnqual(context)),
      word_type(llvm::Type::getInt32Ty(context)),
      debug(options.debug_info ? std::make_unique<DebugInfo>(module, sources) : nullptr) {}

ModuleEmitter::~ModuleEmitter() = default;

llvm::Type* ModuleEmitter::scalar_type(const ir::Type* type) const {
  if (type->is_address()) return pointer_type;
  if (type->is(Kind::float32)) return llvm::Type::getFloatTy(context);
  if (type->is(Kind::float64)) return llvm::Type::getDoubleTy(context);
  return llvm::Type::getIntNTy(context, type->is(Kind::bool_) ? 1 : 8 * type->size());
}

void ModuleEmitter::add_leaves(Shape& shape, const ir::Type* type, uint64_t offset) {
  if (type->is_scalar()) shape.leaves.push_back({scalar_type(type), static_cast<uint32_t>(offset)});
  for (size_t i = 0; type->size() > 0 && i < type->part_count(); ++i) {
    add_leaves(shape, type->part(i), offset + type->offset(i));
  }
}

const Shape& ModuleEmitter::shape(const ir::Type* type) {
  const auto [entry, is_new] = shapes_.try_emplace(type);
  Shape& shape = entry->second;
  if (is_new && type->lives_in_memory()) {
    shape = {true, {{pointer_type, 0}}};
  } else if (is_new) {
    add_leaves(shape, type, 0);
  }
  return shape;
}

Signature ModuleEmitter::signature(llvm::ArrayRef<ir::Value*> parameters, const ir::Type* result) {
  llvm::AttributeList attributes;
  llvm::SmallVector<llvm::Type*, 8> inputs;
  llvm::SmallVector<llvm::Type*, ir::most_scalars_in_registers> outputs;
  const Shape& returned = shape(result);
  for (const Shape::Leaf& leaf : returned.leaves)
    (returned.in_memory ? static_cast<llvm::SmallVectorImpl<llvm::Type*>&>(inputs) : outputs)
        .push_back(leaf.type);
  if (returned.in_memory) attributes = attributes.addParamAttribute(context, 0, llvm::Attribute::NoAlias);
  if (const auto extension = extension_of(result))
    attributes = attributes.addRetAttribute(context, extension);
  for (const ir::Value* parameter : parameters) {
    if (const auto extension = extension_of(parameter->type)) {
      attributes = attributes.addParamAttribute(context, inputs.size(), extension);
    }
    for (const Shape::Leaf& leaf : shape(parameter->type).leaves) inputs.push_back(leaf.type);
  }
  llvm::Type* output = outputs.empty() ? llvm::Type::getVoidTy(context) : outputs[0];
  if (outputs.size() > 1) output = llvm::StructType::get(context, outputs);
  return {llvm::FunctionType::get(output, inputs, false), attributes};
}

llvm::Function* ModuleEmitter::function(ir::Function& function) {
  llvm::GlobalObject*& known = symbols_[&function];
  if (known) return llvm::cast<llvm::Function>(known);
  const bool is_external = function.is_foreign || !function.exported_as.empty();
  const std::string& name = function.exported_as.empty() ? function.name : function.exported_as;
  if (llvm::Function* same = is_external ? module.getFunction(name) : nullptr) {
    if (!function.is_foreign) throw Error("two Go functions are exported as " + name);
    known = same;
    return same;
  }

  const Signature declared = signature(function.parameters, function.result);
  llvm::Function* result = llvm::Function::Create(
      declared.type, is_external ? llvm::Function::ExternalLinkage : llvm::Function::InternalLinkage, name,
      module);
  known = result;
  result->setAttributes(declared.attributes);
  result->setDoesNotThrow();
  result->setDSOLocal(true);
  if (function.is_foreign) return result;
  if (function.address_matters) {
    // LLVM takes two functions that each mention only themselves to be equal, unless something else differs.
    result->addFnAttr("vole-identity", std::to_string(symbols_.size()));
  } else {
    result->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
  }
  if (function.inlining == ir::Inlining::always) result->addFnAttr(llvm::Attribute::AlwaysInline);
  if (function.inlining == ir::Inlining::never) result->addFnAttr(llvm::Attribute::NoInline);
  if (!function.section.empty()) result->setSection(function.section);
  // A Cortex-M enters its handlers as ordinary functions.
  if (function.is_interrupt && module.getTargetTriple().isRISCV()) result->addFnAttr("interrupt", "machine");
  return result;
}

// Without `resolves_pointers` only the type is right, which is all that a declaration needs.
llvm::Constant* ModuleEmitter::initializer(const ir::Global& global, bool resolves_pointers) {
  llvm::SmallVector<llvm::Constant*, 8> pieces;
  const auto add_pointer = [&](ir::Symbol* symbol, int64_t addend) {
    pieces.push_back(resolves_pointers ? address(symbol, addend)
                                       : llvm::ConstantPointerNull::get(pointer_type));
  };
  uint64_t done = 0;
  const auto add_bytes_until = [&](uint64_t end) {
    const llvm::StringRef given = llvm::StringRef(global.data.bytes).slice(done, end);
    if (!given.empty())
      pieces.push_back(llvm::ConstantDataArray::getString(context, given, /*AddNull=*/false));
    if (const uint64_t zeros = end - done - given.size()) {
      pieces.push_back(
          llvm::Constant::getNullValue(llvm::ArrayType::get(llvm::Type::getInt8Ty(context), zeros)));
    }
  };
  for (ir::Function* method : llvm::reverse(global.method_slots)) add_pointer(method, 0);
  for (const auto& [offset, pointee] : global.data.pointers) {
    add_bytes_until(offset);
    add_pointer(pointee.symbol, pointee.addend);
    done = offset + ir::word_size;
  }
  add_bytes_until(global.size);
  return pieces.size() == 1 ? pieces[0] : llvm::ConstantStruct::getAnon(context, pieces, /*Packed=*/true);
}

llvm::GlobalVariable* ModuleEmitter::variable(ir::Global& global) {
  llvm::GlobalObject*& known = symbols_[&global];
  if (known) return llvm::cast<llvm::GlobalVariable>(known);
  if (global.is_foreign) {
    // No size, since a linker's symbol often stands for more than its Go type says.
    known = module.getOrInsertGlobal(global.name, llvm::StructType::create(context));
    return llvm::cast<llvm::GlobalVariable>(known);
  }
  const bool is_anonymous = global.is_mergeable && !global.is_variable;
  auto* result = new llvm::GlobalVariable(
      module, initializer(global, false)->getType(), global.read_only,
      is_anonymous ? llvm::GlobalValue::PrivateLinkage : llvm::GlobalValue::InternalLinkage, nullptr,
      is_anonymous ? "go." + global.name : global.name);
  known = result;
  result->setAlignment(llvm::Align(global.alignment));
  if (global.is_mergeable) result->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
  if (!global.section.empty()) result->setSection(global.section);
  if (debug && global.is_variable) debug->describe(global, *result);
  globals_.push_back(&global);
  return result;
}

llvm::Constant* ModuleEmitter::word(uint64_t value) const {
  return llvm::ConstantInt::get(word_type, static_cast<uint32_t>(value));
}

llvm::Constant* ModuleEmitter::address(ir::Symbol* symbol, int64_t offset) {
  if (!symbol) return llvm::ConstantExpr::getIntToPtr(word(offset), pointer_type);
  llvm::Constant* base = nullptr;
  if (ir::Global* global = symbol->global()) {
    base = variable(*global);
    offset += static_cast<int64_t>(global->method_slots.size() * ir::word_size);
  } else {
    base = function(*symbol->function());
  }
  return offset == 0
             ? base
             : llvm::ConstantExpr::getGetElementPtr(llvm::Type::getInt8Ty(context), base, word(offset));
}

llvm::Constant* ModuleEmitter::scalar(const ir::Constant& constant) {
  const ir::Type* type = constant.type;
  if (type->is_address()) return address(constant.symbol, static_cast<int32_t>(constant.bits));
  if (constant.symbol)
    return llvm::ConstantExpr::getPtrToInt(address(constant.symbol, static_cast<int32_t>(constant.bits)),
                                           word_type);
  if (!type->is_float()) return llvm::ConstantInt::get(scalar_type(type), constant.bits);
  return llvm::ConstantFP::get(context, llvm::APFloat(scalar_type(type)->getFltSemantics(),
                                                      llvm::APInt(8 * type->size(), constant.bits)));
}

llvm::Constant* ModuleEmitter::empty_object() {
  if (!empty_object_) empty_object_ = address(program.add_table("go.empty", 1, 8));
  return empty_object_;
}

void ModuleEmitter::define_for_kernel(const char* name, llvm::Constant* value) {
  new llvm::GlobalVariable(module, value->getType(), /*isConstant=*/true, llvm::GlobalValue::ExternalLinkage,
                           value, name);
}

void ModuleEmitter::emit_roots() {
  llvm::StructType* root = llvm::StructType::get(pointer_type, word_type, pointer_type);
  std::vector<llvm::Constant*> roots;
  for (ir::Global* global : program.live_globals) {
    const ir::Constant* layout = global->type ? program.pointer_layout(global->type) : global->layout;
    if (global->read_only || global->size == 0 || !layout || layout->is_zero()) continue;
    roots.push_back(llvm::ConstantStruct::get(root, address(global), word(global->size), scalar(*layout)));
  }
  define_for_kernel("vole_go_roots",
                    llvm::ConstantArray::get(llvm::ArrayType::get(root, roots.size()), roots));
  define_for_kernel("vole_go_root_count", word(roots.size()));
}

void ModuleEmitter::emit() {
  // Exports first, so that a foreign declaration of the same name finds them.
  for (ir::Function* exported : program.exports) function(*exported);
  for (ir::Function* live : program.live_functions) {
    if (!live->is_foreign) FunctionEmitter(*this, *live).emit();
  }
  emit_roots();
  const bool starts_goroutines = program.library->runtime_function("spawn")->is_live;
  define_for_kernel("vole_go_starts_goroutines",
                    llvm::ConstantInt::get(llvm::Type::getInt8Ty(context), starts_goroutines ? 1 : 0));
  // An initializer may declare more globals, which the loop then reaches.
  for (size_t done = 0; done < globals_.size();) {
    ir::Global& global = *globals_[done++];
    llvm::Constant* value = initializer(global, true);
    variable(global)->setInitializer(value);
  }
  if (debug) debug->finish();
}

void emit_go(ir::Program& program, const Sources& sources, const GoOptions& options, llvm::Module& module) {
  ModuleEmitter(program, sources, options, module).emit();
}

}  // namespace vole::codegen
