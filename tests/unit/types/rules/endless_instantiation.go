// Instantiation must come to an end.
package p

func same[T any]() { same[T](); same[int]() }

func grow[T any]() { // error 11: instantiation cycle: the argument for T grows without end [instantiation-cycle]
	type local struct{}
	grow[local]()
}
