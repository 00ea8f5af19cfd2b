package incident

import (
	"cmp"
	"slices"
)

// sorted makes a set of a list, in place.
func sorted[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}

func has(set []nodeID, id nodeID) bool {
	_, found := slices.BinarySearch(set, id)
	return found
}

// shared counts the nodes that two sets have in common.
func shared(a, b []nodeID) int {
	if len(a) > len(b) {
		a, b = b, a
	}
	return count(a, func(id nodeID) bool { return has(b, id) })
}

// alike reports whether two sets have half of their union in common.
func alike(a, b []nodeID) bool { return len(a) > 0 && 3*shared(a, b) >= len(a)+len(b) }

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func mapped[T, U any](items []T, to func(T) U) []U {
	result := make([]U, len(items))
	for i, item := range items {
		result[i] = to(item)
	}
	return result
}

// distinct counts the different values that items have.
func distinct[T any, U cmp.Ordered](items []T, value func(T) U) int {
	return len(sorted(mapped(items, value)))
}

// commonest returns the most frequent item, the least of those that tie, and how often it occurs.
func commonest[T cmp.Ordered](items []T) (best T, most int) {
	items = slices.Sorted(slices.Values(items))
	for first, i := 0, 0; i < len(items); i++ {
		if items[i] != items[first] {
			first = i
		}
		if i-first+1 > most {
			best, most = items[i], i-first+1
		}
	}
	return best, most
}

// latest returns the last few items.
func latest[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
