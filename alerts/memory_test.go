package alerts

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// memory is a Store for tests, which set its facts directly.
type memory struct {
	changes    []model.Change
	verdicts   map[model.AttemptID]model.Verdict
	outputs    map[model.AttemptID]*model.Output
	incidents  map[model.IncidentID]model.Incident
	out        map[string]model.Node
	windows    []model.Maintenance
	sources    []model.SourceHealth
	silences   []model.Silence
	digest     model.Digest
	drains     []model.Drain
	drainState model.DrainState
	undetected time.Time

	cursor     []byte
	records    map[string]model.AlertRecord
	dispatches []model.Dispatch
	deliveries map[string]model.Delivery
	refusals   []model.Refusal
	setAside   []string

	full     error // fails every write
	replaced error // fails CheckActive
}

func newMemory() *memory {
	return &memory{
		verdicts: map[model.AttemptID]model.Verdict{}, incidents: map[model.IncidentID]model.Incident{},
		out: map[string]model.Node{}, records: map[string]model.AlertRecord{}, deliveries: map[string]model.Delivery{},
	}
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

func (m *memory) Changes(_ context.Context, after int64, limit int) ([]model.Change, error) {
	return m.changes[after:min(int(after)+limit, len(m.changes))], nil
}

func (m *memory) Verdicts(_ context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.Verdict, error) {
	found := map[model.AttemptID]*model.Verdict{}
	for _, id := range ids {
		found[id] = new(m.verdicts[id])
	}
	return found, nil
}

func (m *memory) Outputs(context.Context, []model.AttemptID) (map[model.AttemptID]*model.Output, error) {
	return m.outputs, nil
}

func (m *memory) IncidentDrains(_ context.Context, id model.IncidentID) ([]model.Drain, error) {
	return where(m.drains, func(d model.Drain) bool { return d.Incident == id }), nil
}

func (m *memory) DrainState(context.Context) (model.DrainState, error) { return m.drainState, nil }

func (m *memory) OpenIncidents(context.Context) ([]model.Incident, error) {
	all := slices.SortedFunc(maps.Values(m.incidents), func(a, b model.Incident) int { return int(a.ID - b.ID) })
	return where(all, func(i model.Incident) bool { return i.Open() }), nil
}

func (m *memory) Incident(_ context.Context, id model.IncidentID) (model.Incident, error) {
	return m.incidents[id], nil
}

func (m *memory) NodesOutOfService(context.Context) ([]model.Node, error) {
	return slices.Collect(maps.Values(m.out)), nil
}

// partitionOf puts the nodes g1, g2… in partition gpu.
func partitionOf(node string) []string {
	if node[0] == 'g' {
		return []string{"gpu"}
	}
	return []string{"batch"}
}

func (m *memory) Partitions(_ context.Context, nodes string) (partitions []string, _ error) {
	for _, node := range hostlist.Names(nodes) {
		partitions = union(partitions, partitionOf(node))
	}
	return partitions, nil
}

func (m *memory) Maintenance(_ context.Context, at, _ time.Time) ([]model.Maintenance, error) {
	return where(m.windows, func(w model.Maintenance) bool { return !w.Start.After(at) && w.End.After(at) }), nil
}

func (m *memory) Silences(_ context.Context, at time.Time) ([]model.Silence, error) {
	return where(m.silences, func(s model.Silence) bool { return s.ExpiresAt.After(at) }), nil
}

func (m *memory) UndetectedSince(context.Context) (time.Time, error)    { return m.undetected, nil }
func (m *memory) Sources(context.Context) ([]model.SourceHealth, error) { return m.sources, nil }
func (m *memory) CheckActive(context.Context) error                     { return m.replaced }
func (m *memory) Cursor(context.Context) ([]byte, error)                { return m.cursor, nil }

func (m *memory) Digest(context.Context, time.Time, time.Time) (model.Digest, error) {
	return m.digest, nil
}

// Alerts returns copies, as a database does.
func (m *memory) Alerts(_ context.Context, changedAfter time.Time) (records []model.AlertRecord, _ error) {
	for _, key := range slices.Sorted(maps.Keys(m.records)) {
		if record := m.records[key]; record.Alert.Status == model.AlertFiring || record.Alert.UpdatedAt.After(changedAfter) {
			records = append(records, record)
		}
	}
	text, err := json.Marshal(records)
	if err != nil {
		return nil, err
	}
	var copies []model.AlertRecord
	return copies, json.Unmarshal(text, &copies)
}

func (m *memory) IncidentAlert(_ context.Context, id model.IncidentID) (*model.AlertRecord, error) {
	for _, record := range m.records {
		if record.Alert.Incident != nil && *record.Alert.Incident == id {
			return &record, nil
		}
	}
	return nil, nil
}

func (m *memory) SaveSetAside(_ context.Context, item model.SetAside, cause error) error {
	if m.setAside = where(m.setAside, func(other string) bool { return other != item.Item }); cause != nil {
		m.setAside = append(m.setAside, item.Item)
	}
	return nil
}

func (m *memory) SavePlan(_ context.Context, plan model.AlertPlan) error {
	if m.full != nil {
		return m.full
	}
	if _, err := json.Marshal(plan.Records); err != nil {
		panic(err) // as the store does
	}
	for _, record := range plan.Records {
		m.records[record.Alert.Key] = record
	}
	m.cursor, m.dispatches = plan.Cursor, append(m.dispatches, plan.Dispatches...)
	return nil
}

func (m *memory) Dispatches(_ context.Context, destination string, after int64, limit int) ([]model.Dispatch, error) {
	found := where(m.dispatches, func(d model.Dispatch) bool { return d.Destination == destination && d.Number > after })
	return found[:min(limit, len(found))], nil
}

func (m *memory) Deliveries(context.Context) ([]model.Delivery, error) {
	return slices.Collect(maps.Values(m.deliveries)), nil
}

func (m *memory) SaveDelivery(_ context.Context, delivery model.Delivery, refusals []model.Refusal) error {
	if m.full != nil {
		return m.full
	}
	m.deliveries[delivery.Destination+"/"+string(delivery.Feed)] = delivery
	m.refusals = append(m.refusals, refusals...)
	return nil
}
