package scan

import (
	"bytes"
	"encoding/gob"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

func TestBuiltInRulesPassTheirExamples(t *testing.T) {
	for _, failure := range must(t, loadBuiltIn).Test() {
		t.Error(failure)
	}
}

// One pattern without a literal would have every line of every file examined.
func TestBuiltInPatternsHoldLiterals(t *testing.T) {
	for _, r := range must(t, loadBuiltIn).rules {
		for _, p := range r.patterns {
			if len(p.need.Literals) == 0 {
				t.Errorf("%s: each branch of %q needs three fixed characters in a row that are no digits", r.Origin, p.source)
			}
		}
	}
}

func amended(t *testing.T, rules string) (*Catalogue, error) {
	t.Helper()
	var builtIn []*rule
	for _, fixture := range must(t, loadFixtures).rules {
		r := *fixture
		r.Origin.Site = false
		builtIn = append(builtIn, &r)
	}
	return loadOver(builtIn, siteDir(t, rules))
}

func TestWhichRuleClaimsALine(t *testing.T) {
	for line, want := range map[string]model.RuleID{
		"error: cannot allocate 5 bytes":                     "oom",
		"error: cannot allocate 5 bytes in the plugin cache": "noise",
		"error: cannot allocate 5 bytes, retrying":           "error",
		"process killed (SIGTERM): cannot allocate 5 bytes":  "oom",
		"the solver failed":                                  "",
	} {
		if got, _, _ := must(t, loadFixtures).MatchLine(model.MediumOutput, line); got != want {
			t.Errorf("%q went to %q; want %q", line, got, want)
		}
	}
	if id, _, ok := must(t, loadFixtures).MatchLine(model.MediumNodeLog, "error: x"); ok {
		t.Errorf("the output rule %s claimed a node's line", id)
	}
}

func TestASiteAddsChangesAndTurnsOffRules(t *testing.T) {
	catalogue, err := amended(t, `
- {id: link, disabled: true}
- {id: oom, advice: [{text: Use the fat nodes.}]}
- {id: login, patterns: [access denied], examples: {match: [access denied]}}
- {id: ours, cause: license, explanation: ours, patterns: ['plugin cache', '^\d+$'], examples: {match: [plugin cache]}}
`)
	if err != nil {
		t.Fatal(err)
	}
	file, err := catalogue.Scan(strings.NewReader(
		"link to n07 is down\ncannot allocate 5 bytes\nlogin refused for a=b\naccess denied\nlost in the plugin cache\n"+steps(200)+"42\n"), Options{})
	if got, want := outline(file), "oom×1@2 login×1@4 ours×2@5"; err != nil || got != want {
		t.Errorf("found %q, %v; want %q", got, err, want)
	}
	if oom, _ := catalogue.Rule("oom"); oom.Cause != model.CauseMemoryExhausted || oom.Advice[0].Text != "Use the fat nodes." {
		t.Errorf("the changed rule is %+v", oom)
	}
	if failures := catalogue.Test(); len(failures) > 0 {
		t.Errorf("examples failed: %v", failures)
	}
}

func TestABadRuleIsRefusedWithItsLine(t *testing.T) {
	const good = "- id: new\n  explanation: e\n  cause: hang\n  patterns: [stuck]\n"
	for rules, want := range map[string]string{
		good + "  unless:\n    - ok\n    - 'a(b'\n":      "site.yaml:7: rule new: error parsing regexp: missing closing )",
		good + "  unless: ['(?P<host>x)']\n":             `site.yaml:5: rule new: unknown capture "host"; want one of node, peer`,
		good + "  unless: ['']\n":                        "site.yaml:5: rule new: an empty pattern",
		good + "  advise: []\n":                          `site.yaml:5: rule new: advise: unknown key; did you mean "advice"?`,
		good + "  examples:\n    matches: [a]\n":         `site.yaml:6: rule new: examples.matches: unknown key; did you mean "match"?`,
		good + "  role: harmles\n":                       `site.yaml:5: rule new: unknown role "harmles"; did you mean "harmless"?`,
		good + "  general: often\n":                      "site.yaml:5: rule new: general: must be true or false",
		good + "  incident: node\n":                      "site.yaml:5: rule new: only a node-log rule",
		good + "  needs: [ghost]\n":                      "site.yaml:1: rule new: it names ghost, which is no rule",
		good + good:                                      "site.yaml:5: rule new: the id is already used at",
		good + "  source: 'open\n":                       "site.yaml:5: found unexpected end of stream",
		"- {id: new, explanation: e, patterns: [stuck]}": "site.yaml:1: rule new: it has no cause",
		"- {id: new, explanation: e, cause: hang}":       "site.yaml:1: rule new: it has no patterns",
		"- {id: a b, explanation: e, patterns: [stuck]}": "an id may hold only",
		"\n- {id: lnk, disabled: true}":                  "site.yaml:2: rule lnk: there is no such rule",
		"- cause: hang":                                  "site.yaml:1: a rule needs an id",
		"id: new":                                        "site.yaml:1: want a list of rules",
	} {
		if _, err := amended(t, rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", rules, err, want)
		}
	}
	if _, err := loadOver(nil, filepath.Join(t.TempDir(), "absent")); err == nil {
		t.Error("a missing folder was accepted")
	}
	if _, err := amended(t, "# nothing yet\n"); err != nil {
		t.Errorf("a file without rules gave %v", err)
	}
}

func TestFailingExamplesAreReported(t *testing.T) {
	catalogue, err := amended(t, `
- {id: a, cause: hang, explanation: e, patterns: [stuck], examples: {match: [moving], no_match: [unstuck]}}
- {id: b, cause: hang, explanation: e, patterns: [stuck fast], general: true, examples: {match: [stuck fast]}}
- {id: c, cause: hang, explanation: e, patterns: [frozen]}
`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, failure := range catalogue.Test() {
		got = append(got, string(failure.Rule)+" "+failure.Problem)
	}
	want := []string{
		"a does not match its example", "a claims a line that it must not",
		"b loses its example to rule a", "c has no example that it must match",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAPackedCatalogueScansAlike(t *testing.T) {
	catalogue := must(t, loadBuiltIn)
	var wire bytes.Buffer
	var packed Packed
	if err := gob.NewEncoder(&wire).Encode(catalogue.Pack()); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&wire).Decode(&packed); err != nil {
		t.Fatal(err)
	}
	text := strings.Join(outputExamples(catalogue), "\n")
	want, _ := catalogue.Scan(strings.NewReader(text), Options{})
	got, err := packed.Unpack().Scan(strings.NewReader(text), Options{})
	if diff := cmp.Diff(want, got); err != nil || diff != "" || len(got.Findings) == 0 {
		t.Error(err, diff)
	}
}

func FuzzRuleFile(f *testing.F) {
	f.Add("- &a {id: a, cause: hang, explanation: e, patterns: ['(?P<node>a+)b{2}']}\n- {<<: *a, id: b}\n---\n")
	f.Fuzz(func(_ *testing.T, text string) {
		entries, _ := parseFile([]byte(text), model.RuleOrigin{})
		if rules, err := amend(nil, entries); err == nil {
			_, _ = newCatalogue(rules).Scan(strings.NewReader(text), Options{})
		}
	})
}
