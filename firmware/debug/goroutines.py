"""GDB's commands `info goroutines` and `goroutine`. `vole gdb` loads this.

A waiting goroutine's frames may have been copied to the heap, as kernel/goroutine.h explains. To look at it,
these commands put the frames back on the stack and point the registers at them, and afterwards undo both.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

# The ignored types are what Debian's stubs for gdb lack.
import gdb
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]

# Packages in which a goroutine waits on behalf of its caller.
WAITING_PACKAGES = ("runtime", "time", "sync", "machine", "internal", "os", "syscall", "iter")


def variable(name: str) -> gdb.Value | None:
    symbol = gdb.lookup_global_symbol(name) or gdb.lookup_static_symbol(name)
    return None if symbol is None else symbol.value()


def address_of(name: str) -> int:
    """Zero if the linker kept no such symbol."""
    try:
        return int(gdb.parse_and_eval(f"&{name}")) & ~1
    except gdb.error:
        return 0


def set_register(name: str, value: int) -> None:
    gdb.execute(f"set var ${name} = {value}")


def register(name: str) -> int:
    return int(gdb.newest_frame().read_register(name)) & 0xFFFFFFFF


@dataclass
class Goroutine:
    number: int
    record: gdb.Value
    executor: gdb.Value

    @property
    def is_parked(self) -> bool:
        return int(self.record["debug"]["parked_code"]) != 0

    @property
    def is_on_stack(self) -> bool:
        current = int(self.executor["goroutine"])
        # A program with no go statement never sets it.
        return current == int(self.record) or int(self.executor["shared_top"]) == 0

    @property
    def is_ready(self) -> bool:
        entry = self.executor["ready_tasks"]["last"]
        seen = set()
        while int(entry) != 0 and int(entry) not in seen:
            seen.add(int(entry))
            entry = entry["next"]
        return int(self.record) in seen

    def first_code(self) -> int:
        """Until it starts, its slot holds its func value."""
        return int.from_bytes(bytes(gdb.selected_inferior().read_memory(self.record["slot"], 4)), "little") & ~1

    def has_stack_pointer(self) -> bool:
        """Whether the selected core is on this goroutine's stack."""
        bottom, top = int(self.executor["stack_bottom"]), int(self.executor["stack_top"])
        if top == 0:
            bottom, top = address_of("vole_stack_bottom"), address_of("vole_stack_top")
        return bottom <= register("sp") <= top

    def core(self) -> gdb.InferiorThread | None:
        for thread in gdb.selected_inferior().threads():
            thread.switch()
            if self.has_stack_pointer():
                return thread
        return None


def goroutines() -> list[Goroutine]:
    if gdb.selected_thread() is None:
        raise gdb.GdbError("The program is not being run.")
    main, record = variable("vole_main_executor"), variable("vole_newest_goroutine")
    if main is None or record is None:
        raise gdb.GdbError("This firmware keeps no list of goroutines: let `vole gdb` build it from its sources.")
    found = {1: Goroutine(1, main["first_goroutine"].address, main)}
    # Until start-up has cleared the variables, they hold noise.
    while is_started() and int(record) != 0 and int(record["debug"]["number"]) not in found:
        debug = record["debug"]
        found[int(debug["number"])] = Goroutine(int(debug["number"]), record, debug["executor"])
        record = debug["older"]
    return [found[number] for number in sorted(found)]


def is_started() -> bool:
    return gdb.newest_frame().name() not in (None, "vole_reset")


@contextmanager
def selection_kept() -> Iterator[None]:
    thread, level = gdb.selected_thread(), gdb.selected_frame().level()
    try:
        yield
    finally:
        thread.switch()
        gdb.execute(f"select-frame level {level}")


@contextmanager
def parked_frames(goroutine: Goroutine) -> Iterator[None]:
    memory = gdb.selected_inferior()
    debug = goroutine.record["debug"]
    stack, code = int(debug["parked_stack"]), int(debug["parked_code"]) & ~1
    size = 0 if goroutine.is_on_stack else int(goroutine.executor["shared_top"]) - stack
    gdb.newest_frame().select()
    registers = {name: register(name) for name in ("sp", "pc")}
    covered = bytes(memory.read_memory(stack, size)) if size > 0 else b""
    try:
        if covered:
            memory.write_memory(stack, bytes(memory.read_memory(goroutine.record["frames"], size)))
        set_register("sp", stack)
        set_register("pc", code)
        yield
    finally:
        gdb.newest_frame().select()
        for name, value in registers.items():
            set_register(name, value)
        if covered:
            memory.write_memory(stack, covered)
        gdb.invalidate_cached_frames()


@contextmanager
def visit(goroutine: Goroutine) -> Iterator[bool]:
    """Makes the goroutine's frames the current ones, and says whether that could be done."""
    with selection_kept():
        core = None if goroutine.is_parked or not goroutine.is_on_stack else goroutine.core()
    with selection_kept():
        if goroutine.is_parked:
            with parked_frames(goroutine):
                yield True
        else:
            if core is not None:
                core.switch()
            yield core is not None


def own_frame() -> tuple[gdb.Frame, str]:
    """The innermost frame of the program's own Go, and the function of the library that it called."""
    called = ""
    frame: gdb.Frame | None = gdb.newest_frame()
    while frame is not None:
        name = frame.name() or ""
        if frame.language() == "go":  # type: ignore[attr-defined]
            if name.split(".")[0].split("/")[0] not in WAITING_PACKAGES:
                return frame, called
            called = name
        frame = frame.older()
    return gdb.newest_frame(), called


def describe(goroutine: Goroutine) -> str:
    if not goroutine.is_parked and not goroutine.is_on_stack:
        line = gdb.find_pc_line(goroutine.first_code())
        return f"not started  from {line.symtab.filename}:{line.line}" if line.symtab else "not started"
    with visit(goroutine) as found:
        if not found:
            return "interrupted"
        frame, called = own_frame()
        line = frame.find_sal()
        place = f"{frame.name()} at {line.symtab.filename}:{line.line}" if line.symtab else frame.name()
    if not goroutine.is_parked:
        return f"running      {place}"
    state = "ready" if goroutine.is_ready else "waiting"
    return f"{state:12} {place}" + (f", in {called}" if called else "")


class InfoGoroutines(gdb.Command):
    """List the goroutines, and where each is."""

    def __init__(self) -> None:
        super().__init__("info goroutines", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        listed = goroutines()
        for goroutine in listed:
            print(f"{goroutine.number:4} {describe(goroutine) if is_started() else 'not started'}")


class InGoroutine(gdb.Command):
    """Run a command that only looks, such as `bt` or `info locals`, in a goroutine.
Usage: goroutine NUMBER|all COMMAND
The command starts in the innermost frame of the program's own code."""

    def __init__(self) -> None:
        super().__init__("goroutine", gdb.COMMAND_STACK)

    def invoke(self, argument: str, from_tty: bool) -> None:
        which, _, command = argument.partition(" ")
        if not command:
            raise gdb.GdbError("Usage: goroutine NUMBER|all COMMAND")
        chosen = [each for each in goroutines() if which in ("all", str(each.number))]
        if not chosen:
            raise gdb.GdbError(f"There is no goroutine {which}; `info goroutines` lists them.")
        for goroutine in chosen:
            if which == "all":
                print(f"\ngoroutine {goroutine.number}:")
            with visit(goroutine) as found:
                if not found:
                    print("It has not started, or was interrupted.")
                    continue
                own_frame()[0].select()
                try:
                    gdb.execute(command)
                except gdb.error as error:
                    raise gdb.GdbError(str(error)) from None


class EndOfGoroutine:
    """Ends a backtrace at a goroutine's first function, which returns to vole_go_exit but was not called by it."""

    name = "vole-goroutines"
    priority = 100
    enabled = True

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        end = address_of("vole_go_exit")
        for frame in frames:
            if frame.inferior_frame().level() > 0 and frame.inferior_frame().pc() == end != 0:
                return
            yield frame


gdb.frame_filters[EndOfGoroutine.name] = EndOfGoroutine()  # type: ignore[attr-defined]
InfoGoroutines()
InGoroutine()
