package slurm_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

var noon = time.Date(2026, 9, 3, 12, 0, 0, 0, time.UTC)

func TestAnUpgradeAndADowngradeAreFollowed(t *testing.T) {
	c := newCluster(t, noon)
	for id, release := range []struct{ version, fields, output string }{
		{"20.11.9", fieldsOf2011, "/work/slurm-1.out"}, {"25.11.0", fieldsOf2511, "/work/solve-2.log"}, {"20.11.9", fieldsOf2011, "/work/slurm-3.out"},
	} {
		c.version, c.fields, c.rows = release.version, release.fields, nil
		clear(c.stored)
		_ = c.watch(11 * time.Minute) // a poll may fail in between
		c.ends(id+1, c.now, row{"StdOut": "%x-%j.log"})
		if err := c.watch(time.Minute); err != nil {
			t.Fatal(err)
		}
		old := release.fields == fieldsOf2011
		if a := c.expect(strconv.Itoa(id + 1))[0]; a.Output.Guessed != old || a.Exit.Folded != old || !slices.Equal(a.Output.Files, []string{release.output}) {
			t.Errorf("%s gave %+v", release.version, a)
		}
	}
}

func TestANameCannotForgeARowAndABadRowLosesNoOther(t *testing.T) {
	c := newCluster(t, noon)
	c.ends(1, noon.Add(-time.Minute), row{"JobName": "a|b\n9|9|COMPLETED|0:0"})
	c.ends(2, noon.Add(-time.Minute), row{"State": "PUZZLED"})
	c.ends(3, noon.Add(-time.Minute), nil)
	if err := c.watch(5 * time.Minute); err != nil {
		t.Fatal(err)
	}
	if jobs := c.expect("1", "3"); !strings.HasPrefix(jobs[0].Name, "a|b") || len(jobs[0].Steps) != 1 {
		t.Errorf("got %+v", jobs[0])
	}
	if len(c.skipped) != 1 || !strings.Contains(c.skipped[0].Reason, "PUZZLED") {
		t.Errorf("skipped %+v", c.skipped)
	}
}

func TestNoJobIsLost(t *testing.T) {
	for name, disturb := range map[string]func(*cluster){
		"while slurmdbd is down": func(c *cluster) {
			c.down = true
			c.ends(2, c.now, nil)
			if c.watch(time.Hour) == nil {
				c.t.Error("the polls did not fail")
			}
			c.down = false
		},
		"while the daemon is down for days": func(c *cluster) {
			c.ends(2, c.now.Add(time.Hour), nil)
			c.now = c.now.Add(10 * 24 * time.Hour)
			c.restart()
		},
		"whose record is hours late": func(c *cluster) { c.ends(2, c.now.Add(-9*time.Hour), nil) },
		"when the clock is set back": func(c *cluster) {
			c.now = c.now.Add(-3 * time.Hour)
			c.ends(2, c.now, nil)
		},
		"when the clock leaps ahead and returns": func(c *cluster) {
			right := c.now
			c.now = c.now.Add(48 * time.Hour)
			_ = c.watch(time.Minute)
			c.now = right.Add(time.Minute)
			c.ends(2, c.now, nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, noon)
			c.ends(1, noon.Add(-50*time.Hour), nil)
			_ = c.watch(5 * time.Minute)
			disturb(c)
			if err := c.watch(10 * time.Minute); err != nil {
				t.Fatal(err)
			}
			c.expect("1", "2")
		})
	}
}

func TestAReusedIDInTheHourThatSummerTimeRepeatsIsAnotherAttempt(t *testing.T) {
	oslo, _ := time.LoadLocation("Europe/Oslo")
	first := time.Date(2026, 10, 25, 0, 30, 0, 0, time.UTC)
	c := newCluster(t, first.Add(-time.Hour).In(oslo))
	c.ends(1, first, nil)
	c.ends(1, first.Add(time.Hour), nil)
	if err := c.watch(3 * time.Hour); err != nil {
		t.Fatal(err)
	}
	if jobs := c.expect("1", "1"); jobs[1].End.Sub(jobs[0].End) != time.Hour {
		t.Errorf("they ended at %v and %v", jobs[0].End, jobs[1].End)
	}
}

func TestAPollAsksAboutJobsInBatches(t *testing.T) {
	c := newCluster(t, noon)
	_ = c.watch(time.Minute)
	for id := range 300 {
		c.ends(id+1, c.now, nil)
	}
	c.calls.Store(0)
	if err := c.watch(time.Second); err != nil || len(c.stored) != 300 || c.calls.Load() > 4 {
		t.Errorf("%d jobs in %d calls: %v", len(c.stored), c.calls.Load(), err)
	}
}
