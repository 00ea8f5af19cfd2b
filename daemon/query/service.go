// Package query answers requests about the store on behalf of a caller. The API
// and the web pages both ask it, so "who may see what" is decided here alone.
package query

import (
	"context"
	"fmt"
	"strings"
	"time"

	"inquest/daemon/access"
	"inquest/daemon/mail"
	"inquest/daemon/pipeline"
	"inquest/internal/store"
)

// Service answers for every cluster of a store. Its methods take their caller
// from the context: see access.WithCaller.
type Service struct {
	Store    *store.Store
	Examiner *pipeline.Examiner
	// Mail may be nil: then there are no notices.
	Mail *mail.Service
	Now  func() time.Time
}

// Reason is why a request was refused.
type Reason int

// The reasons.
const (
	Invalid Reason = iota + 1
	Unauthenticated
	Forbidden
	NotFound
	TooLarge
)

// Refusal is an error that the caller can correct, in a sentence fit to show them.
type Refusal struct {
	Reason  Reason
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a Refusal.
func Refuse(reason Reason, format string, args ...any) error {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Require returns the caller, unless their role is less than the given one.
func Require(ctx context.Context, role access.Role) (access.Caller, error) {
	switch caller := access.CallerOf(ctx); {
	case caller.Role >= role:
		return caller, nil
	case caller.Role == access.Anonymous:
		return caller, Refuse(Unauthenticated, "the daemon does not know who you are")
	case caller.ReadOnly && role == access.Admin:
		return caller, Refuse(Forbidden, "`inquest view` is read-only")
	case role == access.Admin:
		return caller, Refuse(Forbidden, "only root and the admin group may do that")
	default:
		return caller, Refuse(Forbidden, "only admins and the helpdesk may see that")
	}
}

// Clusters returns the named cluster or, for the empty name, all of them.
func (s *Service) Clusters(ctx context.Context, name string) ([]*store.Cluster, error) {
	if _, err := Require(ctx, access.User); err != nil {
		return nil, err
	}
	clusters, err := s.Store.Clusters(ctx)
	if err != nil || name == "" {
		return clusters, err
	}
	for _, cluster := range clusters {
		if cluster.Name() == name {
			return []*store.Cluster{cluster}, nil
		}
	}
	return nil, Refuse(NotFound, "there is no cluster %q; the store has: %s", name, namesOf(clusters))
}

// Cluster returns the named cluster or, for the empty name, the only one.
func (s *Service) Cluster(ctx context.Context, name string) (*store.Cluster, error) {
	clusters, err := s.Clusters(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case len(clusters) == 0:
		return nil, Refuse(NotFound, "the store holds no cluster yet")
	case len(clusters) > 1:
		return nil, Refuse(Invalid, "name one of the clusters: %s", namesOf(clusters))
	}
	return clusters[0], nil
}

func namesOf(clusters []*store.Cluster) string {
	names := make([]string, len(clusters))
	for i, cluster := range clusters {
		names[i] = cluster.Name()
	}
	return strings.Join(names, ", ")
}
