package incident

import (
	"cmp"
	"encoding/gob"
	"io"
	"maps"
	"slices"
	"time"
)

// SnapshotFormat changes whenever an earlier snapshot would mean something else.
const SnapshotFormat = 1

// snapshot is a detector without its largest collections. Those follow it in
// batches, since gob holds each value in memory.
type snapshot struct {
	Cluster cluster
	State   state
}

const perBatch = 2048

// Save writes a snapshot of all that the detector knows.
func (d *Detector) Save(to io.Writer) error {
	encoder, rest := gob.NewEncoder(to), snapshot{d.cluster, d.state}
	rest.Cluster.Parts, rest.State.Failures, rest.State.Groups.Rows, rest.State.RunTimes.Rows = nil, nil, nil, nil
	return cmp.Or(encoder.Encode(rest), saveAll(encoder, d.Parts), saveAll(encoder, d.Failures), d.Groups.save(encoder), d.RunTimes.save(encoder))
}

// Load is the inverse of Save.
func Load(from io.Reader) (*Detector, error) {
	empty, decoder := New(time.Unix(0, 0), nil, nil), gob.NewDecoder(from)
	s := snapshot{empty.cluster, empty.state}
	err := cmp.Or(decoder.Decode(&s), loadAll(decoder, &s.Cluster.Parts), loadAll(decoder, &s.State.Failures),
		s.State.Groups.load(decoder), s.State.RunTimes.load(decoder))
	return &Detector{cluster: s.Cluster, state: s.State}, err
}

// saveAll ends the batches with an empty one.
func saveAll[T any](encoder *gob.Encoder, items []T) error {
	for batch := range slices.Chunk(items, perBatch) {
		if err := encoder.Encode(batch); err != nil {
			return err
		}
	}
	return encoder.Encode([]T{})
}

func loadAll[T any](decoder *gob.Decoder, items *[]T) error {
	for {
		var batch []T
		if err := decoder.Decode(&batch); err != nil || len(batch) == 0 {
			return err
		}
		*items = append(*items, batch...)
	}
}

type keyedRow[V any] struct {
	Key key
	Row *row[V]
}

func (t *table[V]) save(encoder *gob.Encoder) error {
	return saveAll(encoder, mapped(slices.Collect(maps.Keys(t.Rows)), func(k key) keyedRow[V] { return keyedRow[V]{k, t.Rows[k]} }))
}

func (t *table[V]) load(decoder *gob.Decoder) error {
	var rows []keyedRow[V]
	err := loadAll(decoder, &rows)
	t.Rows = make(map[key]*row[V], len(rows))
	for _, r := range rows {
		t.Rows[r.Key] = r.Row
	}
	return err
}
