package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/daemon/site"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
)

func (a *app) notifyCommand() *cobra.Command {
	var send bool
	cmd := &cobra.Command{
		Use:     "notify ID",
		Short:   "Print a notice for each owner of an incident's victims, or mail them",
		Example: "  inquest incidents notify 12\n  inquest incidents notify 12 --send",
		Args:    cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, conn site.Connection, args []string) error {
			return a.notify(ctx, conn, args[0], send)
		}),
	}
	cmd.Flags().BoolVar(&send, "send", false, "mail each notice that has not been sent yet")
	return cmd
}

func (a *app) notify(ctx context.Context, conn site.Connection, id string, send bool) error {
	path, err := incidentPath(id)
	if err == nil && send {
		_, err = client.Send[query.Page[model.Notice]](ctx, conn.Client, http.MethodPost, path+"/notices", a.params(), struct{}{})
	}
	if err != nil {
		return err
	}
	notices, err := client.All[model.Notice](ctx, conn.Client, path+"/notices", a.params())
	if err != nil {
		return err
	}
	if send || a.flags.json || len(notices) == 0 {
		err = noticeList().write(a, notices...)
	} else {
		a.printNotices(notices)
	}
	unsent := map[model.MailStatus]int{}
	for _, notice := range notices {
		unsent[notice.Status]++
	}
	switch {
	case err != nil || !send:
		return err
	case unsent[model.MailFailed] > 0:
		return fmt.Errorf("the mail server refused %s; --send tries those again", human.Count(unsent[model.MailFailed], "notice"))
	case unsent[model.MailQueued] > 0:
		fmt.Fprintf(a.stderr, "%s not sent yet. The daemon keeps trying; without one, run this again.\n", human.Count(unsent[model.MailQueued], "notice"))
	}
	return nil
}

func noticeList() apiList[model.Notice] {
	return apiList[model.Notice]{
		empty:   "The incident has no victim whose notice you may see.",
		columns: []render.Column{{Title: "USER"}, {Title: "TO"}, {Title: "JOBS", Right: true}, {Title: "STATUS"}, {Title: "SENT"}, {Title: "PROBLEM"}},
		row: func(n *model.Notice) (string, []string) {
			return n.Cluster, []string{n.User, n.To, fmt.Sprint(len(n.Jobs)), string(n.Status), localTime(n.SentAt), n.Problem}
		},
	}
}

func (a *app) printNotices(notices []model.Notice) {
	for i, notice := range notices {
		if i > 0 {
			fmt.Fprintf(a.stdout, "\n%s\n", strings.Repeat("-", 72))
		}
		status := strings.TrimSuffix(string(notice.Status)+": "+notice.Problem, ": ")
		if notice.SentAt != nil {
			status += " at " + localTime(notice.SentAt)
		}
		text := fmt.Sprintf("To: %s\nSubject: %s\nStatus: %s\n\n%s", cmp.Or(notice.To, notice.User), notice.Subject, status, notice.Body)
		for line := range strings.Lines(text) {
			fmt.Fprintln(a.stdout, safetext.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
}
