package pending

import (
	"strings"
	"sync"
	"time"

	"inquest/internal/model"
)

// Explainer explains the rows of one listing. It calls each function at most once, and only if a row needs it.
type Explainer struct {
	now          time.Time
	nodes        func() (*Nodes, error)
	partitions   func() (Partitions, error)
	reservations func() ([]Reservation, error)
	limits       func() (Limits, error)

	rules    map[string]*limitRule // by reason; nil for one that names no limit
	pools    map[string]*pool      // by a job's list of partitions
	overlaps map[[2]string]int     // by such a list and a reservation
}

// Settings fetches what a reason may be about.
type Settings struct {
	Nodes        func() (*Nodes, error)
	Partitions   func() (Partitions, error)
	Reservations func() ([]Reservation, error)
	Limits       func() (Limits, error)
}

// NewExplainer returns an Explainer for a listing that is made now.
func NewExplainer(now time.Time, s Settings) *Explainer {
	return &Explainer{
		now: now, nodes: sync.OnceValues(s.Nodes), partitions: sync.OnceValues(s.Partitions),
		reservations: sync.OnceValues(s.Reservations), limits: sync.OnceValues(s.Limits),
		rules: map[string]*limitRule{}, pools: map[string]*pool{}, overlaps: map[[2]string]int{},
	}
}

// plainReasons need nothing looked up. Slurm prints some as codes, and some as sentences.
var plainReasons = map[string]model.DelayReason{
	"BeginTime": model.DelayBeginTime, "Licenses": model.DelayLicense, "JobArrayTaskLimit": model.DelayLimit,

	"JobHeldUser": model.DelayUserHold, "job requeued in held state": model.DelayUserHold, "JobHeldAdmin": model.DelayAdminHold,

	"launch failed requeued held": model.DelayLaunchFailed, "launch failure limit exceeded requeued held": model.DelayLaunchFailed,
	"JobHoldMaxRequeue": model.DelayLaunchFailed,

	"InvalidAccount": model.DelayNotAllowed, "InvalidQOS": model.DelayNotAllowed,
	"ReservationDeleted": model.DelayNotAllowed, "ReservationInvalid": model.DelayNotAllowed,
}

// Explain says what stands in a job's way.
func (e *Explainer) Explain(r *Row) model.Wait {
	switch reason := r.Reason; reason {
	case "Priority", "Resources", "None", "SchedDefer", "Cleaning", "Prolog":
		// Slurm looks no further at a job that is not near its turn.
		return firstFound(e.tooLarge(r), e.nodesDown(r), model.Wait{Reason: model.DelayTurn})
	case "Dependency":
		return model.Wait{Reason: model.DelayDependency}
	case "DependencyNeverSatisfied":
		return model.Wait{Reason: model.DelayDependencyFailed}
	case "PartitionDown", "PartitionInactive", "PartitionTimeLimit", "PartitionNodeLimit", "PartitionConfig", "MaxMemPerLimit", "BadConstraints":
		return e.refusedByPartition(r)
	case "user env retrieval failed requeued held":
		return model.Wait{Reason: model.DelayLaunchFailed, Unchecked: "either the node or the owner's login scripts kept Slurm from reading the environment"}
	case "Reservation":
		return e.awaitsReservation(r)
	}
	switch reason := r.Reason; {
	case plainReasons[reason] != "":
		return model.Wait{Reason: plainReasons[reason]}
	case r.State == "RESV_DEL_HOLD":
		return model.Wait{Reason: model.DelayNotAllowed}
	case r.State == "SPECIAL_EXIT", r.State == "REQUEUE_HOLD":
		return model.Wait{Reason: model.DelayUserHold}
	case strings.HasPrefix(reason, "ReqNodeNotAvail"), strings.HasPrefix(reason, "Nodes required for job"):
		return firstFound(e.nodesDown(r), e.reserved(r), e.someNodesDown(r))
	case reason == "AccountNotAllowed", reason == "QOSNotAllowed", strings.Contains(reason, "not permitted to use this partition"):
		return e.unlessElsewhere(r, model.Wait{Reason: model.DelayNotAllowed})
	default:
		return e.limited(r)
	}
}

func firstFound(waits ...model.Wait) model.Wait {
	for i := range waits {
		if waits[i].Reason != "" {
			return waits[i]
		}
	}
	return model.Wait{}
}

// unlessElsewhere takes back a partition's refusal of a job that has several: Slurm shows only the last one's reason.
func (*Explainer) unlessElsewhere(r *Row, wait model.Wait) model.Wait {
	if strings.Contains(r.Partition, ",") {
		wait.Reason, wait.Unchecked = model.DelayOther, "this reason may hold for only one of the job's partitions"
	}
	return wait
}

// maxDependencies is how many of a job's dependencies are named.
const maxDependencies = 5

// Describe adds to what Explain found the details that only a job that is shown needs.
func (*Explainer) Describe(r *Row, wait model.Wait) model.Wait {
	if wait.Reason != model.DelayDependency && wait.Reason != model.DelayDependencyFailed || !given(r.Dependency) {
		return wait
	}
	// "afterok:12(failed),afterany:13_*(unfulfilled)?singleton"
	for item := range strings.FieldsFuncSeq(r.Dependency, func(c rune) bool { return c == ',' || c == '?' }) {
		condition, state, _ := strings.Cut(item, "(")
		if len(wait.Dependencies) < maxDependencies && (wait.Reason == model.DelayDependency || state != "unfulfilled)") {
			_, job, _ := strings.Cut(text(condition), ":")
			job, _, _ = strings.Cut(job, "+") // a delay, in minutes
			wait.Dependencies = append(wait.Dependencies, model.Dependency{Job: strings.TrimSuffix(job, "_*"), Condition: text(condition)})
		}
	}
	return wait
}
