package incident

import (
	"maps"
	"slices"
)

// key is a hash that stands for a symptom or a group. It is the same in every process.
type key uint32

// with returns the key for a further text, by FNV-1a.
func (k key) with(text string) key {
	for i := range len(text) {
		k = (k ^ key(text[i])) * 16777619
	}
	return k.withNumber(len(text))
}

func (k key) withNumber(n int) key { return (k ^ key(n) ^ 2166136261) * 16777619 }

// withName is like with, but leaves out digits: run_7 and run_8 are one program.
func (k key) withName(name string) key {
	for i := range len(name) {
		if name[i] < '0' || name[i] > '9' {
			k = (k ^ key(name[i])) * 16777619
		}
	}
	return k.withNumber(0)
}

// table is a map whose clones share each row until one of them changes it.
// Slices in a row must be replaced, never changed in place.
type table[V any] struct {
	Rows map[key]*row[V]
	// Version is above that of every row that is shared.
	Version uint32
}

type row[V any] struct {
	Version uint32
	UsedAt  int64
	Value   V
}

func (t *table[V]) clone() table[V] {
	t.Version++
	return table[V]{Rows: maps.Clone(t.Rows), Version: t.Version}
}

// get returns a row to read, or an empty one.
func (t *table[V]) get(k key) *V {
	if r := t.Rows[k]; r != nil {
		return &r.Value
	}
	return new(V)
}

// edit returns a row to change, which is new if the key is.
func (t *table[V]) edit(k key, now int64) *V {
	r := t.Rows[k]
	if r == nil || r.Version != t.Version {
		r = &row[V]{Version: t.Version, Value: *t.get(k)}
		if t.Rows == nil {
			t.Rows = map[key]*row[V]{}
		}
		t.Rows[k] = r
	}
	r.UsedAt = now
	return &r.Value
}

// expire drops the rows that were last used before a moment, and the oldest of too many.
func (t *table[V]) expire(before int64) {
	if len(t.Rows) > keptGroups {
		times := mapped(slices.Collect(maps.Values(t.Rows)), func(r *row[V]) int64 { return r.UsedAt })
		slices.Sort(times)
		before = max(before, times[len(times)-keptGroups])
	}
	maps.DeleteFunc(t.Rows, func(_ key, r *row[V]) bool { return r.UsedAt < before })
}
