#include "build/cgo.h"
#include "build/device.h"
#include "build/go_program.h"
#include "load/goroot.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::build {

std::vector<std::string> build_tags(const Options& options) {
  std::vector<std::string> tags = options.target.build_tags;
  const std::string& serial = options.target.serial;
  append(tags,
         {"tinygo", "vole", "purego", "math_big_pure_go", "serial." + (serial.empty() ? "none" : serial)});
  append(tags, options.tags);
  return tags;
}

load::Config load_config(const Options& options) {
  return {.upstream_goroot = load::find_upstream_goroot(),
          .overlay = data_path("goroot"),
          .build_tags = build_tags(options),
          .generated_package =
              [target = options.target](const std::string& path) { return device_package(target, path); },
          .translate_c =
              [options](load::Package& package, Sources& sources, Diagnostics& diagnostics) {
                translate_c(options, package, sources, diagnostics);
              },
          .test = options.test};
}

}  // namespace vole::build
