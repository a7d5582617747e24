// Prints a program with random C signatures. Go calls each C function, which calls back into Go with the same
// arguments. Both sides compare every number that they receive with the one that was sent.
package main

import "strconv"

const structCount, functionCount = 12, 40

var state uint64 = 0x9E3779B97F4A7C15

func random() uint64 {
	state ^= state << 13
	state ^= state >> 7
	state ^= state << 17
	return state
}

func below(n int) int { return int(random() >> 8 % uint64(n)) }

// A number if it has no members.
type cType struct {
	name    string
	bits    uint
	members []member
}

type member struct {
	kind   *cType
	length int // Zero if it is no array.
}

var types = []*cType{
	{name: "int8_t", bits: 8}, {name: "uint8_t", bits: 8}, {name: "int16_t", bits: 16}, {name: "uint16_t", bits: 16},
	{name: "int32_t", bits: 32}, {name: "int64_t", bits: 64}, {name: "uint64_t", bits: 64}, {name: "float"}, {name: "double"},
}

var numberCount = len(types)

// Calls f with each number inside a value, and a literal for it that C and Go read alike.
func eachNumber(path string, t *cType, f func(path, literal string)) {
	for i, m := range t.members {
		field := path + ".m" + strconv.Itoa(i)
		if m.length == 0 {
			eachNumber(field, m.kind, f)
		}
		for j := range m.length {
			eachNumber(field+"["+strconv.Itoa(j)+"]", m.kind, f)
		}
	}
	switch {
	case t.members != nil:
	case t.bits == 0:
		f(path, strconv.Itoa(below(2000)-1000)+".25")
	case t.name[0] == 'u':
		f(path, "0x"+strconv.FormatUint(random()>>(64-t.bits), 16))
	default:
		f(path, strconv.FormatInt(int64(random())>>(64-t.bits), 10))
	}
}

// Statements that fill a variable, and statements that count what differs in it.
func fillAndCheck(name string, t *cType) (fill, check string) {
	eachNumber(name, t, func(path, literal string) {
		fill += path + " = " + literal + "; "
		check += "if (" + path + " != " + literal + ") { faults++; }; "
	})
	return
}

func newStruct(name string) string {
	t := &cType{name: name}
	text := "typedef struct { "
	// Structs of floats alone travel in floating-point registers.
	onlyFloats := below(3) == 0
	for i := range 1 + below(4) {
		m := member{kind: types[below(min(len(types), numberCount+4))]}
		if onlyFloats {
			m.kind = types[numberCount-1-below(2)]
		}
		text += m.kind.name + " m" + strconv.Itoa(i)
		if below(5) == 0 {
			m.length = 1 + below(3)
			text += "[" + strconv.Itoa(m.length) + "]"
		}
		text += "; "
		t.members = append(t.members, m)
	}
	types = append(types, t)
	return text + "} " + name + ";\n"
}

func newFunction(name string, choices int) (c, golang, call string) {
	var cParameters, goParameters, arguments, checks string
	for i := range 1 + below(10) {
		t, argument := types[below(choices)], "a"+strconv.Itoa(i)
		if i > 0 {
			cParameters, goParameters, arguments = cParameters+", ", goParameters+", ", arguments+", "
		}
		cParameters += t.name + " " + argument
		goParameters += argument + " C." + t.name
		arguments += argument
		fill, check := fillAndCheck(argument, t)
		call += "var " + argument + " C." + t.name + "; " + fill
		checks += check
	}
	result := types[below(choices)]
	fill, check := fillAndCheck("r", result)

	// Calls through volatile pointers keep the optimiser from doing away with the calling convention.
	c = result.name + " go_" + name + "(" + cParameters + ");\n" +
		"static " + result.name + " c_" + name + "(" + cParameters + ") { " + checks +
		"__typeof__(&go_" + name + ") volatile back = go_" + name + "; " +
		result.name + " r = back(" + arguments + "); " + check + "calls++; return r; }\n" +
		"static " + result.name + " (*volatile " + name + ")(" + cParameters + ") = c_" + name + ";\n"
	golang = "//export go_" + name + "\nfunc " + name + "(" + goParameters + ") (r C." + result.name + ") { " +
		checks + fill + "return }\n"
	return c, golang, "{ " + call + "r := C." + name + "(" + arguments + "); " + check + "}\n"
}

func main() {
	var c, golang, calls string
	for i := range structCount {
		c += newStruct("s" + strconv.Itoa(i))
	}
	for i := range functionCount {
		choices := len(types)
		if i%4 == 0 {
			choices = numberCount
		}
		oneC, oneGo, call := newFunction("f"+strconv.Itoa(i), choices)
		c, golang, calls = c+oneC, golang+oneGo, calls+"func() "+call[:len(call)-1]+"()\n"
	}
	print("package main\n/*\n#include <stdint.h>\nint faults, calls;\n", c, "*/\nimport \"C\"\nvar faults int\n", golang,
		"func main() {\n", calls, "println(\"calls\", C.calls, \"faults\", C.faults, faults)\n}\n")
}
