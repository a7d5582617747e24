package fmtsort

import "reflect"

// Sort returns the map's entries in the order of their keys. Every program that uses fmt has this code, so it is
// a Shell sort, which is a tenth of the size of the library's stable sort.
func Sort(m reflect.Value) SortedMap {
	if m.Kind() != reflect.Map {
		return nil
	}
	entries := make(SortedMap, m.Len())
	it := m.MapRange()
	for i := 0; i < len(entries) && it.Next(); i++ {
		entries[i] = KeyValue{it.Key(), it.Value()}
	}
	for gap := len(entries) / 2; gap > 0; gap = gap/2 | min(gap/2, 1) {
		for next := gap; next < len(entries); next++ {
			for i := next; i >= gap && compare(entries[i-gap].Key, entries[i].Key) > 0; i -= gap {
				entries[i-gap], entries[i] = entries[i], entries[i-gap]
			}
		}
	}
	return entries
}
