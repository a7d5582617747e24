"""Makes GDB print Go's strings, slices and interfaces as Go would. `vole gdb` loads this."""

import json
from collections.abc import Iterator

import gdb

# A variable that is not set yet may hold any length.
MOST_BYTES = 4096


class StringPrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        length = int(self.value["len"])
        if length == 0:
            return '""'
        shown = min(length, int(gdb.parameter("print elements") or MOST_BYTES))
        try:
            memory = gdb.selected_inferior().read_memory(self.value["str"], shown) if length > 0 else None
        except gdb.MemoryError:
            memory = None
        if memory is None:
            return f"<not a string: {length} bytes at {int(self.value['str']):#x}>"
        text = json.dumps(bytes(memory).decode(errors="surrogateescape"), ensure_ascii=False)
        text = text.encode(errors="surrogateescape").decode(errors="backslashreplace")
        text = text.encode(gdb.host_charset(), errors="backslashreplace").decode(gdb.host_charset())
        return text + (f"... ({length} bytes)" if shown < length else "")


class SlicePrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value
        self.length = int(value["len"])
        self.capacity = int(value["cap"])

    def to_string(self) -> str:
        name = self.value.type.strip_typedefs().name
        if int(self.value["array"]) == 0 and self.capacity == 0:
            return f"{name}(nil)"
        return f"{name} len {self.length}, cap {self.capacity}"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        if 0 <= self.length <= self.capacity:
            for index in range(self.length):
                element = (self.value["array"] + index).dereference()
                # GDB would show each byte as a character too.
                yield f"[{index}]", gdb.Value(int(element)) if element.type.name in ("uint8", "int8") else element

    def display_hint(self) -> str:
        return "array"


class NilPrinter:
    def to_string(self) -> str:
        return "nil"


def printer_for(value: gdb.Value) -> StringPrinter | SlicePrinter | NilPrinter | None:
    shape = value.type.strip_typedefs()
    if shape.code != gdb.TYPE_CODE_STRUCT:
        return None
    parts = [str(field.name) for field in shape.fields()]
    if parts not in (["str", "len"], ["array", "len", "cap"], ["_type", "data"]):
        return None
    if any(value[part].is_optimized_out for part in parts):
        return None
    if parts[0] == "_type":
        return NilPrinter() if int(value["_type"]) == 0 else None
    return StringPrinter(value) if parts[0] == "str" else SlicePrinter(value)


gdb.pretty_printers.append(printer_for)
