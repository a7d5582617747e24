// A QEMU plugin. At exit it prints "executed ADDRESS TIMES" on standard error for each instruction that ran.
#include <cinttypes>
#include <cstddef>
#include <cstdio>
#include <map>

// Debian ships no header for QEMU's plugin interface. This is the part of version 1 that is needed.
extern "C" {
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*)(uint64_t, void* block));
void qemu_plugin_register_atexit_cb(uint64_t plugin, void (*)(uint64_t, void*), void* data);
void qemu_plugin_register_vcpu_insn_exec_inline(void* instruction, int operation, void* counter,
                                                uint64_t step);
size_t qemu_plugin_tb_n_insns(const void* block);
void* qemu_plugin_tb_get_insn(const void* block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const void* instruction);
int qemu_plugin_version = 1;
}

namespace {

constexpr int inline_add = 0;

// Never destroyed, since QEMU reports its exit after static destructors have run.
auto& times_by_address = *new std::map<uint64_t, uint64_t>;

void add_counters(uint64_t, void* block) {
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); ++i) {
    void* instruction = qemu_plugin_tb_get_insn(block, i);
    qemu_plugin_register_vcpu_insn_exec_inline(instruction, inline_add,
                                               &times_by_address[qemu_plugin_insn_vaddr(instruction)], 1);
  }
}

void print_counts(uint64_t, void*) {
  for (const auto& [address, times] : times_by_address)
    std::fprintf(stderr, "executed %" PRIu64 " %" PRIu64 "\n", address, times);
}

}  // namespace

extern "C" int qemu_plugin_install(uint64_t plugin, const void*, int, char**) {
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, add_counters);
  qemu_plugin_register_atexit_cb(plugin, print_counts, nullptr);
  return 0;
}
