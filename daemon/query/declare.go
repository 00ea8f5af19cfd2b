package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/correlate/incident"
	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Declaration is a fault that an admin knows of, and inquest did not see.
type Declaration struct {
	// Nodes is a hostlist. AllNodes must be set instead for the whole cluster, so that a misspelt field does not mean that.
	Nodes    string    `json:"nodes,omitempty"`
	AllNodes bool      `json:"all_nodes,omitempty"`
	Since    time.Time `json:"since"`
	// Until is left out while the fault lasts.
	Until time.Time   `json:"until,omitzero"`
	Cause model.Cause `json:"cause"`
	// Note becomes part of the summary, which every user can read.
	Note string `json:"note,omitempty"`
}

// Declared is the outcome of a declaration.
type Declared struct {
	// Incident has the id 0 after a dry run.
	Incident
	// Applied is false after a dry run, and if the same fault had been declared before.
	Applied bool `json:"applied"`
	// Claims are the attempts that it takes, with the verdicts that they had.
	Claims []Claim `json:"claims"`
	// Of the other failures on its nodes in its time, Spared died of something
	// that it cannot cause, and Elsewhere belong to another incident or were overruled.
	Spared    int `json:"spared"`
	Elsewhere int `json:"elsewhere"`
}

// Claim is an attempt that a declared incident takes.
type Claim struct {
	ID    model.AttemptID `json:"id"`
	Job   string          `json:"job"`
	User  string          `json:"user"`
	End   time.Time       `json:"end"`
	Cause model.Cause     `json:"cause"`
	Blame model.Blame     `json:"blame"`
}

// Check says what is wrong with the declaration, if anything.
func (d *Declaration) Check(now time.Time) error {
	const clockSkew = time.Minute
	nodes, err := parseNodes(d.Nodes)
	params := Params{Values: map[string][]string{"cause": {cmp.Or(string(d.Cause), "none")}, "nodes": {d.Nodes}}}
	oneOf(&params, "cause", incident.DeclarableCauses())
	switch params.Check("nodes", err); {
	case params.Err() != nil:
		return params.Err()
	case d.AllNodes == (nodes != nil):
		return Refuse(Invalid, "name either some nodes, or all nodes")
	case d.Since.Unix() <= 0 || d.Since.After(now.Add(clockSkew)):
		return Refuse(Invalid, "since: give the time, in the past, at which the fault began")
	case !d.Until.IsZero() && !d.Until.After(d.Since):
		return Refuse(Invalid, "until: must be after since")
	case d.Until.After(now.Add(clockSkew)):
		return Refuse(Invalid, "until: is in the future; leave it out while the fault lasts, and resolve the incident when it ends")
	}
	return nil
}

// Declare records a fault in the name of the caller, an admin. Declaring the same one again changes nothing.
func (s *Service) Declare(ctx context.Context, name string, d Declaration, dryRun bool) (Declared, error) {
	caller, roleErr := Require(ctx, access.Admin)
	note, noteErr := cleanNote(d.Note)
	if err := cmp.Or(roleErr, d.Check(s.Now()), noteErr); err != nil {
		return Declared{}, err
	}
	cluster, err := s.Cluster(ctx, name)
	if err != nil {
		return Declared{}, err
	}
	nodes, _ := parseNodes(d.Nodes) // checked above
	second := func(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }
	checked := incident.Declaration{Nodes: nodes.String(), Since: second(d.Since), Until: second(d.Until), Cause: d.Cause, By: caller.Name, Note: note}
	result := Declared{Incident: Incident{Incident: checked.Incident(second(s.Now())), Exposure: Exposure{Running: []RunningJob{}}}, Claims: []Claim{}}
	result.Cluster, result.Actions = cluster.Name(), []model.IncidentAction{}

	earlier, err := cluster.DeclaredIncidents(ctx, checked.Since)
	if err != nil {
		return Declared{}, err
	}
	if at := slices.IndexFunc(earlier, func(i model.Incident) bool { return covers(&i, &checked) }); at >= 0 {
		result.Incident, err = s.Incident(ctx, cluster.Name(), earlier[at].ID)
		return result, err
	}
	victims, err := result.findVictims(ctx, cluster, store.Filter{Since: checked.Since, Nodes: nodes})
	if err != nil || dryRun {
		return result, err
	}
	id, err := s.Examiner.Declare(ctx, cluster, result.Incident.Incident, victims)
	if result.Applied = err == nil; err == nil {
		result.Incident, err = s.Incident(ctx, cluster.Name(), id)
	}
	return result, err
}

// covers reports whether an incident already says all that a declaration does.
func covers(i *model.Incident, d *incident.Declaration) bool {
	return i.Nodes == d.Nodes && i.Cause == d.Cause && !i.FirstSeen.After(d.Since) && (i.ResolvedAt == nil || !d.Until.IsZero() && !d.Until.After(*i.ResolvedAt))
}
