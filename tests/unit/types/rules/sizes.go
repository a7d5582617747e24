// Values must fit a 32-bit address space.
package p

var huge [1 << 30]int64 // error 5: huge is too large (2 GiB or more) [too-large]

func frame([1 << 29]int32) {} // error 6: stack frame too large: parameters and results take more than 1 GiB [too-large]
