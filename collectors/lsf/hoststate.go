package lsf

import (
	"cmp"
	"regexp"
	"strings"

	"inquest/internal/model"
)

const closedByAdmin = "closed_Adm"

var healthCheck = regexp.MustCompile(`(?i)^NHC\b|health.?check`)

// classOf groups the comment of a "badmin hclose -C".
func classOf(comment string) model.ReasonClass {
	if healthCheck.MatchString(comment) {
		return model.ReasonHealthCheck
	}
	return model.ReasonOther
}

func closingReason(comment string) string { return cmp.Or(comment, "closed by an administrator") }

func closure(host string, closed downtime) model.NodeEvent {
	return model.NodeEvent{
		Node: host, Start: model.FromSeconds(closed.Start), Availability: model.NodeDrained, State: closedByAdmin,
		Reason: closingReason(closed.Comment), Class: classOf(closed.Comment), By: closed.By,
	}
}

func loss(host string, lost downtime) model.NodeEvent {
	return model.NodeEvent{
		Node: host, Start: model.FromSeconds(lost.Start), Availability: model.NodeDown, State: "UNKWN",
		Reason: "LSF lost contact with the jobs on the host", Class: model.ReasonNotResponding,
	}
}

func compareEvents(a, b model.NodeEvent) int {
	return cmp.Or(a.Start.Compare(b.Start), strings.Compare(a.Node, b.Node))
}

// host is what bhosts says of one host.
type host struct {
	name, status, comment string
	slots, jobs           int
}

// node maps a host's status. One that is full, busy, exclusive or outside its
// dispatch window is closed to LSF, but in service.
func (h host) node() model.Node {
	node := model.Node{Name: h.name, State: h.status, CPUs: h.slots, Availability: model.NodeInService}
	closed := model.NodeDrained
	if h.jobs > 0 {
		closed = model.NodeDraining
	}
	out := func(availability model.Availability, class model.ReasonClass, reason string) {
		node.Availability, node.Class, node.Reason = availability, class, reason
	}
	switch strings.ToLower(h.status) {
	case "unavail":
		out(model.NodeDown, model.ReasonNotResponding, "neither LIM nor sbatchd answers")
	case "unreach":
		out(model.NodeDown, model.ReasonNotResponding, "sbatchd does not answer")
	case "closed_lim":
		// Its jobs run on, so it must not be taken for a dead host.
		out(closed, model.ReasonOther, "LIM does not answer")
	case "closed_adm":
		out(closed, classOf(h.comment), closingReason(h.comment))
	case "closed_lock":
		out(closed, model.ReasonOther, "locked by an administrator")
	case "closed_power", "closed_rc":
		out(model.NodeDrained, model.ReasonPowerSaving, "powered down, or being returned to the cloud")
	}
	return node
}
