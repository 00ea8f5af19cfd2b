package query

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/scan"
)

// UnmatchedShape is the unknown failures that printed one message.
type UnmatchedShape struct {
	Shape string `json:"shape"`
	Jobs  int    `json:"jobs"`
	Users int    `json:"users"`
	// The rest is about the newest of them.
	Example  string     `json:"example"`
	Cluster  string     `json:"cluster"`
	Job      string     `json:"job"`
	LastSeen *time.Time `json:"last_seen"`

	users map[string]bool
}

// UnmatchedShapes takes verdicts from the newest to the oldest.
type UnmatchedShapes map[string]*UnmatchedShape

// Add counts the unrecognized lines of one verdict.
func (shapes UnmatchedShapes) Add(v *model.Verdict) {
	counted := map[string]bool{}
	for _, evidence := range v.Evidence {
		if evidence.Source != model.SourceOutput || evidence.Rule != "" || evidence.File == "" {
			continue
		}
		text := scan.Shape(evidence.Text)
		if counted[text] {
			continue
		}
		if shapes[text] == nil {
			shapes[text] = &UnmatchedShape{
				Shape: text, Example: evidence.Text, Cluster: v.Cluster, Job: v.Job, LastSeen: v.End, users: map[string]bool{},
			}
		}
		shape := shapes[text]
		counted[text], shape.users[v.User] = true, true
		shape.Jobs, shape.Users = shape.Jobs+1, len(shape.users)
	}
}

// Ranked puts users before jobs, or one large array would lead the list.
func (shapes UnmatchedShapes) Ranked() []*UnmatchedShape {
	return slices.SortedFunc(maps.Values(shapes), func(a, b *UnmatchedShape) int {
		return cmp.Or(cmp.Compare(b.Users, a.Users), cmp.Compare(b.Jobs, a.Jobs), cmp.Compare(a.Shape, b.Shape))
	})
}
