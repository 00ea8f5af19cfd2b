package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"inquest/internal/mysqlurl"
	"inquest/internal/store"
)

func (a *app) dbCommand() *cobra.Command {
	return groupCommand("db", "Back up, move or migrate the store",
		&cobra.Command{
			Use:   "backup FILE",
			Short: "Write the store to a new SQLite file, while the daemon runs",
			Long: "Write the store to a new SQLite file, while the daemon runs.\n\n" +
				"The file is a store itself: read it with --db, or restore it with `inquest db copy`.\n" +
				"It keeps the store's format, so the release that wrote the store can open it.",
			Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error { return a.backup(cmd.Context(), args[0]) },
		},
		&cobra.Command{
			Use:   "copy [FROM] TO",
			Short: "Copy a store between SQLite and MySQL",
			Long: "Copy a store, or with --cluster one cluster of it, between SQLite and MySQL.\n\n" +
				"FROM is --db if it is not given. TO may hold other clusters, but none that is being copied.\n" +
				"Stop the daemon first, so that the copy records every alert that was sent.",
			Example: "  inquest db copy /var/lib/inquest/inquest.db 'mysql://inquest@db/inquest?password_file=/etc/inquest/db'",
			Args:    cobra.RangeArgs(1, 2),
			RunE: func(cmd *cobra.Command, args []string) error {
				if len(args) == 2 {
					a.site.Config.DB = args[0]
				}
				return a.copyStore(cmd.Context(), args[len(args)-1])
			},
		},
		&cobra.Command{
			Use:   "migrate",
			Short: "Bring the store to this release's format",
			Long: "Bring the store to this release's format. Older releases cannot open it afterwards.\n\n" +
				"`serve`, `import` and commands that change something do this by themselves.\n" +
				"Commands that only read never do: each reads a migrated temporary copy, which is slow for a large store.",
			Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return a.migrate(cmd.Context()) },
		},
	)
}

func (a *app) migrate(ctx context.Context) error {
	s, err := a.site.OpenStore(ctx, false)
	if err != nil {
		return err
	}
	defer s.Close()
	if a.flags.json {
		return printJSON(a.stdout, struct {
			Store  string `json:"store"`
			Format int64  `json:"format"`
		}{s.Location(), s.Format()})
	}
	_, err = fmt.Fprintf(a.stdout, "%s has format %d.\n", s.Location(), s.Format())
	return err
}

// copied is what `db backup` and `db copy` print.
type copied struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Clusters []string `json:"clusters"`
}

func (a *app) backup(ctx context.Context, path string) error {
	if mysqlurl.Is(path) {
		return usagef("a backup is a file; `inquest db copy` writes to MySQL")
	}
	s, err := a.site.InspectStore(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	clusters, err := s.Backup(ctx, path)
	if err != nil {
		return err
	}
	return a.printCopied(copied{From: s.Location(), To: path, Clusters: clusters})
}

func (a *app) copyStore(ctx context.Context, destination string) error {
	from, err := a.site.ReadStore(ctx)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := store.Open(ctx, destination, store.Options{Create: true})
	if err != nil {
		return err
	}
	defer to.Close()
	if active, err := from.Active(ctx); err != nil {
		return err
	} else if active {
		fmt.Fprintf(a.stderr, "inquest: a daemon is working on %s; what it does from now on is not in the copy\n", from.Location())
	}
	clusters, err := from.CopyTo(ctx, to, a.flags.cluster)
	if err != nil {
		return err
	}
	return a.printCopied(copied{From: from.Location(), To: to.Location(), Clusters: clusters})
}

func (a *app) printCopied(c copied) error {
	if c.Clusters == nil {
		c.Clusters = []string{}
	}
	if a.flags.json {
		return printJSON(a.stdout, c)
	}
	_, err := fmt.Fprintf(a.stdout, "Copied %s to %s. Clusters: %s\n", c.From, c.To, strings.Join(c.Clusters, ", "))
	return err
}
