package access

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"

	"inquest/internal/accounts"
)

func (g *Gate) byUID(ctx context.Context, uid uint32) Caller {
	user, err := g.Accounts.ByUID(ctx, uid)
	if err != nil {
		user = accounts.User{Name: "uid " + strconv.FormatUint(uint64(uid), 10), UID: uid}
		g.noteLookup(ctx, user.Name, err)
	}
	return Caller{Name: user.Name, Role: g.roleOf(ctx, user)}
}

// byName lets a user who has no account on this host see their own jobs.
func (g *Gate) byName(ctx context.Context, name string) Caller {
	user, err := g.Accounts.ByName(ctx, name)
	if err != nil {
		g.noteLookup(ctx, name, err)
		return Caller{Name: name, Role: User}
	}
	return Caller{Name: user.Name, Role: g.roleOf(ctx, user)}
}

func (g *Gate) roleOf(ctx context.Context, user accounts.User) Role {
	member := func(group string) bool {
		gid, err := g.Accounts.GroupID(ctx, group)
		return err == nil && slices.Contains(user.Groups, gid)
	}
	switch {
	// The daemon's own user can open the store anyway.
	case user.UID == 0 || int(user.UID) == os.Geteuid() || member(g.Config.AdminGroup):
		return Admin
	case member(g.Config.HelpdeskGroup):
		return Helpdesk
	default:
		return User
	}
}

func (g *Gate) noteLookup(ctx context.Context, caller string, err error) {
	if !errors.Is(err, accounts.ErrUnknown) && ctx.Err() == nil {
		g.Log.Warn("could not look up a caller", "caller", caller, "error", err)
	}
}
