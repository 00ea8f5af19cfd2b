package verdict

import (
	"cmp"

	"inquest/internal/model"
)

func (q *inquiry) cancellation() *theory {
	t := newTheory(model.CauseCancelled, model.ConfidenceHigh, q.whoCancelled())
	by, owner := q.attempt.CancelledBy, q.attempt.User
	if (isRoot(by) || by.Admin || canTellApart(by, owner)) && !sameActor(by, owner) {
		t.advise("Ask the cluster's admins why, before you resubmit it.", "")
	}
	return t
}

func (q *inquiry) whoCancelled() string {
	by := q.attempt.CancelledBy
	switch {
	case by == model.Actor{}:
		return q.inSchedulersWords("it was cancelled")
	case sameActor(by, q.attempt.User):
		return "its owner, " + cmp.Or(by.Name, q.attempt.User.Name, describeActor(by)) + ", cancelled it"
	case isRoot(by):
		return "root cancelled it"
	case by.Admin && nameOf(by) == "":
		return "an administrator cancelled it"
	case by.Admin:
		return describeActor(by) + ", an administrator, cancelled it"
	case !canTellApart(by, q.attempt.User):
		return describeActor(by) + ", who may be its owner, cancelled it"
	default:
		return describeActor(by) + " cancelled it"
	}
}

func describeActor(actor model.Actor) string {
	switch {
	case isRoot(actor):
		return "root"
	case actor.Name == "" && actor.HasUID:
		return "uid " + nameOf(actor)
	default:
		return cmp.Or(actor.Name, "an administrator")
	}
}

func isRoot(actor model.Actor) bool { return actor.HasUID && actor.UID == 0 || actor.Name == "root" }

// canTellApart is false where one is known only by name, and the other only by uid.
func canTellApart(a, b model.Actor) bool { return a.HasUID && b.HasUID || a.Name != "" && b.Name != "" }

func sameActor(a, b model.Actor) bool {
	if a.HasUID && b.HasUID {
		return a.UID == b.UID
	}
	return a.Name != "" && a.Name == b.Name
}
