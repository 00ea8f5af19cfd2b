package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/internal/human"
	"inquest/internal/safetext"
)

// consent is the flags of a command that asks before it changes many verdicts.
type consent struct{ yes, dryRun bool }

func (c *consent) register(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&c.yes, "yes", "y", false, "do it without asking")
	cmd.Flags().BoolVar(&c.dryRun, "dry-run", false, "only show what it would do")
	cmd.MarkFlagsMutuallyExclusive("yes", "dry-run")
}

// confirm asks at a terminal. Anywhere else it takes --yes.
func (a *app) confirm(c consent, question string) error {
	if c.yes {
		return nil
	}
	if file, isFile := a.stdin.(*os.File); !isFile || !term.IsTerminal(int(file.Fd())) {
		return errors.New("nothing was changed; add --yes to go ahead")
	}
	fmt.Fprintf(a.stderr, "%s [y/N] ", question)
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}

func (a *app) overruleMany(ctx context.Context, flags *overruleFlags) error {
	params, err := flags.filters.params(a.params(), flags.all || flags.undo)
	if err != nil {
		return err
	}
	method := http.MethodPost
	if flags.undo {
		method = http.MethodDelete
		params.Set("batch", flags.batch)
	} else if !params.Has("until") { // leaves out the jobs that end while the question is open
		params.Set("until", time.Now().Format(time.RFC3339))
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	send := func(dryRun bool) (query.Overruled, error) {
		params.Set("dry_run", strconv.FormatBool(dryRun))
		return client.Send[query.Overruled](ctx, conn.Client, method, api.Prefix+"/overrulings", params, flags.ruling)
	}
	result, err := send(true)
	if err != nil {
		return err
	}
	if !a.flags.json {
		a.printMatches(&result, flags)
	}
	if result.Count > 0 && !flags.dryRun {
		if err = a.confirm(flags.consent, "Change "+human.Count(result.Count, "verdict")+"?"); err == nil {
			result, err = send(false)
		}
	}
	switch {
	case err != nil:
		return err
	case a.flags.json:
		return printJSON(a.stdout, result)
	case result.Batch != "":
		fmt.Fprintf(a.stdout, "Overruled %s. To undo that: inquest overrule --undo --batch %s\n", human.Count(result.Count, "verdict"), result.Batch)
	case result.Applied:
		fmt.Fprintf(a.stdout, "Restored %s.\n", human.Count(result.Count, "verdict"))
	}
	return nil
}

func (a *app) printMatches(result *query.Overruled, flags *overruleFlags) {
	noun := "failed job"
	if flags.undo {
		noun = "overruled job"
	}
	fmt.Fprintf(a.stdout, "Matching: %s\n", human.Count(result.Count, noun))
	for _, c := range result.Causes {
		fmt.Fprintf(a.stdout, "  %6d  %s, blame %s, such as %s\n", c.Count, c.Cause, c.Blame, safetext.Printable(strings.Join(c.Jobs, " ")))
	}
	if result.Count == 0 && !flags.undo && !flags.all && !flags.filters.hasPeriod() {
		fmt.Fprintln(a.stdout, "That is of the last day. --since or --all looks further.")
	}
}
