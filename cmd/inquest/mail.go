package main

import (
	"slices"

	"github.com/spf13/cobra"

	"inquest/internal/model"
	"inquest/internal/render"
)

func (a *app) mailCommand() *cobra.Command {
	var subject string
	cmd := &cobra.Command{
		Use:   "mail -s SUBJECT RECIPIENT",
		Short: "Serve as Slurm's MailProg, and put the post-mortem into mail about a failed job",
		Long: "Set MailProg=/usr/bin/inquest in slurm.conf: called with only -s SUBJECT RECIPIENT, inquest runs this command.\n" +
			"It hands the mail to the daemon, and exits at once.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.site.HandOverMail(cmd.Context(), a.flags.Target, subject, args[0])
		},
	}
	cmd.Flags().StringVarP(&subject, "subject", "s", "", "the `SUBJECT` that Slurm gives")
	_ = cmd.MarkFlagRequired("subject") // fails only for a flag that does not exist
	cmd.AddCommand(apiList[model.Mail]{
		path: "/mail", empty: "No mail has been queued.",
		columns: []render.Column{{Title: "QUEUED"}, {Title: "TO"}, {Title: "STATUS"}, {Title: "SUBJECT", Max: 60}, {Title: "PROBLEM"}},
		row: func(m *model.Mail) (string, []string) {
			return m.Cluster, []string{localTime(&m.QueuedAt), m.To, string(m.Status), m.Subject, m.Problem}
		},
	}.command(a, "list", "List the newest mails to users, and whether they were sent"))
	return cmd
}

// asMailProg rewrites the arguments with which Slurm calls MailProg, which can
// have none of its own. The recipient is a user's text, and must never be read as a flag.
func asMailProg(args []string) []string {
	own := len(args) - 3
	switch {
	case own < 0 || args[own] != "-s":
		return args
	case own == 0:
		return []string{"mail", "-s", args[1], "--", args[2]}
	case slices.Contains(args[:own], "mail"):
		return slices.Insert(slices.Clone(args), own+2, "--")
	default:
		return args
	}
}
