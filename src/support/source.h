#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace vole {

// A byte in one of the files of a Sources. Zero means "nowhere".
struct Position {
  uint32_t offset = 0;

  explicit operator bool() const { return offset != 0; }
  auto operator<=>(const Position&) const = default;
};

struct SourceFile {
  std::string path;  // As shown to the user.
  std::string text;
  uint32_t base = 0;
  std::vector<uint32_t> line_starts;

  Position position(size_t index) const { return {base + static_cast<uint32_t>(index)}; }
};

// Lines and columns count from 1; columns count bytes, as Go's do.
struct Location {
  const SourceFile* file = nullptr;
  uint32_t line = 0;
  uint32_t column = 0;

  std::string_view line_text() const;
  std::string file_and_line() const;  // As "main.go:12".
};

// Every source file of one build. Files live as long as this object, so views of their text may be kept.
class Sources {
 public:
  const SourceFile& add(std::string path, std::string text);  // Any thread.
  Location locate(Position position) const;                   // Any thread.

 private:
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<SourceFile>> files_;
  uint32_t next_base_ = 1;
};

}  // namespace vole
