// Prints a random program, for the seed given, that passes pointers around in every way that Go offers and
// prints hashes of what it sees. Calls are statements of their own, so that the specification fixes the result.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
)

const prelude = `package main

import "runtime"

type S struct {
	a   int32
	w   int64
	p   *int32
	s   []int32
	arr [3]int32
}
type I interface{ M(*int32) []int32 }
type F = func(*int32) int32
type M = map[uint8]*S

type first struct{}

func (first) M(p *int32) []int32 { return []int32{*p} }

var hash, fuel = int32(0), 300

func note(x int32)               { hash = hash*31 + x }
func tired() bool                { fuel--; return fuel < 0 }
func at(s []int32, i int32) int  { return int(uint32(i) % uint32(len(s))) }
func clip(s []int32) []int32     { n := min(len(s), 6); return s[:n:n] }
func pick[T any](i int32, a, b T) T { return [2]T{a, b}[i&1] }
func as[T any](x any, other T) T {
	if v, ok := x.(T); ok {
		return v
	}
	return other
}
func relay[T any](x T) T { c := make(chan T); go func() { c <- x }(); return <-c }
func sized(n int32, x int32) []int32 { s := make([]int32, 1+n&15); s[0] = x; return s }

//go:noinline
func scribble(depth int) int32 {
	var junk [24]int32
	for i := range junk {
		junk[i] = -hash
	}
	if depth > 0 {
		junk[depth] = scribble(depth - 1)
	}
	return junk[hash&15]
}

func elsewhere(f func()) {
	done := make(chan bool)
	go func() { defer close(done); defer func() { recover() }(); scribble(3); f() }()
	<-done
	runtime.Gosched()
}
`

var types = []string{"int32", "int64", "*int32", "[]int32", "[3]int32", "S", "*S", "string", "any", "I", "F", "M"}

// In these, <T> is an expression of type T and <&T> a place. The first form of each type ends the recursion.
var expressions = map[string][]string{
	"int32": {"int32(#)", "(<&int32> + <int32>)", "(<&int32> * <int32>)", "(<&int32> >> (<int32> & 63))", "*<*int32>",
		"int32(<&int64> >> 7)", "<S>.a", "int32(len(<string>))", "<[]int32>[0]", "(<&int32> / (<int32> | 1))"},
	"int64":    {"int64(#)", "(int64(<&int32>) * <int64>)", "(<&int64> << (<int32> & 127))", "(<&int64> % (<int64> | 1))"},
	"*int32":   {"new(int32(#))", "(&<&int32>)", "(&<&int32>)", "<S>.p", "(&<[]int32>[0])"},
	"[]int32":  {"[]int32{#, #}", "<&[3]int32>[:]", "<*S>.s", "clip(append(clip(<[]int32>), <int32>))", "sized(<int32>, #)"},
	"[3]int32": {"[3]int32{#, #, #}", "[3]int32{<int32>, 0, <int32>}", "<S>.arr"},
	"S":        {"(S{#, #, new(int32), []int32{#}, [3]int32{}})", "(S{<int32>, <int64>, <*int32>, <[]int32>, <[3]int32>})", "(*<*S>)"},
	"*S":       {"(&S{a: #, p: new(int32), s: []int32{#}})", "(&<&S>)", "new(<S>)", "<M>[1]"},
	"string":   {`"#"`, `(<string> + "#")[1:]`, "string(rune(<&int32> & 255))", "string([]byte(<string>))"},
	"any":      {"any(nil)", "any(<*int32>)", "any(<[]int32>)", "any(<S>)", "any(<*S>)", "any(<F>)", "any(<int64>)"},
	"I":        {"I(first{})"},
	"F":        {"F(func(p *int32) int32 { return *p + # })", "F(func(p *int32) int32 { return *p + <int32> })"},
	"M":        {"(M{1: {p: new(int32), s: []int32{#}}})", "(M{1: <*S>})"},
}

var places = map[string][]string{
	"int32":    {"(*<*int32>)", "<[]int32>[0]", "<*S>.a", "<&[3]int32>[<int32>&1]"},
	"int64":    {"<*S>.w"},
	"*int32":   {"<&S>.p"},
	"[]int32":  {"<&S>.s"},
	"[3]int32": {"<&S>.arr"},
	"S":        {"(*<*S>)"},
}

var observers = map[string]string{
	"int32": "@", "int64": "int32(@ >> 32) + int32(@)", "*int32": "*@", "[]int32": "@[0] + @[len(@)-1]",
	"[3]int32": "@[0] + @[1] + @[2]", "S": "@.a + *@.p + @.s[0] + @.arr[1]", "*S": "@.a + *@.p + @.s[0]",
	"string": "int32(len(@)) + int32((@ + \"x\")[0])", "any": "*as(@, new(int32)) + as(@, []int32{0})[0]",
	"M": "@[1].a",
}

type variable struct{ name, kind string }

type function struct {
	name       string
	parameters []string
	result     string
}

var (
	random    *rand.Rand
	scope     []variable
	functions []function
	names     int
	hole      = regexp.MustCompile(`<&?[][*\w]+>|#`)
)

func oneOf[T any](items []T) T { return items[random.IntN(len(items))] }

func fresh(prefix string) string { names++; return prefix + strconv.Itoa(names) }

// Mostly a recent one, so that locals are used more than globals.
func variableOf(kind string) string {
	found := ""
	for i := len(scope) - 1; i >= 0 && (found == "" || random.IntN(2) == 0); i-- {
		if scope[i].kind == kind {
			found = scope[i].name
		}
	}
	return found
}

func expand(form string, depth int) string {
	return hole.ReplaceAllStringFunc(form, func(wanted string) string {
		if wanted == "#" {
			return strconv.Itoa(1 + random.IntN(99))
		}
		kind, isPlace := strings.CutPrefix(strings.Trim(wanted, "<>"), "&")
		name := variableOf(kind)
		switch {
		case name != "" && (depth <= 0 || random.IntN(2) == 0):
			return name
		case isPlace && depth > 0 && places[kind] != nil:
			return expand(oneOf(places[kind]), depth-1)
		case isPlace:
			return "(*new(" + expand(expressions[kind][0], 0) + "))"
		case depth <= 0:
			return expand(expressions[kind][0], 0)
		case random.IntN(6) == 0:
			return expand(strings.ReplaceAll(oneOf([]string{"pick(<int32>, <@>, <@>)", "as(<any>, <@>)"}), "@", kind), depth-1)
		}
		return expand(oneOf(expressions[kind]), depth-1)
	})
}

func call(f function) string {
	return expand(f.name+"(<"+strings.Join(f.parameters, ">, <")+">)", 2)
}

func declare(kind, value string) string {
	name := fresh("v")
	scope = append(scope, variable{name, kind})
	return fmt.Sprintf("var %s %s = %s; _ = %[1]s", name, kind, value)
}

func observe(v variable) string {
	if form := observers[v.kind]; form != "" {
		return "note(" + strings.ReplaceAll(form, "@", v.name) + ")"
	}
	return ""
}

// Each local is observed at the end of its block.
func block(count, depth int) string {
	outer := len(scope)
	text := "\n"
	for range count {
		text += statement(depth) + "\n"
	}
	for _, v := range scope[outer:] {
		text += observe(v) + "\n"
	}
	scope = scope[:outer]
	return text
}

func body(parameter, result string, depth int) string {
	scope = append(scope, variable{parameter, "*int32"})
	defer func() { scope = scope[:len(scope)-1] }()
	return "{ if !tired() {" + block(3, depth) + "}; return " + expand("<"+result+">", 2) + " }"
}

func statement(depth int) string {
	kind := oneOf(types)
	choice := random.IntN(24)
	switch {
	case choice < 4:
		return declare(kind, expand("<"+kind+">", 3))
	case choice < 9:
		return expand("<&"+kind+"> = <"+kind+">", 2)
	case choice < 12 && len(functions) > 0:
		f := oneOf(functions)
		return declare(f.result, call(f))
	case choice == 12:
		return declare("int32", expand("<F>(<*int32>)", 2))
	case choice == 13:
		return declare("[]int32", expand("<I>.M(<*int32>)", 2))
	case choice == 14:
		return expand(oneOf([]string{"scribble(4)", "copy(<[]int32>, <[]int32>)", "<M>[1] = <*S>", "clear(<[]int32>)",
			"defer <F>(<*int32>)", "defer <I>.M(<*int32>)", "<&int32>++"}), 2)
	case choice == 15 && random.IntN(3) == 0:
		return declare(kind, expand("relay[ "+kind+" ](<"+kind+">)", 2))
	case depth == 0:
		return observe(oneOf(scope))
	case choice == 16:
		return expand("if <int32>&1 == 0 {", 1) + block(3, depth-1) + "}"
	case choice < 19:
		return "for range 2 {" + block(4, depth-1) + "}"
	case choice < 21:
		parameter := fresh("p")
		return declare("F", "func("+parameter+" *int32) int32 "+body(parameter, "int32", depth-1))
	case choice == 21:
		return "func() { defer func() { recover() }();" + block(3, depth-1) + "panic(1) }()"
	case choice == 22 && random.IntN(2) == 0:
		return "elsewhere(func() {" + block(3, depth-1) + "})"
	}
	return "for range func(yield func() bool) { _ = yield() && yield() } {" + block(2, depth-1) + "}"
}

func addFunction() {
	globals := len(scope)
	f := function{name: fresh("f"), result: oneOf(types)}
	var list []string
	for range 1 + random.IntN(3) {
		parameter := variable{fresh("p"), oneOf(types)}
		scope, f.parameters = append(scope, parameter), append(f.parameters, parameter.kind)
		list = append(list, parameter.name+" "+parameter.kind)
	}
	fmt.Printf("\nfunc %s(%s) %s {\nif tired() { return %s }\n", f.name, strings.Join(list, ", "), f.result,
		expand("<"+f.result+">", 0))
	for range 2 + random.IntN(6) {
		fmt.Println(statement(2))
	}
	for _, local := range scope[globals:] {
		fmt.Println(observe(local))
	}
	fmt.Println("return", expand("<"+f.result+">", 2), "}")
	scope, functions = scope[:globals], append(functions, f)
}

func addImplementer() {
	name, kind, star := fresh("T"), oneOf(types), oneOf([]string{"", "*"})
	scope = append(scope, variable{"t.held", kind})
	fmt.Printf("\ntype %s struct{ held %s }\nfunc (t %s%[1]s) M(p *int32) []int32 %[4]s\n", name, kind, star, body("p", "[]int32", 1))
	scope = scope[:len(scope)-1]
	expressions["I"] = append(expressions["I"], "I("+strings.ReplaceAll(star, "*", "&")+name+"{<"+kind+">})")
}

func main() {
	seed, _ := strconv.ParseUint(os.Args[1], 10, 64)
	random = rand.New(rand.NewPCG(seed, 0))
	fmt.Print(prelude)
	for i := range 40 {
		global := variable{fresh("g"), oneOf(types)}
		switch choice := random.IntN(8); {
		case i < 4 || choice < 3:
			fmt.Println("var", global.name, global.kind, "=", expand("<"+global.kind+">", 2))
			scope = append(scope, global)
		case choice == 3 && len(functions) > 0:
			f := oneOf(functions)
			fmt.Println("var", global.name, "=", call(f))
			scope = append(scope, variable{global.name, f.result})
		case choice == 4:
			addImplementer()
		default:
			addFunction()
		}
	}
	fmt.Println("\nfunc main() {")
	for _, f := range functions {
		fmt.Println("fuel = 40;", call(f), "; println(hash)")
	}
	for _, global := range scope {
		fmt.Println(observe(global))
	}
	fmt.Println("println(hash)\n}")
}
