package unicode

// CaseRanges takes 20 bytes for each range. These tables, which the compiler works out from it, take 6.
// They leave out the few ranges whose title case is neither the upper case nor the letter itself.

// A packedRange is a first rune, above its count of further runes, above a mapping.
type packedRange uint32

type mapping uint8

const (
	toLower     mapping = iota // Only the lower case differs, by the delta.
	toUpper                    // The upper and title cases differ.
	toUpperOnly                // The title case does not.
	alternating                // Upper and lower case letters take turns.

	mappingBits = 2
	countBits   = 13
)

func (p packedRange) first() rune { return rune(p >> (countBits + mappingBits)) }
func (p packedRange) count() rune { return rune(p>>mappingBits) & (1<<countBits - 1) }

type caseTables struct {
	ranges    []packedRange
	deltas    []uint16 // No letter changes its plane with its case, so the low bits are enough.
	irregular []CaseRange
}

var cases = packCases()

func packCases() (tables caseTables) {
	for _, each := range CaseRanges {
		upper, lower := each.Delta[UpperCase], each.Delta[LowerCase]
		kind, delta := toUpper, upper
		switch each.Delta {
		case d{UpperLower, UpperLower, UpperLower}:
			kind = alternating
		case d{0, lower, 0}:
			kind, delta = toLower, lower
		case d{upper, 0, 0}:
			kind = toUpperOnly
		case d{upper, 0, upper}:
		default:
			tables.irregular = append(tables.irregular, each)
			continue
		}
		packed := (each.Lo<<countBits|(each.Hi-each.Lo))<<mappingBits | uint32(kind)
		tables.ranges = append(tables.ranges, packedRange(packed))
		tables.deltas = append(tables.deltas, uint16(delta))
	}
	return caseTables{exactly(tables.ranges), exactly(tables.deltas), exactly(tables.irregular)}
}

func exactly[T any](items []T) []T {
	copied := make([]T, len(items))
	copy(copied, items)
	return copied
}

func To(_case int, r rune) rune {
	if uint(_case) >= MaxCase {
		return ReplacementChar
	}
	found := 0 // The last range that starts no later than r.
	for step := 256; step > 0; step >>= 1 {
		if next := found + step; next < len(cases.ranges) && cases.ranges[next].first() <= r {
			found = next
		}
	}
	packed := cases.ranges[found]
	offset := r - packed.first()
	if uint32(offset) > uint32(packed.count()) {
		for i := range cases.irregular {
			if each := &cases.irregular[i]; each.Lo <= uint32(r) && uint32(r) <= each.Hi {
				return r + each.Delta[_case]
			}
		}
		return r
	}
	switch kind := mapping(packed % (1 << mappingBits)); {
	case kind == alternating && _case == LowerCase:
		return packed.first() + (offset | 1)
	case kind == alternating:
		return packed.first() + offset&^1
	case (kind == toLower) != (_case == LowerCase), kind == toUpperOnly && _case == TitleCase:
		return r
	}
	return r&^0xFFFF | rune(uint16(r)+cases.deltas[found])
}

func SimpleFold(r rune) rune {
	if uint32(r) < uint32(len(asciiFold)) {
		return rune(asciiFold[r])
	}
	for _, pair := range caseOrbit {
		if rune(pair.From) == r {
			return rune(pair.To)
		}
	}
	if lower := To(LowerCase, r); lower != r {
		return lower
	}
	return To(UpperCase, r)
}
