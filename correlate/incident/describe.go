package incident

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
)

// describe writes a fault up as an incident. The store adds what its victims lost.
func (d *Detector) describe(f *fault) model.Incident {
	// A job that was only slow is evidence, but lost nothing that could be put right.
	victims := slices.DeleteFunc(slices.Clone(f.Victims), func(x *failure) bool { return x.Family == slow })
	incident := model.Incident{
		Kind: f.Kind, Name: d.title(f), Nodes: d.hostlist(d.suspects(f)), Signature: f.Line,
		Status: model.IncidentOpen, Cause: f.cause(), Confidence: f.confidence(),
		FirstSeen: model.FromSeconds(f.FirstSign), DetectedAt: model.FromSeconds(f.OpenedAt),
		VerdictIDs: mapped(victims, func(x *failure) model.AttemptID { return x.ID }), JobCount: len(victims),
		UserCount:    distinct(victims, func(x *failure) key { return x.User }),
		AccountCount: distinct(f.Victims, func(x *failure) key { return x.Account }),
	}
	incident.Summary = f.summary(&incident)
	incident.Evidence = d.evidence(f, &incident)
	if old := f.Adopted; old != nil {
		incident.Name, incident.Nodes, incident.Cause, incident.Confidence = old.Name, old.Nodes, old.Cause, old.Confidence
		incident.Summary, incident.Evidence, incident.Signature = old.Summary, old.Evidence, old.Signature
		incident.AccountCount = max(incident.AccountCount, old.AccountCount)
	}
	if f.ResolvedAt != 0 {
		incident.Status, incident.ResolvedAt = model.IncidentResolved, model.OptionalTime(model.FromSeconds(f.ResolvedAt))
	}
	return incident
}

func (d *Detector) title(f *fault) string {
	switch {
	case len(f.Ties) > 0 && f.Name != "":
		names := append(mapped(f.Ties, func(id partID) string { return d.Parts[id].Name }), f.Name)
		slices.SortFunc(names, hostlist.Compare)
		return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
	case f.Name != "":
		return f.Name
	case f.Kind == service:
		return cmp.Or(f.Line, map[model.Cause]string{model.CauseFilesystem: "filesystem", model.CauseFabric: "fabric"}[f.cause()], "shared service")
	}
	names := d.names(d.suspects(f))
	list := hostlist.Compress(names)
	if !strings.Contains(list, ",") {
		return list
	}
	first, last := hostlist.Split(slices.MinFunc(names, hostlist.Compare)), hostlist.Split(slices.MaxFunc(names, hostlist.Compare))
	ends := first.String() + " to " + last.String()
	if first.Prefix == last.Prefix && first.Width > 0 {
		ends = fmt.Sprintf("%s[%0*d-%0*d]", first.Prefix, first.Width, first.Number, last.Width, last.Number)
	}
	return cmp.Or(parity(names), fmt.Sprint(len(names))) + " nodes of " + ends
}

// most reports whether more than half of a fault's victims pass a test.
func (f *fault) most(test func(*failure) bool) bool { return 2*count(f.Victims, test) > len(f.Victims) }

func (f *fault) slows() bool {
	return f.most(func(x *failure) bool { return x.Family == slow || x.Family == overrun }) && f.Mode == badNode
}

// cause is what the fault's victims die of.
func (f *fault) cause() model.Cause {
	common, times := commonest(mapped(latest(f.Victims, mostMarks), func(x *failure) model.Cause { return x.Cause }))
	switch {
	case len(f.Signals) > 0 && f.Signals[0].Cause != "":
		return f.Signals[0].Cause
	case f.Kind == model.IncidentOutage || f.Kind == model.IncidentNode && f.Mode == nodesDown:
		return model.CauseNodeFailure
	case modes[f.Mode].looks == networkFailure || f.Kind == model.IncidentSwitch && f.Mode != badRack:
		return model.CauseFabric
	case f.Kind == service && (common == model.CauseAppError || times == 0):
		return model.CauseUnknown
	case f.Kind == service || common.Blame() == model.BlameSystem && 2*times > min(len(f.Victims), mostMarks):
		return common
	case f.most(func(x *failure) bool { return x.atOnce() || x.Family == message }):
		return model.CauseLaunch
	default:
		return model.CauseHardware
	}
}

func (f *fault) confidence() model.Confidence {
	accounts := witnesses(latest(f.Victims, mostMarks))
	switch {
	case len(f.Signals) > 0 && f.Score < opens:
		return cmp.Or(f.latestSignal().Confidence, model.ConfidenceHigh)
	case len(f.Signals) > 0 || f.swept() || f.Mode == nodesDown:
		return model.ConfidenceHigh
	case f.Tied:
		return model.ConfidenceLow
	case f.Mode == badRun || f.cause() == model.CauseUnknown && f.Line == "":
		return model.ConfidenceMedium
	case f.Kind == service && accounts > serviceAccounts, f.Kind != service && (f.Peak >= convincing || accounts > 1 && f.Spared == 0 && len(f.Victims) >= 2*fewestJobs):
		return model.ConfidenceHigh
	default:
		return model.ConfidenceMedium
	}
}

// latestSignal returns the last one that spoke of trouble.
func (f *fault) latestSignal() *model.Signal {
	i := len(f.Signals) - 1
	for i > 0 && f.Signals[i].Healed {
		i--
	}
	return &f.Signals[i]
}

func (f *fault) summary(incident *model.Incident) string {
	switch name := incident.Name; {
	case len(f.Signals) > 0 && f.latestSignal().Summary != "":
		return f.latestSignal().Summary
	case f.Kind == model.IncidentSwitch:
		return f.switchSummary(name)
	case f.Kind == model.IncidentLink:
		return "link " + name + " is failing"
	case f.Kind == model.IncidentOutage && f.Mode == nodesDown:
		return human.Count(len(f.Nodes), "node") + " were lost together"
	case f.Kind == model.IncidentOutage:
		return human.Count(len(f.Nodes), "node") + " were drained together for one reason"
	case f.Kind == model.IncidentNode:
		return "node " + name + " " + f.nodeSummary()
	case f.Line != "":
		return "jobs of several accounts failed all over the cluster with the same error: " + f.Line
	case incident.Cause == model.CauseUnknown:
		return "jobs failed together all over the cluster, and their output does not say why"
	default:
		return "the " + name + " failed jobs all over the cluster"
	}
}

func (f *fault) switchSummary(name string) string {
	subject := "switch " + name
	if strings.HasPrefix(name, "even ") || strings.HasPrefix(name, "odd ") {
		subject = "the switch of the " + name
	} else if f.Name == "" {
		subject = "the switch of " + name
	}
	switch {
	case f.Mode == nodesDown:
		return "the nodes on " + subject + " went down together"
	case f.Mode == nodesDrained:
		return "the nodes on " + subject + " were drained together for one reason"
	case f.Mode == badRack:
		return "the nodes on " + subject + " fail even their one-node jobs, so the fault may be the rack's"
	case f.Mode == badUplink:
		return "the uplink of " + subject + " fails the jobs that cross it"
	case f.swept() || f.kills(0) >= deadly:
		return subject + " stopped delivering messages"
	default:
		return subject + " drops messages now and then"
	}
}

func (f *fault) nodeSummary() string {
	switch {
	case f.Mode == nodesDown:
		return "leaves service again and again"
	case f.Mode == badCable:
		return "loses its connection to other nodes"
	case f.slows():
		return "runs its jobs far more slowly than other nodes do"
	case f.most((*failure).atOnce):
		return "kills its jobs as they start (a black hole)"
	case f.kills(0) >= deadly:
		return "fails nearly all of its jobs"
	default:
		return "kills some of its jobs (a lemon)"
	}
}
