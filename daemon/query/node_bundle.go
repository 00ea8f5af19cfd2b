package query

import (
	"cmp"
	"context"
	"regexp"
	"time"

	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// NodeBundle is a node's whole history for its vendor. It has no user's name, job or output.
type NodeBundle struct {
	NodeHistory
	Made time.Time `json:"made"`
	// Lines are the hardware lines of its log, oldest first.
	Lines []BundleLine `json:"lines"`
}

// BundleLine is a line of a node's log, which came Count times up to Last.
type BundleLine struct {
	Time  time.Time `json:"time"`
	Last  time.Time `json:"last"`
	Count int       `json:"count"`
	Text  string    `json:"text"`
}

// NodeBundle returns the bundle of a node. The cluster must be named only if several have it.
func (s *Service) NodeBundle(ctx context.Context, cluster, name string) (NodeBundle, error) {
	if _, err := Require(ctx, access.Helpdesk); err != nil {
		return NodeBundle{}, err
	}
	// A user who owns no job sees the history without anyone's.
	histories, err := s.histories(access.WithCaller(ctx, access.Caller{Role: access.User}), cluster, name)
	if err != nil {
		return NodeBundle{}, err
	}
	if len(histories) > 1 {
		return NodeBundle{}, Refuse(Invalid, "several clusters have a node %q; name one", name)
	}
	b := NodeBundle{NodeHistory: histories[0], Made: s.Now().UTC().Truncate(time.Second), Lines: []BundleLine{}}
	owner, err := s.Cluster(ctx, b.Cluster)
	if err != nil {
		return NodeBundle{}, err
	}
	names := &anonymizer{cluster: owner, isUser: map[string]bool{}}
	for i := range b.Events {
		names.isUser[b.Events[i].By], b.Events[i].By = true, ""
	}
	names.isUser[b.By], b.By = true, ""
	// These are words of hardware lines, and no one's own names.
	names.isUser["root"], names.isUser["slurm"], names.isUser[name] = false, false, false
	texts := []*string{&b.Reason}
	for i := range b.Events {
		texts = append(texts, &b.Events[i].Reason)
	}
	for i := range b.Incidents {
		texts = append(texts, &b.Incidents[i].Summary)
	}
	for i := range b.Record.Reasons {
		texts = append(texts, &b.Record.Reasons[i])
	}
	for i := range b.Timeline {
		b.Timeline[i].By, texts = "", append(texts, &b.Timeline[i].Text)
	}
	for _, text := range texts {
		*text = names.hide(ctx, *text)
	}
	for _, line := range b.lines {
		b.Lines = append(b.Lines, bundleLine(&line.NodeLog, names.hide(ctx, line.Text)))
	}
	return b, names.err
}

func bundleLine(line *model.NodeLog, text string) BundleLine {
	return BundleLine{Time: line.Time, Last: line.End(), Count: max(line.Count, 1), Text: text}
}

var (
	// programName is how the kernel and the GPU drivers name a process.
	programName = regexp.MustCompile(`(?i)(\bname=|\bcomm[:= ] ?|\b(?:in|for) process |stuck for \d+s! \[)[^,:\s]+`)
	userPath    = regexp.MustCompile(`/(?:home|users?|scratch|work|projects?)/\S+`)
	nameLike    = regexp.MustCompile(`[\pL_][\pL\d_]*(?:[.-][\pL\d_]+)*`)
	namePart    = regexp.MustCompile(`[\pL\d]+`)
)

// anonymizer takes out of text the names of a cluster's users and admins, and of their programs and files.
type anonymizer struct {
	cluster *store.Cluster
	isUser  map[string]bool
	err     error
}

func (a *anonymizer) hide(ctx context.Context, text string) string {
	hideUser := func(word string) string {
		if _, known := a.isUser[word]; !known {
			var err error
			a.isUser[word], err = a.cluster.HasUser(ctx, word)
			a.err = cmp.Or(a.err, err)
		}
		if a.isUser[word] {
			return "[user]"
		}
		return word
	}
	text = userPath.ReplaceAllString(programName.ReplaceAllString(text, "${1}[program]"), "[path]")
	return nameLike.ReplaceAllStringFunc(text, func(word string) string {
		if hidden := hideUser(word); hidden != word {
			return hidden
		}
		return namePart.ReplaceAllStringFunc(word, hideUser)
	})
}
