// Writes one random Go program, whose result the specification fixes.
//
// Go leaves open the order in which an expression's calls and reads happen. So expressions here have no
// effects and cannot panic (see `Kind`), and a call of generated code is always a statement of its own. A
// declaration refers only to earlier ones, so variables are initialised in the order of the text. A goroutine
// runs only while its parent waits. Each statement starts a line, which is what the reducer relies on.
//
// The program folds what it sees into a hash, and prints that at its end.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dice.h"
#include "fill.h"
#include "types.h"

namespace vole::random {

class Generator {
 public:
  Generator(uint64_t seed, bool may_reflect);

  // The program's declarations. Its entry is `run_SEED`.
  std::string program();

 private:
  // Each program uses a random part of the language. One with everything in it would seldom have two
  // features meet, and would leave the passes nothing that they could prove.
  struct Style {
    bool unsafe;
    bool header;
    bool reflect;
    bool goroutines;
    bool maps;
    bool defers;
    bool generics;
    bool iterators;
    bool interfaces;
    bool large;
    bool collects;
    int twin_percent;
    int function_weight;
    int detour_percent;
    bool converts_in_functions;
  };

  struct Operand {
    std::string text;
    const Type* type;
    bool is_addressable = true;
  };

  // One way from a value to a part of it, or to what it refers to.
  struct Step {
    enum class Way : uint8_t { inside, through, copied };
    Way way;
    const Type* to;
    size_t field = 0;

    bool is_addressable(bool from_addressable) const {
      return way == Way::through || (way == Way::inside && from_addressable);
    }
  };

  struct Goal {
    const Type* type;
    bool is_place;
    bool is_inside_only = false;  // Stays within the variable that it starts from.
  };

  // The types of a generic function's parameters and result, in terms of its type parameter.
  enum class Wrapping : uint8_t { itself, pointer, slice, array, box, function };
  struct GenericFunction {
    std::string name;
    std::vector<Wrapping> parameters;
    Wrapping result;
  };

  // What is known of the function that is being written.
  struct Body {
    std::vector<Operand> locals;
    TypeList results;
    bool is_function = false;
    bool is_in_loop = false;
    bool may_recurse = false;
    int nesting = 0;
    std::optional<Operand> self;
  };

  struct Choice {
    int weight;
    std::function<std::string()> write;
  };
  std::string choose(const std::vector<Choice>& choices);
  std::string fresh(const std::string& prefix) { return prefix + std::to_string(++names_); }
  std::string small_number() { return std::to_string(dice_.between(1, 99)); }

  // type_choice.cpp
  void invent_types();
  const Type* invent_type();
  const Type* invent_scalar();
  const Type* invent_signature();
  const Type* invent_twin(const Type* type);
  const Type* some_twin(const Type* type);
  const Type* earlier_type();
  const Type* type_at_hand();
  const Type* integer_at_hand();
  const Type* known_type(Kind kind);
  const Type* wrap(Wrapping wrapping, const Type* type);
  const Type* instantiate(const GenericFunction& function, const Type* argument);

  // paths.cpp
  std::vector<Step> steps(const Type* type);
  bool reaches(const Type* from, bool is_addressable, const Goal& goal, int most_steps);
  std::optional<std::string> path_among(const std::vector<Operand>& variables, const Goal& goal, int depth);
  std::optional<std::string> path(const Goal& goal, int depth);
  Operand take(const Operand& from, const Step& step, int depth);
  std::string select_field(const Operand& from, size_t index, int depth);
  std::string select_element(const Operand& from, int depth);
  Operand some_variable();
  Operand some_part(Operand whole, int go_on_percent);
  Operand alias(Operand whole);
  std::optional<Operand> scalar_place_in(Operand whole);
  std::string place(const Type* type, int depth);
  std::string global_place(const Type* type, bool is_inside_only);
  std::string digest(const Operand& operand, int leaves, int most_steps = 5);
  std::string observe(const Operand& operand, int leaves);
  std::string note(const std::string& number);

  // expressions.cpp
  std::string value(const Type* type, int depth);
  std::string values(const TypeList& types, int depth);
  std::string plain_value(const Type* type, int depth);
  std::string varying(const Type* type, int depth);
  std::string number(int depth);
  std::string condition(int depth);
  std::string construct(const Type* type, int depth);
  std::string construct_integer(const Type* type, int depth);
  std::string construct_string(int depth);
  std::string construct_pointer(const Type* element, int depth);
  std::string construct_slice(const Type* element, int depth);
  std::string construct_array(const Type* type, int depth);
  std::string construct_function(const Type* type, int depth);
  std::string anchor_key(const Type* key);
  static std::string convert(const Type* type, const std::string& text);

  // detours.cpp
  std::string detour(const std::string& text, const Type* type, int depth);
  std::string pointer_detour(const std::string& text, const Type* element);

  // statements.cpp
  std::string statements(int count);
  std::string block(int count, const std::vector<Operand>& variables = {});
  std::string loop_body(const std::vector<Operand>& variables);
  std::string statement();
  std::string declare(const TypeList& types, const std::string& initial);
  std::string assignment();
  std::string keeping(const Operand& variable);
  std::string scalar_write();
  std::string slice_statement();
  std::string map_statement();
  std::string unsafe_statement();
  std::string scribble();
  bool may_collect() const { return style_.collects && body_.is_function; }

  // calls.cpp
  Operand callee();
  std::string call(const Operand& function);
  std::string call_statement(const Operand& function);
  std::string lending_to_system();

  // control.cpp
  std::string branch();
  std::string jump();
  std::string loop();
  std::string range_over_function();
  std::string iterator(const TypeList& yielded, const std::vector<Operand>& in_view = {});
  std::string deferral();
  std::string recovery();
  std::string failure(const Type* thrown);
  std::string channel_statement();
  std::string goroutine();

  // declarations.cpp
  Style choose_style(bool may_reflect);
  std::string function_text(const Type* signature, int count, const std::string& opening = "");
  std::string at_package_level(const std::function<std::string()>& write);
  std::string pragma();
  Operand add_global(const Type* type);
  void add_global_alias();
  void add_globals_from_call();
  Operand add_function(const Type* signature, int count);
  void add_generic_function();
  const Type* implementer(const Type* interface);
  std::string entry(const std::vector<Operand>& functions);

  Dice dice_;
  const std::string suffix_;
  Style style_;
  Types types_;
  TypeList pool_;  // The types that were invented for this program.
  std::vector<Operand> globals_;
  std::vector<Operand> functions_;
  std::vector<GenericFunction> generic_functions_;
  std::map<const Type*, TypeList> implementers_;
  Body body_;
  std::string declarations_;
  int statements_left_ = 0;
  int names_ = 0;
};

}  // namespace vole::random
