#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace vole::cli {

using Arguments = std::vector<std::string>;

// Thrown once -help has been answered.
struct HelpShown : std::exception {};

// A command's flags, written as Go's are: -name=value, -name value or --name=value, and -name for a switch.
class Flags {
 public:
  Flags(std::string command, std::string operands, std::string summary)
      : command_(std::move(command)), operands_(std::move(operands)), summary_(std::move(summary)) {}

  // `placeholder` stands for the value in the help. `take` runs for each use, and may throw Error.
  void add(const std::string& name, const std::string& placeholder, const std::string& help,
           std::function<void(const std::string&)> take);
  void add(const std::string& name, const std::string& placeholder, const std::string& help,
           std::string& value);
  void add_switch(const std::string& name, const std::string& help, bool& value);
  // `value` becomes one of the choices.
  void add_choice(const std::string& name, const Arguments& choices, const std::string& help,
                  std::string& value);

  // Returns the operands, which may come before, between and after flags. Throws Error or HelpShown.
  Arguments parse(const Arguments& arguments) const;
  // For commands that take none.
  void parse_without_operands(const Arguments& arguments) const;

 private:
  struct Flag {
    std::string placeholder;  // Empty for a switch.
    std::string help;
    std::function<void(const std::string&)> take;
  };

  const Flag& find(const std::string& name) const;
  void show_help() const;

  std::string command_;
  std::string operands_;
  std::string summary_;
  std::map<std::string, Flag> flags_;
};

}  // namespace vole::cli
