package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

func passes(a *model.Attempt, f *store.Filter) bool {
	return (f.Account == "" || a.Account == f.Account) && (f.Name == "" || a.Name == f.Name && a.State == f.State) &&
		(f.Partition == "" || a.Partition == f.Partition && !a.End.Before(f.Since) && a.End.Before(f.Until))
}

// expectListsAgree pages through filtered lists, and compares each with the whole list, filtered here.
func expectListsAgree(t *testing.T, c *store.Cluster) {
	t.Helper()
	all, _, err := c.Search(t.Context(), store.Filter{All: true}, store.Position{}, 1000)
	storetest.Must(t, err)
	for i := 0; i < len(all); i += 23 {
		a := &all[i].Attempt
		for _, f := range []store.Filter{
			{Account: a.Account}, {Name: a.Name, State: a.State}, {Partition: a.Partition, Since: a.End.Add(-90 * time.Minute), Until: a.End.Add(time.Second)},
		} {
			var want, got []model.AttemptID
			for _, e := range all {
				if passes(&e.Attempt, &f) {
					want = append(want, e.Attempt.ID)
				}
			}
			f.All = true
			for after, more := (store.Position{}), true; more; more = !after.ID.IsZero() {
				var page []store.Entry
				page, after, err = c.Search(t.Context(), f, after, 17)
				storetest.Must(t, err)
				for _, e := range page {
					got = append(got, e.Attempt.ID)
				}
			}
			if !slices.Equal(got, want) || len(got) == 0 {
				t.Fatalf("%+v: got %d attempts; want %d", f, len(got), len(want))
			}
		}
	}
}

func TestFilteredListsMissNothing(t *testing.T) {
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 2))
	for batch := range int64(3) {
		var attempts []model.Attempt
		for i := range int64(70) {
			spread := []time.Duration{5 * time.Minute, 2 * time.Hour, 100 * time.Hour}[random.IntN(3)]
			a := storetest.Completed("lab", 100*batch+i+1, noon.Add(time.Duration(random.Int64N(int64(spread)))-spread/2).Truncate(time.Second))
			a.Account, a.Name = fmt.Sprint("project", random.IntN(2)), fmt.Sprint("lösen", random.IntN(30))
			attempts = append(attempts, a)
		}
		f.put(attempts...)
	}
	expectListsAgree(t, f.Cluster)
	f.now = noon.AddDate(0, 1, 0)
	_, err := f.Prune(t.Context(), noon.Add(90*time.Second))
	storetest.Must(t, err)
	expectListsAgree(t, f.Cluster)
}

func TestFilteredListsMissNothingInAMigratedStore(t *testing.T) {
	c, err := openWith(t, releasedStore(t), store.Options{}).ClusterByKey(t.Context(), model.KeyOf("simulated"))
	storetest.Must(t, err)
	expectListsAgree(t, c)
}
