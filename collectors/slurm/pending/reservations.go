package pending

import (
	"io"
	"slices"
	"strings"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Reservation is one of Slurm's, of any kind.
type Reservation struct {
	model.Maintenance
	maintenance bool
	nodes       hostlist.Set
}

// ReadReservations reads `scontrol --oneliner show reservation`, with times in seconds. They come back by their start.
func ReadReservations(output io.Reader) (all []Reservation, err error) {
	err = eachRecord(output, func(_ string, v map[string]string) {
		if name := text(v["ReservationName"]); name != "" {
			window := model.Maintenance{Name: name, Start: seconds(v["StartTime"]), End: seconds(v["EndTime"])}
			all = append(all, Reservation{window, slices.Contains(strings.Split(v["Flags"], ","), "MAINT"), hostlist.SetOf(v["Nodes"])})
		}
	})
	slices.SortStableFunc(all, func(a, b Reservation) int { return a.Start.Compare(b.Start) })
	return all, err
}

// awaitsReservation is for a job that asked for one.
func (e *Explainer) awaitsReservation(r *Row) model.Wait {
	wait := model.Wait{Reason: model.DelayReservation, Named: true}
	all, _ := e.reservations() // without them, the wait is still Slurm's word
	for i := range all {
		if all[i].Name == r.Reservation {
			wait.Reservation = &all[i].Maintenance
		}
	}
	return wait
}

// reserved finds the first reservation that would take nodes from the job before its time limit.
func (e *Explainer) reserved(r *Row) model.Wait {
	stated := strings.Contains(r.Reason, "Reserved for maintenance")
	all, err := e.reservations()
	limit, p := time.Duration(minutes(r.TimeLimit))*time.Minute, e.poolOf(r.Partition)
	for i := range all {
		other := &all[i]
		if other.Name == r.Reservation || !other.End.After(e.now) || limit > 0 && other.Start.After(e.now.Add(limit)) {
			continue
		}
		taken := int64(e.overlap(r.Partition, p, other))
		if given(r.RequiredNodes) && other.nodes.Overlaps(r.RequiredNodes) ||
			taken > 0 && (stated && other.maintenance || p.inService-taken < max(r.amount(model.ResourceNodes), 1)) {
			return model.Wait{Reason: model.DelayReservation, Reservation: &other.Maintenance}
		}
	}
	switch {
	case !stated:
		return model.Wait{}
	case err != nil:
		return model.Wait{Reason: model.DelayReservation, Unchecked: "the reservations could not be listed: " + err.Error()}
	default:
		return model.Wait{Reason: model.DelayReservation}
	}
}

// overlap counts the usable nodes of a pool that a reservation takes.
func (e *Explainer) overlap(partitions string, p *pool, other *Reservation) int {
	count, known := e.overlaps[[2]string{partitions, other.Name}]
	if !known {
		for node := range other.nodes {
			if p.usable.Has(node) {
				count++
			}
		}
		e.overlaps[[2]string{strings.Clone(partitions), other.Name}] = count
	}
	return count
}
