package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"inquest/collectors/slurm/export"
	"inquest/daemon/importer"
	"inquest/internal/model"
)

type importFlags struct{ logs, timezone, columns, dateOrder string }

func (a *app) importCommand() *cobra.Command {
	var flags importFlags
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Load exported history, and judge it as if it had been watched live",
		Long: "Load exported history, and judge it as if it had been watched live.\n\n" +
			"Each PATH is a file, a folder, or - for standard input. The format of a file is detected from its content:\n" +
			"sacct's output, sacctmgr's events, scontrol's nodes, a topology, LSF's logs or node logs,\n" +
			"any of them gzipped. Importing twice changes nothing, and the order does not matter.",
		Example: export.Commands + "\ninquest import --db history.db --timezone UTC jobs.txt events.txt nodes.txt topology.txt",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, paths []string) error { return a.importFiles(cmd.Context(), paths, flags) },
	}
	cmd.Flags().StringVar(&flags.logs, "logs", "", "find job output under `DIR`, by the job ids in the files' names")
	cmd.Flags().StringVar(&flags.timezone, "timezone", "", "the `ZONE` of the files' times, such as UTC or Europe/Oslo (default: this host's)")
	cmd.Flags().StringVar(&flags.columns, "columns", "", "the `NAMES` of the columns of a file without a header, as in sacct --format")
	cmd.Flags().StringVar(&flags.dateOrder, "date-order", "", "the `ORDER` of dates such as 01/02/2026: dmy or mdy")
	a.addRulesFlag(cmd)
	return cmd
}

func (f importFlags) hints() (hints model.Export, err error) {
	hints.Zone, hints.DateOrder = time.Local, model.DateOrder(strings.ToLower(f.dateOrder))
	hints.Columns = strings.FieldsFunc(f.columns, func(r rune) bool { return r == ',' || r == '|' || r == ' ' })
	if f.timezone != "" {
		if hints.Zone, err = time.LoadLocation(f.timezone); err != nil {
			return hints, usagef("--timezone: %q is not a zone, such as UTC, Europe/Oslo or America/Chicago", f.timezone)
		}
	}
	if !slices.Contains([]model.DateOrder{"", model.DayFirst, model.MonthFirst}, hints.DateOrder) {
		return hints, usagef("--date-order must be dmy or mdy")
	}
	return hints, nil
}

func (a *app) importFiles(ctx context.Context, paths []string, flags importFlags) error {
	if a.flags.DB == "" && a.flags.Named() {
		return usagef("import writes to a store, not through a daemon: give --db")
	}
	hints, err := flags.hints()
	if err != nil {
		return err
	}
	im, err := a.site.Importer(hints, flags.logs)
	if err != nil {
		return err
	}
	files, err := im.Survey(paths, flags.logs, a.stdin)
	if err != nil {
		return err
	}
	usable := slices.ContainsFunc(files, (*importer.File).Usable)
	s, err := a.site.StoreForImport(ctx, usable)
	if err != nil {
		return err
	}
	defer s.Close()

	meter := newProgressMeter(a.stderr)
	im.Progress = meter.show
	result, err := im.Run(ctx, s, files)
	meter.clear()
	if err != nil {
		return fmt.Errorf("%w\nwhat was stored is kept, and the same command carries on from there", err)
	}
	if a.flags.json {
		err = printJSON(a.stdout, result.Files...)
		for _, note := range result.Notes {
			fmt.Fprintln(a.stderr, "inquest:", note)
		}
	} else {
		err = a.printImport(result, flags)
	}
	return errors.Join(err, importFailure(result, usable))
}

func importFailure(result importer.Result, usable bool) error {
	var failures []error
	for _, file := range result.Files {
		if file.Failed() {
			failures = append(failures, fmt.Errorf("%s: %s", file.File, file.Error))
		}
	}
	if len(failures) == 0 && !usable {
		return errors.New("none of these files is an export; `inquest import --help` shows how to make them")
	}
	return errors.Join(failures...)
}
