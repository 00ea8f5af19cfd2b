package joblog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"inquest/internal/accounts"
	"inquest/internal/model"
)

// nogroup is the group of a user whom this host does not know.
const nogroup = 65534

// Accounts looks users up. An *accounts.Directory is one.
type Accounts interface {
	ByUID(ctx context.Context, uid uint32) (accounts.User, error)
	ByName(ctx context.Context, name string) (accounts.User, error)
}

type owner = accounts.User

// findOwner returns the account of an attempt's user. Unless their groups or
// home are needed, the scheduler's uid will do.
func findOwner(ctx context.Context, directory Accounts, attempt *model.Attempt, needsGroups bool) (owner, error) {
	user := attempt.User
	needsHome := slices.ContainsFunc(attempt.Output.Files, func(path string) bool { return strings.HasPrefix(path, "~/") })
	mayNeedHome := attempt.Logs.Script != "" || len(attempt.Logs.Files) > 0
	if !user.HasUID {
		return directory.ByName(ctx, user.Name)
	}
	bare := owner{Name: user.Name, UID: user.UID, GID: nogroup}
	if !needsGroups && !needsHome && !mayNeedHome {
		return bare, nil
	}
	found, err := directory.ByUID(ctx, user.UID)
	if errors.Is(err, accounts.ErrUnknown) && !needsHome {
		return bare, nil
	}
	return found, err
}

func ownerUnknown(err error) model.Output {
	output := unread("the job's owner could not be looked up: %v", err)
	output.Retry = !errors.Is(err, accounts.ErrUnknown)
	return output
}

// identity is who a reader runs as. Its zero value leaves the daemon's own.
type identity struct {
	Change   bool
	UID, GID uint32
	Groups   []uint32
}

func (id identity) key() string { return fmt.Sprint(id) }
