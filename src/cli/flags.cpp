#include "cli/flags.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "support/error.h"
#include "support/text.h"

namespace vole::cli {

void Flags::add(const std::string& name, const std::string& placeholder, const std::string& help,
                std::function<void(const std::string&)> take) {
  flags_[name] = {placeholder, help, std::move(take)};
}

void Flags::add(const std::string& name, const std::string& placeholder, const std::string& help,
                std::string& value) {
  add(name, placeholder, help, [&value](const std::string& given) { value = given; });
}

void Flags::add_switch(const std::string& name, const std::string& help, bool& value) {
  add(name, "", help, [name, &value](const std::string& given) {
    value = given == "true" || given == "1";
    if (!value && given != "false" && given != "0") throw Error("-" + name + " can only be true or false");
  });
}

void Flags::add_choice(const std::string& name, const Arguments& choices, const std::string& help,
                       std::string& value) {
  add(name, llvm::join(choices, "|"), help, [name, choices, &value](const std::string& given) {
    if (!llvm::is_contained(choices, given)) {
      throw Error("-" + name + " must be one of " + llvm::join(choices, ", ") + ", not \"" + given + "\"");
    }
    value = given;
  });
}

const Flags::Flag& Flags::find(const std::string& name) const {
  if (auto found = flags_.find(name); found != flags_.end()) return found->second;
  Arguments names;
  for (const auto& [known, flag] : flags_) names.push_back("-" + known);
  std::string hint = suggestion("-" + name, names);
  throw Error("unknown flag -" + name + (hint.empty() ? "; `vole " + command_ + " -help` lists them" : hint));
}

Arguments Flags::parse(const Arguments& arguments) const {
  Arguments operands;
  for (auto next = arguments.begin(); next != arguments.end();) {
    llvm::StringRef word = *next++;
    if (word == "--") {
      operands.insert(operands.end(), next, arguments.end());
      break;
    }
    if (word == "-" || !(word.consume_front("--") || word.consume_front("-"))) {
      operands.push_back(word.str());
      continue;
    }
    if (word == "help" || word == "h") {
      show_help();
      throw HelpShown();
    }
    auto [name, value] = word.split('=');
    // As C compilers spell it.
    if (name.size() > 1 && name[0] == 'D' && flags_.contains("D")) {
      find("D").take(word.drop_front().str());
      continue;
    }
    const Flag& flag = find(name.str());
    if (word.contains('=')) {
      flag.take(value.str());
    } else if (flag.placeholder.empty()) {
      flag.take("true");
    } else if (next != arguments.end()) {
      flag.take(*next++);
    } else {
      throw Error("-" + name.str() + " needs a value");
    }
  }
  return operands;
}

void Flags::parse_without_operands(const Arguments& arguments) const {
  if (Arguments operands = parse(arguments); !operands.empty()) {
    throw Error("vole " + command_ + " does not take \"" + operands[0] + "\"");
  }
}

void Flags::show_help() const {
  llvm::outs() << "usage: vole " << command_ << (flags_.empty() ? "" : " [flags]")
               << (operands_.empty() ? "" : " ") << operands_ << "\n\n"
               << summary_ << ".\n"
               << (flags_.empty() ? "" : "\n");
  for (const auto& [name, flag] : flags_) {
    llvm::outs() << "  -" << name << (flag.placeholder.empty() ? "" : "=") << flag.placeholder << "\n        "
                 << flag.help << "\n";
  }
}

}  // namespace vole::cli
