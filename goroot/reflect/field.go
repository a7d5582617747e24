package reflect

import (
	"errors"
	"strconv"
)

// StructField describes one field of a struct.
type StructField struct {
	Name      string
	PkgPath   string // empty for exported fields
	Type      Type
	Tag       StructTag
	Offset    uintptr
	Index     []int // for Type.FieldByIndex
	Anonymous bool
}

func (f StructField) IsExported() bool { return f.PkgPath == "" }

// StructTag is the tag of a field: by convention, pairs such as key:"value" with spaces between them.
type StructTag string

func (tag StructTag) Get(key string) string {
	value, _ := tag.Lookup(key)
	return value
}

func (tag StructTag) Lookup(key string) (value string, ok bool) {
	for rest := string(tag); ; {
		for rest != "" && rest[0] == ' ' {
			rest = rest[1:]
		}
		colon := 0
		for colon < len(rest) && rest[colon] > ' ' && rest[colon] != ':' && rest[colon] != '"' && rest[colon] != 0x7f {
			colon++
		}
		if colon == 0 || len(rest) < colon+2 || rest[colon:colon+2] != `:"` {
			return "", false
		}
		closing := colon + 2
		for ; closing < len(rest) && rest[closing] != '"'; closing++ {
			if rest[closing] == '\\' {
				closing++
			}
		}
		if closing >= len(rest) {
			return "", false
		}
		if rest[:colon] == key {
			value, err := strconv.Unquote(rest[colon+1 : closing+1])
			return value, err == nil
		}
		rest = rest[closing+1:]
	}
}

func (t *rtype) NumField() int {
	return int(t.require(1<<Struct, "NumField of non-struct").Struct().NumFields)
}

func (t *rtype) Field(i int) StructField {
	checkIndex(i, t.NumField(), "reflect: Field index out of bounds")
	f := t.t.Struct().Field(i)
	field := StructField{
		Name: f.Name.String(), Type: typeOf(f.Type), Tag: StructTag(f.Tag.String()),
		Offset: f.ByteOffset(), Index: []int{i}, Anonymous: f.IsEmbedded(),
	}
	if !f.IsExported() {
		field.PkgPath = t.t.Struct().FieldPkg.String()
	}
	return field
}

// embeddedStruct returns the struct that a field of the type promotes fields from, or nil.
func embeddedStruct(t Type) Type {
	if t.Kind() == Pointer {
		t = t.Elem()
	}
	if t.Kind() != Struct {
		return nil
	}
	return t
}

func (t *rtype) FieldByIndex(index []int) StructField {
	field := StructField{Type: typeOf(t.require(1<<Struct, "FieldByIndex of non-struct"))}
	for _, i := range index {
		if inner := embeddedStruct(field.Type); inner != nil {
			field.Type = inner
		}
		field = field.Type.Field(i)
	}
	return field
}

func (t *rtype) FieldByName(name string) (StructField, bool) {
	return t.FieldByNameFunc(func(candidate string) bool { return candidate == name })
}

// FieldByNameFunc searches depth by depth. A field is found only if it is the one match at the least depth.
func (t *rtype) FieldByNameFunc(match func(string) bool) (found StructField, ok bool) {
	type embedding struct {
		structure Type
		index     []int
		ambiguous bool // it is embedded more than once at this depth
	}
	all := []embedding{{structure: t}}
	for start := 0; start < len(all) && !ok; {
		end := len(all)
		for _, outer := range all[start:end] {
			for i := range outer.structure.NumField() {
				field := outer.structure.Field(i)
				field.Index = append(outer.index[:len(outer.index):len(outer.index)], i)
				if match(field.Name) {
					if ok || outer.ambiguous {
						return StructField{}, false
					}
					found, ok = field, true
				}
				inner := embeddedStruct(field.Type)
				if !field.Anonymous || inner == nil {
					continue
				}
				seen := 0
				for seen < len(all) && all[seen].structure != inner {
					seen++
				}
				if seen == len(all) {
					all = append(all, embedding{inner, field.Index, outer.ambiguous})
				} else if seen >= end {
					all[seen].ambiguous = true
				}
			}
		}
		start = end
	}
	return found, ok
}

// VisibleFields returns the fields that FieldByName finds, each embedded one followed by those it promotes.
func VisibleFields(t Type) []StructField {
	if t == nil {
		panic("reflect: VisibleFields(nil)")
	}
	if t.Kind() != Struct {
		panic("reflect.VisibleFields of non-struct type")
	}
	all := appendNestedFields(nil, []Type{t}, nil)
	type rank struct{ depth, count int }
	shallowest := map[string]rank{}
	for _, field := range all {
		if best, seen := shallowest[field.Name]; !seen || len(field.Index) < best.depth {
			shallowest[field.Name] = rank{len(field.Index), 1}
		} else if len(field.Index) == best.depth {
			shallowest[field.Name] = rank{best.depth, best.count + 1}
		}
	}
	visible := make([]StructField, 0, len(all))
	for _, field := range all {
		if shallowest[field.Name] == (rank{len(field.Index), 1}) {
			visible = append(visible, field)
		}
	}
	return visible
}

// appendNestedFields appends the fields of the last struct in the trail of embeddings that index leads along.
func appendNestedFields(all []StructField, trail []Type, index []int) []StructField {
	t := trail[len(trail)-1]
	for _, outer := range trail[:len(trail)-1] {
		if outer == t {
			return all
		}
	}
	for i := range t.NumField() {
		field := t.Field(i)
		field.Index = append(index[:len(index):len(index)], i)
		all = append(all, field)
		if inner := embeddedStruct(field.Type); field.Anonymous && inner != nil {
			all = appendNestedFields(all, append(trail, inner), field.Index)
		}
	}
	return all
}

func (v Value) NumField() int {
	v.require(1<<Struct, "NumField")
	return int(v.typ.Struct().NumFields)
}

func (v Value) Field(i int) Value {
	v.require(1<<Struct, "Field")
	checkIndex(i, int(v.typ.Struct().NumFields), "reflect: Field index out of range")
	field := v.typ.Struct().Field(i)
	// Exported fields that an unexported embedded field promotes are usable again.
	v.flag &^= flagEmbeddedUnexported
	part := v.part(field.Type, field.ByteOffset())
	if !field.IsExported() {
		if field.IsEmbedded() {
			part.flag |= flagEmbeddedUnexported
		} else {
			part.flag |= flagUnexported
		}
	}
	return part
}

func (v Value) FieldByIndex(index []int) Value {
	field, err := v.FieldByIndexErr(index)
	if err != nil {
		panic("reflect: indirection through nil pointer to embedded struct")
	}
	return field
}

func (v Value) FieldByIndexErr(index []int) (Value, error) {
	v.require(1<<Struct, "FieldByIndex")
	for _, i := range index {
		if v.Kind() == Pointer && Kind(v.typ.Elem().Kind_) == Struct {
			if v.IsNil() {
				return Value{}, errors.New("reflect: indirection through nil pointer to embedded struct field " +
					typeOf(v.typ.Elem()).Name())
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v, nil
}

func (v Value) FieldByName(name string) Value {
	v.require(1<<Struct, "FieldByName")
	return v.FieldByNameFunc(func(candidate string) bool { return candidate == name })
}

func (v Value) FieldByNameFunc(match func(string) bool) Value {
	v.require(1<<Struct, "FieldByNameFunc")
	if field, ok := typeOf(v.typ).FieldByNameFunc(match); ok {
		return v.FieldByIndex(field.Index)
	}
	return Value{}
}
