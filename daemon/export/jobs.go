// Package export writes the forms of text that both the commands and the pages offer.
package export

import (
	"encoding/csv"
	"io"
	"iter"
	"strconv"
	"time"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

// byteOrderMark tells a spreadsheet that a file is UTF-8. Without it, Excel assumes the system's code page.
const byteOrderMark = "\uFEFF"

// JobsCSV writes verdicts for a spreadsheet. If the first is an error, it writes nothing.
func JobsCSV(w io.Writer, verdicts iter.Seq2[model.Verdict, error]) error {
	file := csv.NewWriter(w) // it buffers, and keeps its first error
	_ = file.Write([]string{
		byteOrderMark + "id", "cluster", "job", "attempt", "name", "user", "account", "partition", "state", "exit_code", "signal",
		"nodes", "node_count", "start", "end", "cause", "blame", "confidence", "summary", "suspects", "incident",
	})
	for v, err := range verdicts {
		if err == nil {
			err = file.Write(csvRow(&v))
		}
		if err != nil {
			return err
		}
	}
	file.Flush()
	return file.Error()
}

func csvRow(v *model.Verdict) []string {
	row := []string{
		v.ID.String(), v.Cluster, v.Job, strconv.Itoa(v.Attempt), v.Name, v.User, v.Account, v.Partition, v.State,
		optionalNumber(v.ExitCode), optionalNumber(v.Signal), v.Nodes, strconv.Itoa(v.NodeCount), optionalTime(v.Start), optionalTime(v.End),
		string(v.Cause), string(v.Blame), string(v.Confidence), v.Summary, v.Suspects, optionalNumber(v.Incident),
	}
	for i := range row {
		row[i] = safetext.Cell(row[i])
	}
	return row
}

func optionalNumber[N ~int | ~int64](n *N) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(int64(*n), 10)
}

func optionalTime(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
