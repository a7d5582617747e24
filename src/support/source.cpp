#include "support/source.h"

#include <algorithm>
#include <limits>

#include "support/error.h"

namespace vole {

std::string Location::file_and_line() const { return file->path + ":" + std::to_string(line); }

std::string_view Location::line_text() const {
  const std::string_view rest = std::string_view(file->text).substr(file->line_starts[line - 1]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

const SourceFile& Sources::add(std::string path, std::string text) {
  auto file = std::make_unique<SourceFile>(std::move(path), std::move(text));
  file->line_starts.push_back(0);
  for (size_t at = file->text.find('\n'); at != std::string::npos; at = file->text.find('\n', at + 1)) {
    file->line_starts.push_back(at + 1);
  }

  const std::scoped_lock lock(mutex_);
  if (file->text.size() >= std::numeric_limits<uint32_t>::max() - next_base_) {
    throw Error("the program has more than 4 GiB of source");
  }
  file->base = next_base_;
  next_base_ += file->text.size() + 1;  // The end of a file has a position too.
  return *files_.emplace_back(std::move(file));
}

Location Sources::locate(Position position) const {
  if (!position) return {};
  const std::scoped_lock lock(mutex_);
  const auto after =
      std::ranges::upper_bound(files_, position.offset, {}, [](const auto& file) { return file->base; });
  const SourceFile& file = **(after - 1);
  const uint32_t index = position.offset - file.base;
  const auto line = std::ranges::upper_bound(file.line_starts, index) - file.line_starts.begin();
  return {&file, static_cast<uint32_t>(line), index - file.line_starts[line - 1] + 1};
}

}  // namespace vole
