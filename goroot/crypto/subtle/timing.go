package subtle

// WithDataIndependentTiming calls f. These cores have no such mode to turn on.
func WithDataIndependentTiming(f func()) { f() }
