// Package access says who is asking, and what they may see and do.
package access

import "context"

// Role is how much a caller may do. Each includes the ones before it.
type Role int

// The roles.
const (
	Anonymous Role = iota // sees metrics and health only
	User                  // sees their own jobs
	Helpdesk              // reads everything
	Admin                 // also changes things
)

func (r Role) String() string { return [...]string{"anonymous", "user", "helpdesk", "admin"}[r] }

// Caller is who makes a request.
type Caller struct {
	Name string
	Role Role
	// Guest marks a caller who is not known, and has the role that the site gives everyone.
	Guest bool
	// SignedIn marks a caller who is known by the pages' cookie.
	SignedIn bool
	// ReadOnly marks a caller of a server that changes nothing, where nobody is an admin.
	ReadOnly bool
}

// SeesAll reports whether the caller may read everyone's jobs.
func (c Caller) SeesAll() bool { return c.Role >= Helpdesk }

// Sees reports whether the caller may read the jobs of a user.
func (c Caller) Sees(user string) bool {
	return c.SeesAll() || c.Role == User && user != "" && user == c.Name
}

type callerKey struct{}

// WithCaller returns a context that carries the caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf returns the caller that ctx carries, or an anonymous one.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}
