package query_test

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/daemon/query"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// busySite has 240 attempts of three kinds and two users, one every five minutes up to noon.
func busySite(t *testing.T) *site {
	s := newSite(t)
	var facts model.Facts
	for i := range int64(240) {
		end := noon.Add(-time.Duration(i) * 5 * time.Minute)
		a := failed(i+1, []string{"alice", "bob"}[i%2], fmt.Sprint("n", i%40), end)
		switch i % 3 {
		case 0:
			a = storetest.Completed("east", i+1, end)
		case 1:
			a.State, a.Ending = "TIMEOUT", model.EndingTimeLimit
		}
		facts.Attempts = append(facts.Attempts, a)
	}
	s.add(facts)
	return s
}

func TestTotalsAreThoseOfTheWholeList(t *testing.T) {
	s := busySite(t)
	since, until := noon.Add(-497*time.Minute), noon.Add(-2*time.Hour)
	for _, filter := range []store.Filter{
		{}, {All: true}, {Since: since}, {Since: until}, {All: true, Since: since, Until: until}, {Since: since, Until: since.Add(20 * time.Minute)},
		{Cause: model.CauseTimeLimit}, {Cause: model.CauseNone}, {All: true, Blame: model.BlameNone}, {Blame: model.BlameUser, Until: until},
		{State: "FAILED"}, {Account: "bob-lab"}, {Nodes: hostlist.SetOf("n[1-5]"), Since: since},
	} {
		for _, name := range []string{"root", "alice"} {
			want := query.Totals{Counted: true}
			for _, v := range s.list(s.as(name), filter) {
				want.Add(v.Cause, v.Blame, 1, v.End.Sub(*v.Start).Hours())
			}
			got, err := s.Totals(s.as(name), "", filter)
			must(t, err)
			if got.Attempts != want.Attempts || got.Failures != want.Failures || math.Abs(got.NodeHoursLost-want.NodeHoursLost) > 1e-6 || name == "root" && got.Attempts == 0 {
				t.Errorf("%s, %+v: got %+v, want %+v", name, filter, got, want)
			}
		}
	}
}

func TestOverrulingManyIsUndoneOneStepAtATime(t *testing.T) {
	s := busySite(t)
	root, filter := s.as("root"), store.Filter{All: true, User: "alice", Since: noon.Add(-2 * time.Hour)}
	causes := func() (all []model.Cause) {
		for _, v := range s.list(root, store.Filter{All: true, Since: noon.Add(-3 * time.Hour)}) {
			all = append(all, v.Cause)
		}
		return all
	}
	own := s.list(root, store.Filter{User: "alice"})[0]
	must(t, errOf(s.Overrule(root, own.ID, &query.Ruling{Cause: model.CauseLicense})))
	before := causes()

	ruling := query.Ruling{Cause: model.CauseFilesystem}
	if result, err := s.OverruleMany(root, "", filter, ruling, true); err != nil || result.Count != 8 || result.Applied || !slices.Equal(causes(), before) {
		t.Fatalf("a dry run gave %+v, %v", result, err)
	}
	for _, byBatch := range []bool{true, false} {
		result, err := s.OverruleMany(root, "", filter, ruling, false)
		if must(t, err); len(s.list(root, store.Filter{Cause: model.CauseFilesystem, Blame: model.BlameSystem})) != 8 {
			t.Fatalf("overruled %+v", result)
		}
		if byBatch {
			result, err = s.UndoOverrulings(root, "", store.Filter{}, result.Batch, false)
		} else {
			result, err = s.UndoOverrulings(root, "", filter, "", false)
		}
		if must(t, err); result.Count != 8 || !slices.Equal(causes(), before) {
			t.Errorf("undoing gave %+v, and the causes %v", result, causes())
		}
	}
	if err := errOf(s.OverruleMany(root, "", store.Filter{All: true}, ruling, false)); refusedFor(err) != query.Invalid {
		t.Errorf("no filter gave %v", err)
	}
}

func TestOverrulingAnIncidentsVictimsChangesItsTotalsUntilUndone(t *testing.T) {
	s := newSite(t)
	s.loseSwitch()
	root, victims := s.as("root"), store.Filter{Incident: 1}
	must(t, errOf(s.OverruleMany(root, "", victims, query.Ruling{Blame: model.BlameUser}, false)))
	after, err := s.Incident(root, "", 1)
	must(t, err)
	must(t, errOf(s.UndoOverrulings(root, "", victims, "", false)))
	if undone, err := s.Incident(root, "", 1); err != nil || after.JobCount != 0 || undone.JobCount != 3 {
		t.Errorf("it had %d jobs, and then %d: %v", after.JobCount, undone.JobCount, err)
	}
}

func TestAJobThatIsNotFoundSaysWhatWasSearched(t *testing.T) {
	s := busySite(t)
	err := errOf(s.Job(s.as("root"), "", query.JobID{Number: 999}, query.Paging{}))
	if refusedFor(err) != query.NotFound || !strings.Contains(err.Error(), "east (jobs that ended from 2026-09-02 to 2026-09-03)") || !strings.Contains(err.Error(), "retention") {
		t.Errorf("got %v", err)
	}
}

func TestPeopleMeanWholeDaysInTheirZoneAndProgramsInstantsInUTC(t *testing.T) {
	chicago, err := time.LoadLocation("America/Chicago")
	must(t, err)
	for _, c := range []struct {
		zone               *time.Location
		since, until, want string
	}{
		{nil, "2026-09-01", "2026-09-02", "2026-09-01T00:00 2026-09-02T00:00"},
		{chicago, "2026-09-01", "2026-09-01", "2026-09-01T05:00 2026-09-02T05:00"},
		{chicago, "2026/11/1", "2026/11/1", "2026-11-01T05:00 2026-11-02T06:00"}, // a day of 25 hours
		{chicago, "2026-09-01 08:00", "2026-09-01T14:00:00Z", "2026-09-01T13:00 2026-09-01T14:00"},
		{chicago, "2d", "1h", "2026-09-01T12:00 2026-09-03T11:00"},
	} {
		p := query.Params{Values: url.Values{"since": {c.since}, "until": {c.until}}, Now: noon, Zone: c.zone}
		f := p.Filter()
		if got := f.Since.UTC().Format("2006-01-02T15:04 ") + f.Until.UTC().Format("2006-01-02T15:04"); got != c.want || p.Err() != nil {
			t.Errorf("%+v gave %s, %v", c, got, p.Err())
		}
	}
}

func TestEveryMistakeInTheParametersIsNamed(t *testing.T) {
	p := query.Params{Values: url.Values{"since": {"03/04/2026"}, "blame": {"me"}, "node": {"n[1-999999]"}, "usr": {"alice"}}}
	p.Filter()
	for name := range p.Values {
		if err := p.OnlyFilters(); refusedFor(err) != query.Invalid || !strings.Contains(err.Error(), name+": ") {
			t.Errorf("%s is not named in %v", name, err)
		}
	}
}

func TestAWholeArrayIsListedHoweverLarge(t *testing.T) {
	s := newSite(t)
	var facts model.Facts
	for i := range int64(query.MaxLimit + 200) {
		a := storetest.Completed("east", 100+i, noon)
		if i%100 == 0 {
			a = failed(100+i, "alice", fmt.Sprint("n", i), noon)
		}
		a.Job, a.Family = fmt.Sprint("7_", i), 7
		facts.Attempts = append(facts.Attempts, a)
	}
	s.add(facts)
	tasks, err := s.WholeJob(s.as("alice"), "", query.JobID{Number: 7})
	if summary := model.Summarize(tasks); err != nil || summary.Attempts != 2200 || summary.Failed != 22 || len(tasks[2100].Evidence) == 0 {
		t.Errorf("got %+v, %v", summary, err)
	}
}

func FuzzParams(f *testing.F) {
	f.Add("since=2026/9/1&until=7d&node=n[1-4],m2&limit=5&incident=3&cause=hang")
	f.Add("until=9999-12-31&since=0001-01-01T00:00:00%2B23:00")
	f.Fuzz(func(t *testing.T, text string) {
		values, _ := url.ParseQuery(text)
		p := query.Params{Values: values, Now: noon, Zone: time.UTC}
		filter, paging := p.Filter(), p.Paging()
		if err := p.Err(); err != nil && refusedFor(err) != query.Invalid || len(filter.Nodes) > 100_000 || paging.Size() < 1 || paging.Size() > query.MaxLimit {
			t.Errorf("got %d nodes, %+v, %v", len(filter.Nodes), paging, err)
		}
	})
}
