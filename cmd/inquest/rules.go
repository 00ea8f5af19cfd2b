package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
	"inquest/internal/scan"
)

func (a *app) rulesCommand() *cobra.Command {
	return groupCommand("rules", "List and test the rules that recognize error messages", a.rulesListCommand(), a.rulesTestCommand())
}

// addRulesFlag lets a command try a folder of rules without a config file.
func (a *app) addRulesFlag(cmd *cobra.Command) {
	dir := cmd.Flags().String("rules", "", "take the site's rules from `DIR` (default: rules.dir of the config)")
	cmd.PreRun = func(*cobra.Command, []string) { a.site.Config.Rules.Dir = cmp.Or(*dir, a.site.Config.Rules.Dir) }
}

func (a *app) rulesListCommand() *cobra.Command {
	var unmatched bool
	cmd := &cobra.Command{
		Use:     "list [WORD...]",
		Short:   "List the rules, or those whose id, cause or explanation holds every WORD",
		Example: "  inquest rules list nccl\n  inquest rules list --json\n  inquest rules list --unmatched",
		RunE: func(cmd *cobra.Command, words []string) error {
			if unmatched {
				return a.listUnmatched(cmd.Context(), words)
			}
			catalogue, err := a.site.Rules()
			if err != nil {
				return err
			}
			return a.printRules(slices.DeleteFunc(catalogue.Rules(), func(r model.Rule) bool {
				return !holdsAll(fmt.Sprintln(r.ID, r.Cause, r.Explanation), words)
			}))
		},
	}
	cmd.Flags().BoolVar(&unmatched, "unmatched", false, "list instead the lines of unknown failures, grouped by shape: the rules to write next")
	a.addRulesFlag(cmd)
	return cmd
}

func holdsAll(text string, words []string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, strings.ToLower(word)) })
}

func (a *app) printRules(rules []model.Rule) error {
	if a.flags.json {
		return printJSON(a.stdout, rules...)
	}
	table := render.Table{Columns: []render.Column{
		{Title: "ID"}, {Title: "CAUSE"}, {Title: "ROLE"}, {Title: "READS"}, {Title: "FROM"}, {Title: "EXPLANATION", Max: 70},
	}}
	for _, rule := range rules {
		from := "built in"
		if rule.Origin.Site {
			from = rule.Origin.String()
		}
		table.Row(string(rule.ID), string(rule.Cause), string(rule.Role), string(rule.Medium), from, rule.Explanation)
	}
	return table.Write(a.stdout)
}

func (a *app) rulesTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "test",
		Short:   "Run every rule's examples, the site's too",
		Example: "  inquest rules test --rules ./rules.d",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			catalogue, err := a.site.Rules()
			if err != nil {
				return err
			}
			return a.testRules(catalogue)
		},
	}
	a.addRulesFlag(cmd)
	return cmd
}

func (a *app) testRules(catalogue *scan.Catalogue) error {
	failures := catalogue.Test()
	if a.flags.json {
		if err := printJSON(a.stdout, failures...); err != nil {
			return err
		}
	} else {
		for _, failure := range failures {
			fmt.Fprintln(a.stdout, safetext.Printable(failure.String()))
		}
	}
	if len(failures) > 0 {
		return fmt.Errorf("%s failed", human.Count(len(failures), "example"))
	}
	if !a.flags.json {
		rules, examples := catalogue.Rules(), 0
		for _, rule := range rules {
			examples += len(rule.Examples.Match) + len(rule.Examples.NoMatch)
		}
		fmt.Fprintf(a.stdout, "ok: %s, %s\n", human.Count(len(rules), "rule"), human.Count(examples, "example"))
	}
	return nil
}
