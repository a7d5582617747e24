package atomic

// Others spin while a Value's first store is under way, so nothing may preempt it.

//export vole_go_lock
func enterKernelLock() uint32

//export vole_go_unlock
func leaveKernelLock(state uint32)

var pinnedState uint32

func runtime_procPin() int {
	pinnedState = enterKernelLock()
	return 0
}

func runtime_procUnpin() { leaveKernelLock(pinnedState) }
