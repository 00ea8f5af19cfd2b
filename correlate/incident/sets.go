package incident

import (
	"cmp"
	"slices"
)

// sorted turns a slice into a set, in place: in order, and without repeats.
func sorted[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

func has[T cmp.Ordered](set []T, item T) bool {
	_, found := slices.BinarySearch(set, item)
	return found
}

// shared counts the items that are in both sets.
func shared[T cmp.Ordered](a, b []T) (n int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, item := range a {
		if has(b, item) {
			n++
		}
	}
	return n
}

// alike reports whether two sets have at least half of their union in common.
func alike[T cmp.Ordered](a, b []T) bool {
	return len(a) > 0 && 3*shared(a, b) >= len(a)+len(b)
}

// commonest returns the most frequent of some items, the least of them if
// several tie, and its count. It reorders the items.
func commonest[T cmp.Ordered](items []T) (best T, count int) {
	slices.Sort(items)
	run := 0
	for i, item := range items {
		if i > 0 && item != items[i-1] {
			run = 0
		}
		if run++; run > count {
			best, count = item, run
		}
	}
	return best, count
}
