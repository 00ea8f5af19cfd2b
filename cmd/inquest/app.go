package main

import (
	"cmp"
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"inquest/config"
	"inquest/daemon/site"
)

// app is what every command shares.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	flags globalFlags
	// site is built once the command line has been accepted.
	site *site.Site
	// started is set once the command line has been accepted.
	started bool
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{stdin: stdin, stdout: stdout, stderr: stderr}
}

type globalFlags struct {
	site.Target
	config, cluster string
	json            bool
}

func (f *globalFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.config, "config", "", "read the config from `FILE` (default $INQUEST_CONFIG, or "+config.SitePath+")")
	flags.StringVar(&f.Socket, "socket", "", "`PATH` of the daemon's unix socket")
	flags.StringVar(&f.Server, "server", "", "`URL` of the daemon")
	flags.StringVar(&f.DB, "db", "", "the store: a file's `PATH`, or a mysql:// URL")
	flags.StringVar(&f.cluster, "cluster", "", "`NAME` of the cluster")
	flags.BoolVar(&f.json, "json", false, "print JSON Lines")
}

func (a *app) start(cmd *cobra.Command, _ []string) error {
	// Cobra checks these only later, when a failure would not count as wrong usage.
	if err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
		return err
	}
	a.started = true
	settings, err := a.loadConfig()
	a.site = site.New(settings, buildVersion(), a.stderr)
	return err
}

// loadConfig reads the file, and lays the global flags over it.
func (a *app) loadConfig() (config.Config, error) {
	loaded, err := config.Load(cmp.Or(a.flags.config, os.Getenv("INQUEST_CONFIG")))
	if err != nil {
		return loaded, err
	}
	loaded.DB = cmp.Or(a.flags.DB, loaded.DB)
	loaded.Socket = cmp.Or(a.flags.Socket, loaded.Socket)
	loaded.Server = cmp.Or(a.flags.Server, loaded.Server)
	loaded.Cluster = cmp.Or(a.flags.cluster, loaded.Cluster)
	if err := loaded.Validate(); err != nil {
		return loaded, usageError{err}
	}
	return loaded, nil
}

// printJSON writes each item as one line.
func printJSON[T any](w io.Writer, items ...T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for i := range items {
		if err := encoder.Encode(&items[i]); err != nil {
			return err
		}
	}
	return nil
}
