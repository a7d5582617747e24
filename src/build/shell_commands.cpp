#include "build/shell_commands.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

#include "build/cache.h"
#include "syntax/parser.h"

namespace vole::build {
namespace {

struct Command {
  std::string name;
  std::string help;
  std::string function;
};

// The package that has each name.
using Names = std::map<std::string, std::string>;

bool takes_only_strings(const syntax::FuncDecl& function) {
  const syntax::FuncType& signature = *function.signature;
  if (function.receiver != nullptr || !function.type_parameters.empty() || !signature.results.empty() ||
      signature.parameters.size() != 1 || function.name->text == "_") {
    return false;
  }
  const auto* slice = signature.parameters[0].type->as<syntax::SliceType>();
  const auto* element = slice == nullptr ? nullptr : slice->element->as<syntax::Name>();
  return element != nullptr && element->text == "string";
}

bool is_name(llvm::StringRef word) {
  return !word.empty() && llvm::all_of(word, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '-'; });
}

std::vector<Command> commands_of(const load::Package& package, Names& names, Diagnostics& diagnostics) {
  std::vector<Command> commands;
  for (const auto& file : package.files) {
    for (const syntax::Decl* declaration : file->declarations) {
      for (const syntax::Pragma& pragma : declaration->pragmas) {
        const auto [verb, rest] = llvm::getToken(pragma.text);
        if (verb != "vole:command") continue;
        const auto [name, help] = llvm::getToken(rest);
        const auto* function = declaration->as<syntax::FuncDecl>();
        if (!is_name(name)) {
          diagnostics.error(pragma.position, "bad-command",
                            "a command needs a name of letters, digits, - and _, followed by its help");
        } else if (function == nullptr || !takes_only_strings(*function)) {
          diagnostics.error(pragma.position, "bad-command", "a command must be a func(args []string)");
        } else if (const auto [first, is_new] = names.emplace(name, package.path); !is_new) {
          diagnostics.error(pragma.position, "duplicate-command",
                            "package " + first->second + " already has a command named " + name.str());
        } else {
          commands.push_back({name.str(), help.trim().str(), std::string(function->name->text)});
        }
      }
    }
  }
  return commands;
}

std::string c_string(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream(escaped).write_escaped(text);
  return '"' + escaped + '"';
}

// {0} is a number of its own, {1} the Go function, {2} the name and {3} the help.
constexpr const char* go_export = R"(
//export vole_go_command_{0}
func _voleCommand{0}(args *[]string) {{ {1}(*args) }
)";
constexpr const char* c_opening = R"(#include "drivers/shell.h"
void vole_shell_call_go(int count, char** arguments, void (*command)(void*));
)";
constexpr const char* c_entry = R"(
void vole_go_command_{0}(void*);
static void run_{0}(int count, char** arguments) {{ vole_shell_call_go(count, arguments, vole_go_command_{0}); }
__attribute__((used, section(".vole_commands.{2}")))
const struct VoleCommand command_{0} __asm__("vole_command_{2}") = {{"{2}", {3}, run_{0}};
)";

}  // namespace

void add_shell_commands(load::Program& program, Sources& sources, Diagnostics& diagnostics) {
  Names names;
  int number = 0;
  for (const auto& package : program.packages) {
    const std::vector<Command> commands = commands_of(*package, names, diagnostics);
    if (commands.empty()) continue;
    std::string go = "package " + std::string(package->files[0]->package_name->text) + "\n";
    std::string c = c_opening;
    for (const Command& command : commands) {
      ++number;
      go += llvm::formatv(go_export, number, command.function);
      c += llvm::formatv(false, c_entry, number, command.function, command.name, c_string(command.help));
    }
    package->files.push_back(syntax::parse_file(sources.add(package->path + ".commands", go), diagnostics));
    const std::string key = cache_key({"shell commands", c});
    fill_generated_folder(key, [&] { return GeneratedFiles{{"commands.c", c}}; });
    package->foreign_sources.push_back(generated_folder(key) + "/commands.c");
  }
}

}  // namespace vole::build
