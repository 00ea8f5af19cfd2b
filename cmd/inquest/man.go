package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/spf13/cobra"

	"inquest/config"
	"inquest/daemon/site"
)

// manCommand makes one page of every command's help, for the packages.
func (a *app) manCommand() *cobra.Command {
	return &cobra.Command{
		Use: "man", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var page strings.Builder
			root := cmd.Root()
			fmt.Fprintf(&page, "%% INQUEST 1 \"\" \"inquest %s\"\n\n# NAME\n\ninquest - %s\n\n", root.Version, root.Short)
			fmt.Fprintf(&page, "# SYNOPSIS\n\n**inquest** *command* [*flags*]\n\n# OPTIONS\n\n%s# COMMANDS\n\n", verbatim(root.PersistentFlags().FlagUsagesWrapped(manWidth)))
			describeCommands(&page, root)
			fmt.Fprintf(&page, "# EXIT STATUS\n\n0 if done, whatever the verdict; 1 if it could not; 2 after wrong usage.\n\n"+
				"# FILES\n\n%s\n: the config\n\n%s\n: the store\n\n%s\n: the daemon's socket\n\n/usr/share/doc/inquest\n: the manual\n",
				config.SitePath, site.SystemStore, site.SystemSocket)
			_, err := a.stdout.Write(md2man.Render([]byte(page.String())))
			return err
		},
	}
}

const manWidth = 72

func describeCommands(page io.Writer, parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		text := cmd.Long
		if text == "" || cmd.Name() == "completion" {
			text = cmd.Short + "."
		}
		fmt.Fprintf(page, "## %s %s\n\n%s\n\n%s%s", parent.CommandPath(), cmd.Use, text, verbatim(cmd.LocalFlags().FlagUsagesWrapped(manWidth)), verbatim(cmd.Example))
		if cmd.Name() != "completion" {
			describeCommands(page, cmd)
		}
	}
}

func verbatim(text string) string {
	if text == "" {
		return ""
	}
	return "```\n" + strings.TrimRight(text, "\n") + "\n```\n\n"
}
