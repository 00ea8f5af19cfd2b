package verdict

import (
	"cmp"

	"inquest/internal/model"
)

func (a *analysis) cancellation() *diagnosis {
	d := diagnose(model.CauseCancelled, model.ConfidenceHigh, a.whoCancelled())
	by, owner := a.attempt.CancelledBy, a.attempt.User
	if (isRoot(by) || by.Admin || canTellApart(by, owner)) && !sameActor(by, owner) {
		d.advise("Ask the cluster's admins why, before you resubmit it.", "")
	}
	return d
}

func (a *analysis) whoCancelled() string {
	by := a.attempt.CancelledBy
	switch {
	case by == model.Actor{}:
		return a.withRemark("it was cancelled")
	case sameActor(by, a.attempt.User):
		return "its owner, " + cmp.Or(by.Name, a.attempt.User.Name, describeActor(by)) + ", cancelled it"
	case isRoot(by):
		return "root cancelled it"
	case by.Admin && nameOf(by) == "":
		return "an administrator cancelled it"
	case by.Admin:
		return describeActor(by) + ", an administrator, cancelled it"
	case !canTellApart(by, a.attempt.User):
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
