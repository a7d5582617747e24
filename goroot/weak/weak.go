// Package weak has Go's API for weak pointers. Go does not promise that one ever becomes nil, and here none
// does: it keeps its object alive as an ordinary pointer would.
package weak

type Pointer[T any] struct{ object *T }

func Make[T any](object *T) Pointer[T] { return Pointer[T]{object} }

func (p Pointer[T]) Value() *T { return p.object }
