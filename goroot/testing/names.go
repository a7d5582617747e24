package testing

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// childName returns the full name of a subtest: printable, without spaces, and unlike its siblings'.
func (c *common) childName(given string) string {
	if c.parent == nil {
		return given
	}
	var printable strings.Builder
	for _, r := range given {
		if unicode.IsSpace(r) {
			printable.WriteByte('_')
		} else if strconv.IsPrint(r) {
			printable.WriteRune(r)
		} else {
			quoted := strconv.QuoteRune(r)
			printable.WriteString(quoted[1 : len(quoted)-1])
		}
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.childNames == nil {
		c.childNames = map[string]int{}
	}
	name := printable.String()
	for {
		uses := c.childNames[name]
		c.childNames[name]++
		if uses == 0 && name != "" {
			return c.name + "/" + name
		}
		name = fmt.Sprintf("%s#%02d", name, uses)
	}
}

// InternalMatcher is a compiled regular expression.
type InternalMatcher interface{ MatchString(string) bool }

// pattern is a list of alternatives, each with one expression for each level of a name.
type pattern [][]InternalMatcher

// compilePattern splits at the slashes and bars that are outside brackets and parentheses.
func compilePattern(flag, text string) pattern {
	if text == "" {
		return nil
	}
	compiled := pattern{nil}
	add := func(expression string) {
		matcher, err := suite.Compile(strings.ReplaceAll(expression, " ", "_"))
		if err != nil {
			refuse(fmt.Sprintf("invalid regexp for %s (%q): %v", flag, expression, err))
		}
		compiled[len(compiled)-1] = append(compiled[len(compiled)-1], matcher)
	}
	start, depth, inClass := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case inClass:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && (c == '/' || c == '|'):
			add(text[start:i])
			start = i + 1
			if c == '|' {
				compiled = append(compiled, nil)
			}
		}
	}
	add(text[start:])
	return compiled
}

// matches also reports whether the pattern has further levels, for the name's subtests to match.
func (p pattern) matches(name string) (matched, partly bool) {
	levels := strings.Split(name, "/")
	for _, alternative := range p {
		level := 0
		for level < min(len(levels), len(alternative)) && alternative[level].MatchString(levels[level]) {
			level++
		}
		if level == len(alternative) {
			return true, false
		}
		partly = partly || level == len(levels)
	}
	return partly, partly
}

type filter struct{ wanted, unwanted pattern }

var testFilter, benchmarkFilter filter

func (f filter) selects(name string) (selected, partly bool) {
	if matched, partly := f.unwanted.matches(name); matched && !partly {
		return false, false
	}
	if f.wanted == nil {
		return true, false
	}
	return f.wanted.matches(name)
}
