#include "build/device.h"

#include <mutex>

#include "build/cache.h"
#include "support/files.h"
#include "svd/generate.h"

namespace vole::build {
namespace {

svd::Table read_table(const target::Target& target) {
  return svd::parse_table(read_file(target.register_table), target.register_table);
}

std::string package_name(const target::Target& target) {
  return target.device_package.empty() ? "chip" : target.device_package;
}

std::string key_for(const target::Target& target, const char* product) {
  // Each compiler command names the headers' folder, and one reading of the table serves them all.
  static std::mutex mutex;
  static std::map<std::string, std::string> table_keys;
  std::scoped_lock lock(mutex);
  std::string& table = table_keys[target.register_table];
  if (table.empty()) table = cache_key({read_file(target.register_table)});
  return cache_key({product, svd::generator_version, package_name(target), table});
}

}  // namespace

std::string register_headers_folder(const target::Target& target) {
  return generated_folder(key_for(target, "C++"));
}

void generate_register_headers(const target::Target& target) {
  if (target.register_table.empty()) return;
  fill_generated_folder(key_for(target, "C++"),
                        [&] { return svd::generate_cxx(read_table(target), package_name(target)); });
}

std::optional<std::string> device_package(const target::Target& target, const std::string& import_path) {
  std::string name = package_name(target);
  if (target.register_table.empty() || import_path != "device/" + name) return std::nullopt;
  std::string key = key_for(target, "Go");
  fill_generated_folder(
      key, [&] { return GeneratedFiles{{name + ".go", svd::generate_go(read_table(target), name)}}; });
  return generated_folder(key);
}

std::map<std::string, int> named_handlers(const target::Target& target) {
  if (target.is_riscv()) return {};
  std::map<std::string, int> numbers = {{"NMI_Handler", -14},
                                        {"HardFault_Handler", -13},
                                        {"SVC_Handler", -5},
                                        {"PendSV_Handler", -2},
                                        {"SysTick_Handler", -1}};
  if (target.register_table.empty()) return numbers;
  std::string key = key_for(target, "interrupts");
  Strings pairs = cache_get(key).value_or(Strings{});
  if (pairs.empty()) {
    for (const svd::NamedValue& interrupt : read_table(target).interrupts) {
      pairs.push_back(interrupt.name + "_IRQHandler");
      pairs.push_back(std::to_string(static_cast<int>(interrupt.value)));
    }
    cache_put(key, pairs);
  }
  for (size_t index = 0; index + 1 < pairs.size(); index += 2)
    numbers[pairs[index]] = std::stoi(pairs[index + 1]);
  return numbers;
}

}  // namespace vole::build
