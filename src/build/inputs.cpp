#include "build/inputs.h"

#include <algorithm>

#include "build/toolchain.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::build {
namespace {

void sort_folder(const std::string& folder, Inputs& inputs) {
  Strings files = files_in(absolute_path(folder));
  if (std::ranges::any_of(files, [](const std::string& path) { return extension(path) == ".go"; })) {
    inputs.go.push_back(folder);
    return;
  }
  std::erase_if(
      files, [](const std::string& path) { return !language_of(path) || file_name(path).starts_with('.'); });
  if (files.empty()) throw Error(folder + " has no Go, C, C++ or assembly files");
  append(inputs.foreign, files);
}

}  // namespace

Inputs sort_inputs(const Strings& arguments) {
  Inputs inputs;
  for (const std::string& argument : arguments.empty() ? Strings{"."} : arguments) {
    if (is_folder(argument)) {
      sort_folder(argument, inputs);
    } else if (language_of(argument)) {
      if (!is_file(argument)) throw Error("cannot read " + argument + ": No such file or directory");
      inputs.foreign.push_back(absolute_path(argument));
    } else if (extension(argument) == ".a" || extension(argument) == ".o") {
      inputs.objects.push_back(argument);
    } else if (is_file(argument) && extension(argument) != ".go") {
      throw Error(argument + " is not a Go, C, C++ or assembly file");
    } else {
      inputs.go.push_back(argument);
    }
  }
  return inputs;
}

}  // namespace vole::build
