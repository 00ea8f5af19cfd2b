package main

import (
	"cmp"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(version, info.Main.Version, "devel")
	}
	return cmp.Or(version, "devel")
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "inquest",
		Short: "Why each Slurm or LSF job failed, whose fault it was, and what is killing jobs",
		Long: "Tell why each Slurm or LSF job failed, whose fault it was, and which node, cable or switch is killing jobs.\n\n" +
			"The exit code is 0 on success, whatever the verdict; 1 on an error; 2 after wrong usage.\n" +
			"The manual is in /usr/share/doc/inquest.",
		DisableAutoGenTag: true,
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.start,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	a.flags.register(root.PersistentFlags())
	root.AddCommand(
		a.demoCommand(), a.serveCommand(), a.whyCommand(), a.scanCommand(),
		a.jobsCommand(), a.nodesCommand(), a.incidentsCommand(), a.alertsCommand(), a.reportCommand(), a.overruleCommand(),
		a.rescanCommand(), a.importCommand(), a.viewCommand(), a.checkCommand(), a.rulesCommand(), a.dbCommand(), a.tokenCommand(),
		a.actionsCommand(), a.mailCommand(), a.readerCommand(), a.manCommand(),
	)
	return root
}

// groupCommand returns a command that only holds others. Left to itself, cobra
// answers a mistyped subcommand with help and exit code 0.
func groupCommand(use, short string, children ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return usagef("%s needs a subcommand", cmd.Name()) },
	}
	group.AddCommand(children...)
	return group
}
