package runtime

import (
	"internal/abi"
	"unsafe"
)

// watch is the heap's Watch: it learns of an object's death without keeping the object alive.
type watch struct {
	next   *watch
	hidden uintptr
	kind   watchKind
}

// actionWatch is the heap's ActionWatch, for a finalizer or a cleanup.
type actionWatch struct {
	watch
	object unsafe.Pointer // set when a finalizer is due
	action func(object unsafe.Pointer)
}

type watchKind uint32

const (
	watchFinalizer watchKind = iota
	watchCleanup
	watchWeak
)

// firmware/heap/finalizers.cpp describes these.

//export vole_is_on_heap
func isOnHeap(object unsafe.Pointer) bool

//export vole_watch
func startWatch(w *watch, object unsafe.Pointer) *watch

//export vole_find_watch
func findWatch(object unsafe.Pointer, kind watchKind) *watch

//export vole_unwatch
func endWatch(w *watch)

//export vole_watched
func watchedObject(w *watch) unsafe.Pointer

//export vole_enable_finalizers
func enableFinalizers() (isFirst bool)

//export vole_let_finalizers_run
func letFinalizersRun()

//export vole_next_due_watch
func nextDueWatch() *actionWatch

// watchWithAction returns nil for an object that never dies.
func watchWithAction(object unsafe.Pointer, kind watchKind, action func(unsafe.Pointer)) *watch {
	if !isOnHeap(object) {
		return nil
	}
	if enableFinalizers() {
		systemGoroutines++
		go func() {
			for {
				runNextAction()
			}
		}()
	}
	w := &actionWatch{watch: watch{kind: kind}, action: action}
	if startWatch(&w.watch, object) != &w.watch {
		fatal("runtime.SetFinalizer: finalizer already set")
	}
	letFinalizersRun()
	return &w.watch
}

// This is a function of its own so that the waiting goroutine's frame holds no dead object.
//
//go:noinline
func runNextAction() {
	w := nextDueWatch()
	action, object := w.action, w.object
	w.action, w.object = nil, nil
	action(object)
}

// SetFinalizer has finalizer(obj) called some time after obj has become unreachable. A nil finalizer removes
// the one that obj has. Finalizers run one at a time, in a goroutine on the thread that set the first. If
// any are due, SetFinalizer lets other goroutines run, as Gosched does.
func SetFinalizer(obj any, finalizer any) {
	target := (*abi.Iface)(unsafe.Pointer(&obj))
	if obj == nil || target.Type.Kind_ != abi.Pointer || target.Data == nil {
		fatal("runtime.SetFinalizer: first argument is not a pointer to an object")
	}
	if finalizer == nil {
		if existing := findWatch(target.Data, watchFinalizer); existing != nil {
			endWatch(existing)
		}
		return
	}
	function := *(*abi.Iface)(unsafe.Pointer(&finalizer))
	signature := (*abi.FuncType)(unsafe.Pointer(function.Type))
	if function.Type.Kind_ != abi.Func || signature.NumIn != 1 || signature.Variadic ||
		!acceptsPointer(*signature.Params, target.Type) {
		fatal("runtime.SetFinalizer: second argument is not a function that takes the first")
	}
	objectType := target.Type
	watchWithAction(target.Data, watchFinalizer, func(object unsafe.Pointer) {
		callFinalizer(signature, function.Data, abi.Iface{Type: objectType, Data: object})
	})
}

func acceptsPointer(parameter, pointer *abi.Type) bool {
	if parameter.Kind_ == abi.Pointer {
		return (*abi.ElemType)(unsafe.Pointer(parameter)).Elem == (*abi.ElemType)(unsafe.Pointer(pointer)).Elem
	}
	return parameter.Kind_ == abi.Interface
}

func callFinalizer(signature *abi.FuncType, function unsafe.Pointer, argument abi.Iface) {
	types := unsafe.Slice(signature.Params, 1+int(signature.NumOut))
	slots := make([]unsafe.Pointer, len(types))
	slots[0] = unsafe.Pointer(&argument.Data)
	if types[0].Kind_ == abi.Interface {
		slots[0] = unsafe.Pointer(&argument)
	}
	for i := 1; i < len(types); i++ {
		slots[i] = alloc(types[i].Size_, nil)
	}
	signature.Call(function, &slots[0])
	argument.Data = nil
}

// Cleanup is a call that AddCleanup has arranged.
type Cleanup struct{ watch *watch }

// AddCleanup has cleanup(arg) called some time after ptr has become unreachable, as finalizers are.
func AddCleanup[T, S any](ptr *T, cleanup func(S), arg S) Cleanup {
	if ptr == nil {
		panic("runtime.AddCleanup: ptr is nil")
	}
	if same, ok := any(arg).(*T); ok && same == ptr {
		panic("runtime.AddCleanup: ptr is equal to arg, cleanup will never run")
	}
	return Cleanup{watchWithAction(unsafe.Pointer(ptr), watchCleanup, func(unsafe.Pointer) { cleanup(arg) })}
}

// Stop cancels the call, unless it is already due.
func (c Cleanup) Stop() {
	if c.watch != nil {
		endWatch(c.watch)
	}
}

// makeWeak returns the one handle that all weak pointers to the object share. An object that never dies is its
// own handle.
//
//go:linkname makeWeak
func makeWeak(object unsafe.Pointer) unsafe.Pointer {
	if !isOnHeap(object) {
		return object
	}
	w := findWatch(object, watchWeak)
	if w == nil {
		w = startWatch(&watch{kind: watchWeak}, object)
	}
	return unsafe.Pointer(w)
}

// makeStrong returns the handle's object, or nil if it is dead.
//
//go:linkname makeStrong
func makeStrong(handle unsafe.Pointer) unsafe.Pointer {
	if !isOnHeap(handle) {
		return handle
	}
	return watchedObject((*watch)(handle))
}
