package pending

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"inquest/internal/model"
)

var now = time.Unix(1_800_000_000, 0).UTC()

// The limits and partitions in testdata are a real Slurm 22.05's.
func fromFile[T any](name string, read func(io.Reader) (T, error)) func() (T, error) {
	return func() (T, error) {
		content, err := os.ReadFile("testdata/" + name)
		value, readErr := read(bytes.NewReader(content))
		return value, errors.Join(err, readErr)
	}
}

// labSettings has eight nodes, of which n07 is broken and n08 under maintenance, and an hour until n[05-06] are reserved.
func labSettings() Settings {
	return Settings{
		Limits: fromFile("assoc_mgr.txt", ReadLimits), Partitions: fromFile("partitions.txt", ReadPartitions),
		Reservations: func() ([]Reservation, error) {
			return ReadReservations(strings.NewReader("ReservationName=pm StartTime=1800003600 EndTime=1800010800 Nodes=n[05-06] Flags=MAINT,SPEC_NODES\n"))
		},
		Nodes: func() (*Nodes, error) {
			nodes := make([]model.Node, 8)
			for i := range nodes {
				nodes[i] = model.Node{Name: fmt.Sprintf("n%02d", i+1), Availability: model.NodeInService, Partitions: []string{"batch"}, CPUs: 4, Memory: 1000 << 20}
			}
			nodes[6].Availability, nodes[6].Class = model.NodeDrained, model.ReasonOther
			nodes[7].Availability, nodes[7].Class = model.NodeDrained, model.ReasonMaintenance
			return IndexNodes(nodes), nil
		},
	}
}

func outline(w model.Wait) string {
	parts := []string{string(w.Reason), w.Down}
	if l := w.Limit; l != nil {
		parts = append(parts, fmt.Sprintf("%s of %s: %s %d/%d+%d", l.Name, l.Owner, l.Resource, l.Value, l.Request, l.Used))
	}
	if w.Reservation != nil {
		parts = append(parts, w.Reservation.Name)
	}
	for _, d := range w.Dependencies {
		parts = append(parts, d.Job)
	}
	if w.Unchecked != "" {
		parts = append(parts, "unchecked")
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func TestExplain(t *testing.T) {
	const unavailable, mayBeReserved = "ReqNodeNotAvail, UnavailableNodes:n[07-08]", "ReqNodeNotAvail, May be reserved for other job"
	for _, c := range []struct {
		row  Row
		want string
	}{
		{Row{Reason: "Priority"}, "turn"},
		{Row{Reason: "Priority", MinMemory: "5000M"}, "too-large of partition batch: mem 1000/5000+0"},
		{Row{Reason: "JobHeldUser"}, "user-hold"},
		{Row{Reason: "launch failed requeued held"}, "launch-failed"},
		{Row{Reason: "Reservation pm was deleted", State: "RESV_DEL_HOLD"}, "not-allowed"},
		{Row{Reason: "SomethingNew"}, "other"},
		{Row{Reason: "DependencyNeverSatisfied", Dependency: "afterany:3(unfulfilled),afterok:1_*(failed)"}, "dependency-failed 1"},
		{Row{Reason: "Dependency", Dependency: "after:3+10(unfulfilled)?afterok:4_2(unfulfilled)"}, "dependency 3 4_2"},

		{Row{Reason: "QOSMaxWallDurationPerJobLimit", QOS: "short", TimeLimit: "1:00:00"}, "over-limit MaxWallPerJob of QOS short: time 10/60+0"},
		{Row{Reason: "QOSMaxCpuPerJobLimit", QOS: "short", TRES: "cpu=8,node=1"}, "over-limit MaxTRESPerJob of QOS short: cpu 4/8+0"},
		{Row{Reason: "QOSMaxGRESPerJob", QOS: "short"}, "over-limit unchecked"},
		{Row{Reason: "QOSMaxGRESPerJob", QOS: "short", Partition: "batch,small"}, "other unchecked"},
		{Row{Reason: "QOSMaxJobsPerUserLimit", QOS: "one", UID: "61003"}, "limit MaxJobsPerUser of QOS one: jobs 1/1+1"},
		{Row{Reason: "QOSMaxCpuPerUserLimit", QOS: "one", UID: "61003", TRES: "cpu=6"}, "limit MaxTRESPerUser of QOS one: cpu 6/6+1"},
		{Row{Reason: "QOSMaxCpuPerUserLimit", QOS: "one", UID: "61003", TRES: "cpu=7"}, "over-limit MaxTRESPerUser of QOS one: cpu 6/7+1"},
		{Row{Reason: "AssocGrpCpuLimit", User: "bob", Account: "bio", TRES: "cpu=4"}, "over-limit GrpTRES of account bio: cpu 3/4+0"},
		{Row{Reason: "AssocMaxWallDurationPerJobLimit", User: "bob", Account: "bio", TimeLimit: "8:20:00"}, "over-limit MaxWallPerJob of user bob in account bio: time 100/500+0"},
		{Row{Reason: "QOSGrpCPUMinutesLimit", QOS: "budget", TimeLimit: "10:00"}, "allocation-spent GrpTRESMins of QOS budget: cpu 1/10+0"},
		{Row{Reason: "QOSGrpCPURunMinutesLimit", QOS: "budget"}, "limit unchecked"},

		{Row{Reason: "PartitionDown", Partition: "closed"}, "partition-closed"},
		{Row{Reason: "PartitionDown", Partition: "closed,batch"}, "other unchecked"},
		{Row{Reason: "PartitionTimeLimit", Partition: "closed,small", TimeLimit: "1:00:00"}, "over-limit MaxTime of partition small: time 5/60+0"},
		{Row{Reason: "PartitionNodeLimit", TRES: "cpu=20,node=20"}, "too-large of partition batch: node 8/20+0"},
		{Row{Reason: "PartitionConfig", TRES: "cpu=100,node=1"}, "too-large of partition batch: cpu 32/100+0"},

		{Row{Reason: unavailable, RequiredNodes: "n07"}, "nodes-down n07"},
		{Row{Reason: unavailable, RequiredNodes: "n08"}, "maintenance n08"},
		{Row{Reason: unavailable, TRES: "node=7"}, "nodes-down n[07-08]"},
		{Row{Reason: unavailable, TRES: "node=6", TimeLimit: "30:00"}, "other n[07-08]"},
		{Row{Reason: unavailable, TRES: "node=6", TimeLimit: "2:00:00"}, "reservation pm"},
		{Row{Reason: mayBeReserved, RequiredNodes: "n05", TimeLimit: "1-00:00:00"}, "reservation pm"},
		{Row{Reason: "ReqNodeNotAvail, UnavailableNodes:n01", RequiredNodes: "n01"}, "other"},
		{Row{Reason: mayBeReserved, RequiredNodes: "n05", TimeLimit: "30:00"}, "turn"},
	} {
		c.row.Partition, c.row.TRES = cmp.Or(c.row.Partition, "batch"), cmp.Or(c.row.TRES, "cpu=1,mem=200M,node=1")
		e := NewExplainer(now, labSettings())
		if got := outline(e.Describe(&c.row, e.Explain(&c.row))); got != c.want {
			t.Errorf("%+v\n gave %s\n want %s", c.row, got, c.want)
		}
	}
}

func TestALimitThatCannotBeReadIsNotCalledBroken(t *testing.T) {
	settings, calls := labSettings(), 0
	settings.Limits = func() (Limits, error) { calls++; return nil, errors.New("access denied") }
	e := NewExplainer(now, settings)
	for range 2 {
		if wait := e.Explain(&Row{Reason: "QOSMaxCpuPerUserLimit", TRES: "cpu=700"}); wait.Reason.Blocks() || !strings.Contains(wait.Unchecked, "access denied") || calls != 1 {
			t.Errorf("got %+v after %d calls", wait, calls)
		}
	}
}

func TestOnlySlurmsOwnEstimateIsAnExpectedStart(t *testing.T) {
	for _, c := range []struct {
		start  string
		reason model.DelayReason
		want   bool
	}{
		{"1800000600", model.DelayTurn, true}, {"N/A", model.DelayTurn, false}, {"1799999000", model.DelayTurn, false},
		{"1831536000", model.DelayTurn, false}, {"1800000600", model.DelayUserHold, false}, {"1800000600", model.DelayAdminHold, false},
	} {
		if job := (&Row{ID: "7", Start: c.start}).Job("lab", model.Wait{Reason: c.reason}, now); job.ExpectedStart.IsZero() == c.want {
			t.Errorf("%+v gave %v", c, job.ExpectedStart)
		}
	}
}

func TestAnArrayCountsItsTasks(t *testing.T) {
	job := (&Row{ID: "32_[1-9:2,15,20", Tasks: "1-9:2,15,20-29%4", TRES: "node=2,gres/gpu:a100=4"}).Job("lab", model.Wait{}, now)
	if h := job.Holding(now); job.Attempt.Job != "32_[1-9:2,15,20...]" || h.Jobs != 16 || h.Nodes != 32 || h.GPUs != 64 {
		t.Errorf("%s holds %+v", job.Attempt.Job, h)
	}
}

func FuzzExplain(f *testing.F) {
	f.Add("QOSMaxCpuPerUserLimit", "cpu=7,mem=1.5G", "1-02:00:00", "n[01-02]", "QOS=one(3) MaxWallPJ=1 User Limits= a(1)={MaxTRESPU=cpu=6(1)}")
	f.Fuzz(func(_ *testing.T, reason, tres, limit, nodes, shown string) {
		settings := labSettings()
		settings.Limits = func() (Limits, error) { return ReadLimits(strings.NewReader(shown)) }
		settings.Partitions = func() (Partitions, error) { return ReadPartitions(strings.NewReader(shown)) }
		e, row := NewExplainer(now, settings), Row{ID: nodes, Reason: reason, TRES: tres, TimeLimit: limit, RequiredNodes: nodes, Dependency: tres, Tasks: limit, QOS: "one", UID: "1"}
		row.Job("lab", e.Describe(&row, e.Explain(&row)), now)
	})
}
