// Ways to get the same value back by a route that an analysis may fail to follow.
#include "generator.h"

namespace vole::random {

std::string Generator::detour(const std::string& text, const Type* type, int depth) {
  const Type* twin = some_twin(type);
  const auto by = [&](const char* form) { return [&, form] { return fill(form, {text, type->name}); }; };
  const auto converted = [&](const char* form) {
    return [&, form] { return convert(type, fill(form, {text, type->element->name})); };
  };
  const int is_slice = type->is(Kind::slice) ? 1 : 0;
  return choose({
      {1, by("same($1)")},
      {1, by("(*new($1))")},
      {1, by("([]$2{$1})[0]")},
      {1, by("func(v $2) $2 { return v }($1)")},
      {1, by("func() $2 { return $1 }()")},
      {1, [&] { return fill("pick($1, $2, $3)", {condition(0), text, value(type, depth)}); }},
      {style_.interfaces ? 2 : 0, by("any($1).($2)")},
      {style_.generics ? 2 : 0, by("(Box[$2]{$1}).Get()")},
      {style_.maps ? 1 : 0, by("(map[bool]$2{true: $1})[true]")},
      {style_.goroutines ? 1 : 0, by("relay($1)")},
      {twin ? 5 : 0, [&] { return convert(type, convert(twin, text)); }},
      {type->is(Kind::pointer) && style_.unsafe ? 14 : 0,
       [&] { return convert(type, pointer_detour(text, type->element)); }},
      {2 * is_slice, converted("widest($1)")},
      {2 * is_slice, converted("(*[1]$2)($1)[:]")},
      {style_.unsafe ? 4 * is_slice : 0, converted("unsafe.Slice(unsafe.SliceData($1), 1)")},
      {style_.header ? 16 * is_slice : 0, converted("sliceByHeader($1)")},
      {style_.header && type->is(Kind::string) ? 8 : 0, by("$2(stringByHeader([]byte($1)))")},
  });
}

// The numbers are those of the patterns in package unsafe's documentation.
std::string Generator::pointer_detour(const std::string& text, const Type* element) {
  const auto by = [&](const char* form) { return [&, form] { return fill(form, {text, element->name}); }; };
  const auto from_last_field = [&] {
    return fill("(*$2)(unsafe.Add(unsafe.Pointer(&(*$1).$3), -int(unsafe.Offsetof(($2{}).$3))))",
                {text, element->name, element->fields.back().name});
  };
  const int reflects = style_.reflect ? 5 : 0;
  return choose({
      // (1)
      {2, by("(*$2)(unsafe.Pointer($1))")},
      {2, by("(&(*struct{ only $2 })(unsafe.Pointer($1)).only)")},
      {1, by("(&(*[1]$2)(unsafe.Pointer($1))[0])")},
      // (3)
      {2, by("(*$2)(unsafe.Pointer(uintptr(unsafe.Pointer($1)) + 7 - 7))")},
      {2, by("(*$2)(unsafe.Pointer(uintptr(unsafe.Pointer($1)) &^ (unsafe.Alignof(*new($2)) - 1)))")},
      {element->is(Kind::structure) ? 3 : 0, from_last_field},
      // (5)
      {reflects, by("(*$2)(unsafe.Pointer(reflect.ValueOf($1).Pointer()))")},
      {reflects, by("(*$2)(unsafe.Pointer(reflect.ValueOf($1).Elem().UnsafeAddr()))")},
      // (6)
      {style_.header ? 5 : 0, by("(&sliceByHeader(unsafe.Slice((*$2)($1), 1))[0])")},
  });
}

}  // namespace vole::random
