package pipeline_test

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"inquest/collectors/slurm"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// generator fills any model value from a fuzzer's bytes, mostly with values that fit together.
type generator struct {
	data  []byte
	text  string
	words map[string][]string // by the name of a field or a type
}

func (g *generator) next() (n int) {
	if len(g.data) > 0 {
		n, g.data = int(g.data[0]), g.data[1:]
	}
	return n
}

func pick[T any](g *generator, values ...T) T { return values[g.next()%len(values)] }

func (g *generator) fill(v reflect.Value, name string) {
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		near := noon.Add(-time.Duration(g.next()) * pick(g, time.Second, time.Minute, time.Hour))
		v.Set(reflect.ValueOf(pick(g, near, near, near, near, near, near, near, near, near, near, time.Time{}, time.Time{}, pick(g, near, noon.AddDate(900, 0, 0), noon.AddDate(9000, 0, 0), time.Unix(1, 0)))))
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				g.fill(value, field.Name)
			}
		}
	case v.Kind() == reflect.Pointer && g.next()%2 == 1:
		v.Set(reflect.New(v.Type().Elem()))
		g.fill(v.Elem(), name)
	case v.Kind() == reflect.Slice:
		for range g.next() % 4 {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			g.fill(v.Index(v.Len()-1), name)
		}
	case v.Kind() == reflect.String:
		words := slices.Concat(g.words[name], g.words[v.Type().Name()])
		if len(words) == 0 || g.next() > 240 && v.Type() == reflect.TypeFor[string]() {
			words = []string{"", "a", "0", "-1", "7.5G", "\x1b[2J\xff", g.text}
		}
		v.SetString(pick(g, words...))
	case v.Kind() == reflect.Bool:
		v.SetBool(g.next()%4 == 3)
	case v.CanInt():
		v.SetInt(pick[int64](g, 0, 0, 0, 1, 1, 2, 9, 137, int64(g.next()), int64(time.Hour), pick[int64](g, -1, math.MaxInt64, math.MinInt64)))
	case v.CanUint():
		v.SetUint(pick[uint64](g, 0, 1, 61001, math.MaxUint64))
	case v.CanFloat():
		v.SetFloat(pick(g, 0, 0.5, -1, math.NaN()))
	}
}

func spelled[T ~string](values ...T) (words []string) {
	for _, value := range values {
		words = append(words, string(value))
	}
	return words
}

type fixedOutput struct{ encoded []byte }

// Read gives each caller a copy, as a reader does.
func (o fixedOutput) Read(context.Context, model.OutputRequest) (output model.Output) {
	_ = json.Unmarshal(o.encoded, &output) // it was just encoded
	return output
}

// FuzzFactsThroughJudgingStoringAndRendering fails for anything that a stage would have to set aside.
func FuzzFactsThroughJudgingStoringAndRendering(f *testing.F) {
	rules, err := builtInRules()
	storetest.Must(f, err)
	hosts, lists := []string{"n01", "n02", "n03"}, []string{"n01", "n[01-02]", "n[01-40]", ""}
	words := map[string][]string{
		"Node": hosts, "FailedNode": hosts, "PeakNode": hosts, "Peer": hosts, "Name": hosts, "Nodes": lists, "Job": {"1", "2", "1_1", "1+1"},
		"Scheduler": spelled(model.Slurm), "ReasonClass": spelled(model.ReasonClasses()...), "Cause": spelled(model.Causes()...),
		"IncidentKind": spelled(model.IncidentKinds()...), "StepKind": spelled(model.StepScript, model.StepLaunched, model.StepContainer),
		"Confidence":   spelled(model.ConfidenceHigh, model.ConfidenceLow),
		"Availability": spelled(model.NodeInService, model.NodeDraining, model.NodeDrained, model.NodeDown),
		"Ending": spelled(model.EndingFailed, model.EndingCompleted, model.EndingCancelled, model.EndingTimeLimit, model.EndingMemoryLimit, model.EndingNodeLost,
			model.EndingPreempted, model.EndingRequeued, model.EndingLaunchFailed, model.EndingSetupFailed, model.EndingUnfinished),
	}
	for _, rule := range rules.Rules() {
		words["RuleID"] = append(words["RuleID"], string(rule.ID))
	}
	for seed := range byte(24) {
		data := make([]byte, 3000)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // it cannot fail
		f.Add(data, "n[1-3]")
	}
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		g, now := &generator{data: data, text: text, words: words}, func() time.Time { return noon }
		var output model.Output
		g.fill(reflect.ValueOf(&output).Elem(), "")
		output.DropImplausibleTimes()
		encoded, err := json.Marshal(output)
		storetest.Must(t, err)
		p := pipeline.New(storetest.Cluster(t, storetest.Open(t, store.Memory, now), "lab"), pipeline.Options{
			Examiner: &pipeline.Examiner{Rules: rules, Dialects: map[model.Scheduler]model.Dialect{model.Slurm: slurm.Dialect{}}},
			Reader:   fixedOutput{encoded}, Live: g.next()%2 == 1, Now: now,
		})
		for range 2 {
			var facts model.Facts
			g.fill(reflect.ValueOf(&facts).Elem(), "")
			_, err := p.Ingest(t.Context(), "fuzz", facts)
			storetest.Must(t, err)
			storetest.Must(t, p.Drain(t.Context()))
		}
		if items, err := p.Cluster().SetAside(t.Context(), 1); err != nil || len(items) > 0 {
			t.Fatalf("set aside: %.500v, %v", items, err)
		}
		expectRenderable(t, p.Cluster())
	})
}

func expectRenderable(t *testing.T, cluster *store.Cluster) {
	entries, _, err := cluster.Search(t.Context(), store.Filter{All: true}, store.Position{}, 100)
	storetest.Must(t, err)
	var verdicts []model.Verdict
	for _, entry := range entries {
		if entry.Clean {
			continue
		}
		if entry.Verdict == nil || !entry.Verdict.Cause.Valid() || !entry.Verdict.Blame.Valid() {
			t.Fatalf("job %q has the verdict %+v", entry.Attempt.Job, entry.Verdict)
		}
		verdicts = append(verdicts, *entry.Verdict)
	}
	var page strings.Builder
	storetest.Must(t, render.Verdicts(&page, verdicts, time.UTC))
	if strings.ContainsFunc(page.String(), func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
		t.Errorf("the post-mortem could steer a terminal: %q", page.String())
	}
}
