package reading_test

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

type labelledCase struct {
	ID     string        `json:"id"`
	Cause  model.Cause   `json:"cause"`
	AlsoOK []model.Cause `json:"also_ok"`
	Key    string        `json:"key"`    // part of the line that must be quoted
	Missed bool          `json:"missed"` // the rules get its cause or its line wrong
	Log    string        `json:"log"`
}

func labelledCases(t *testing.T, file string) []labelledCase {
	t.Helper()
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []labelledCase
	for line := range bytes.Lines(text) {
		var c labelledCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestLabelledCases(t *testing.T) {
	for _, c := range slices.Concat(labelledCases(t, "job-output.jsonl"), labelledCases(t, "reports.jsonl")) {
		got := judge(t, c.Log)
		allowed := append([]model.Cause{c.Cause}, c.AlsoOK...)
		quoted := c.Key == "" || slices.ContainsFunc(got.Evidence, func(e model.Evidence) bool { return strings.Contains(e.Text, c.Key) })
		if !c.Missed && (!slices.Contains(allowed, got.Cause) || !quoted) {
			t.Errorf("%s: got %s (%s), want one of %v; %q is quoted: %t", c.ID, got.Cause, got.Summary, allowed, c.Key, quoted)
		}
		if got.Blame == model.BlameSystem && got.Cause.Blame() != model.BlameSystem {
			t.Errorf("%s: %s is blamed on the system", c.ID, got.Cause)
		}
	}
}

// The reports that the project began with each have their own remedy.
func TestFieldReportsGetTheirAdvice(t *testing.T) {
	want := map[string]string{
		"cray-ptlte-alone":               "FI_CXI_RX_MATCH_MODE=software",
		"cray-undeliverable-plain":       "Resubmit",
		"cray-xpmem-attach":              "FI_MR_CACHE_MONITOR=memhooks",
		"lsf-memlimit-gasnet":            "Ask for at least 24 GiB",
		"chapel-threads-then-bkill":      "CHPL_TASKS",
		"gasnet-firehose-quoted":         "CHPL_GASNET_SEGMENT",
		"gasnet-segv-after-mxm-warnings": "GASNET_BACKTRACE=1",
		"link-undefined-mpi":             "mpicc",
		"impi-segment-assert":            "under 2 GiB",
		"impi-negative-allocation":       "under 2 GiB",
		"mvapich-exit-minus-5":           "ulimit -c unlimited",
		"gasnet-err-resource":            "ulimit -l",
		"gasnet-fi-getinfo":              "fi_info",
	}
	for _, c := range labelledCases(t, "job-output.jsonl") {
		if remedy, listed := want[c.ID]; listed {
			if advice := adviceText(judge(t, c.Log)); !strings.Contains(advice, remedy) {
				t.Errorf("%s: advice lacks %q:\n%s", c.ID, remedy, advice)
			}
			delete(want, c.ID)
		}
	}
	if len(want) > 0 {
		t.Errorf("cases are missing: %v", want)
	}
}

func TestEveryCauseHasARuleAndEveryCauseRuleAdvises(t *testing.T) {
	covered := map[model.Cause]bool{}
	for _, rule := range catalogue(t).Rules() {
		if rule.Medium != model.MediumOutput {
			continue
		}
		covered[rule.Cause] = true
		names := rule.Role == model.RoleCause || rule.Role == model.RoleWitness || rule.Role == model.RoleEnding
		if names && rule.Cause != model.CauseUnknown && len(rule.Advice) == 0 {
			t.Errorf("rule %s gives no advice", rule.ID)
		}
	}
	for _, cause := range model.Causes() {
		if !covered[cause] {
			t.Errorf("no rule finds %s", cause)
		}
	}
}

func TestDocsListEveryCauseWithItsBlame(t *testing.T) {
	page, err := os.ReadFile("../../../docs/causes.md")
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| (user|system|unknown|none) \\|").FindAllSubmatch(page, -1) {
		got = append(got, string(row[1])+" "+string(row[2]))
	}
	for _, cause := range model.Causes() {
		want = append(want, string(cause)+" "+string(cause.Blame()))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("docs/causes.md differs from model.Causes (-want +got):\n%s", diff)
	}
}

func FuzzJudge(f *testing.F) {
	f.Add(undeliverable + "\n" + taskExited)
	f.Add("Out of memory (unable to allocate -1 bytes)\nMax Memory : 1e400 MB\nTERM_MEMLIMIT")
	f.Fuzz(func(t *testing.T, text string) {
		got := judge(t, "started", text) // so that it cannot be taken for gzip
		if !got.Cause.Valid() || !got.Blame.Valid() || got.Summary == "" {
			t.Errorf("incomplete verdict: %+v", got)
		}
	})
}
