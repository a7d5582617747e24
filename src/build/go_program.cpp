#include "build/go_program.h"

namespace vole::build {

GoProgram compile_go(const Options& /*options*/, const std::vector<std::string>& /*inputs*/,
                     DumpFolder& /*dumps*/) {
  throw Error("this build of Vole cannot compile Go");
}

void check_go(const Options& /*options*/, const std::vector<std::string>& /*inputs*/) {
  throw Error("this build of Vole cannot check Go");
}

}  // namespace vole::build
