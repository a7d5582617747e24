#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/elf.h"

namespace vole::debug {

// Each part is empty, or zero, where it is not known.
struct SourcePlace {
  std::string function;
  std::string file;
  uint32_t line = 0;

  bool operator==(const SourcePlace&) const = default;
};

// A function, and then each one that it was inlined into.
using InlinedPlaces = std::vector<SourcePlace>;

// How to get from a place in a function to its caller.
struct FrameRule {
  uint32_t size = 0;                      // The caller's stack pointer is this far above.
  std::optional<uint32_t> return_offset;  // From the stack pointer. None while it is in its register.
};

// What an ELF file's symbols and DWARF say about addresses of code.
class SourceMap {
 public:
  // `elf` must outlive this. Throws Error.
  explicit SourceMap(const std::string& elf);
  SourceMap(const SourceMap&) = delete;
  SourceMap& operator=(const SourceMap&) = delete;
  ~SourceMap();

  bool is_arm() const;
  // Both give null if there is none.
  const image::Symbol* function_at(uint32_t address) const;
  const image::Symbol* function_named(const std::string& name) const;
  // The runs of instructions in a function, by address. Constants and tables lie between them.
  std::map<uint32_t, std::string_view> code_of(const image::Symbol& function) const;

  // Never empty. Without debug information it has the function's symbol, if that.
  InlinedPlaces places_of(uint32_t address) const;
  // None where the frame is not described, or not by its distance from the stack pointer.
  std::optional<FrameRule> frame_rule(uint32_t address) const;

 private:
  struct Dwarf;

  std::vector<image::Symbol> symbols_;
  std::unique_ptr<Dwarf> dwarf_;
};

}  // namespace vole::debug
