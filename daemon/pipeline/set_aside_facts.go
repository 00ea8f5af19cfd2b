package pipeline

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"

	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

// ingestApart stores a batch that holds a fact that cannot be stored: each kind by
// itself, and the cursor last. It goes by reflection, so a new kind needs no code here.
func (p *Pipeline) ingestApart(ctx context.Context, source string, facts model.Facts) (total Ingested, err error) {
	last := model.Facts{Cursor: facts.Cursor, Backfill: facts.Backfill}
	facts.Cursor, facts.Skipped, facts.Backfill = nil, nil, false
	try := func(part model.Facts) error {
		result, err := p.storeFacts(ctx, source, part)
		total.add(result)
		return err
	}
	for field, value := range reflect.ValueOf(facts).Fields() {
		if value.IsZero() {
			continue
		}
		places := []int{0} // a snapshot is one fact
		for i := 1; value.Kind() == reflect.Slice && i < value.Len(); i++ {
			places = append(places, i)
		}
		pick := func(places ...int) model.Facts {
			part, picked := model.Facts{Backfill: last.Backfill}, value
			if value.Kind() == reflect.Slice {
				picked = value.Slice(places[0], min(places[0]+len(places), value.Len()))
			}
			reflect.ValueOf(&part).Elem().FieldByIndex(field.Index).Set(picked)
			return part
		}
		err := isolate.Run(places, func(places []int) error { return try(pick(places...)) }, func(place int, cause error) error {
			fact := pick(place)
			if len(fact.Attempts) > 0 {
				short := model.Facts{Attempts: []model.Attempt{shortened(fact.Attempts[0])}, Backfill: fact.Backfill}
				if err := isolate.Catch(func() error { return try(short) }); err != nil && !errors.Is(err, isolate.ErrItem) {
					return err
				}
			}
			item, err := p.setAsideFact(ctx, source, field.Name, fact, cause)
			total.Skipped = append(total.Skipped, model.Skipped{File: source, Reason: item + " was set aside: " + store.DescribeFault(cause)})
			return err
		})
		if err != nil {
			return total, err
		}
	}
	return total, try(last)
}

// shortened is as much of an oversized attempt as its owner needs to find it.
func shortened(a model.Attempt) model.Attempt {
	const keptSteps = 100
	failed := slices.DeleteFunc(slices.Clone(a.Steps), func(s model.Step) bool { return s.Kind == model.StepLaunched && s.Ending == model.EndingCompleted })
	a.Steps, a.Name, a.Remark = failed[:min(len(failed), keptSteps)], fmt.Sprintf("%.200s", a.Name), fmt.Sprintf("%.200s", a.Remark)
	return a
}

func (p *Pipeline) setAsideFact(ctx context.Context, source, kind string, fact model.Facts, cause error) (string, error) {
	item := model.SetAside{Stage: model.StageIngest, Source: source, Item: fmt.Sprintf("%s from %s", kind, source)}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if errors.Join(json.NewEncoder(zipper).Encode(fact), zipper.Close()) == nil {
		item.Facts = packed.Bytes()
	}
	switch field := reflect.ValueOf(fact).FieldByName(kind); {
	case len(fact.Attempts) > 0:
		item.Attempt, item.Item = fact.Attempts[0].ID, "job "+fact.Attempts[0].Job
	case field.Kind() == reflect.Slice:
		item.Item = fmt.Sprintf("one of the %s (%08x)", item.Item, crc32.ChecksumIEEE(item.Facts))
	default:
		item.Facts = nil // a snapshot is outdated by the time that it would be tried again
	}
	record := func(tx *store.Tx) error {
		if len(fact.Attempts) > 0 {
			if err := tx.Enqueue(ctx, store.TaskJudge, judgeWork(item.Attempt, fact.Attempts[0].End, tx.Now().Add(readGrace), fact.Backfill)); err != nil {
				return err
			}
		}
		return tx.PutSetAside(ctx, item, cause)
	}
	err := p.cluster.Update(ctx, record)
	if errors.Is(err, isolate.ErrItem) {
		item.Facts = nil
		err = p.cluster.Update(ctx, record)
	}
	p.logSetAside(&item, cause)
	return item.Item, err
}

// retryFacts leaves a fact set aside if it fails again. So does a job whose record could
// not be kept, until its source gives it again.
func (p *Pipeline) retryFacts(ctx context.Context, item *model.SetAside) error {
	var fact model.Facts
	if unzipper, err := gzip.NewReader(bytes.NewReader(item.Facts)); err == nil && json.NewDecoder(unzipper).Decode(&fact) == nil {
		fact.Backfill = true
		if err := isolate.Catch(func() error { _, err := p.storeFacts(ctx, item.Source, fact); return err }); errors.Is(err, isolate.ErrItem) {
			return nil
		} else if err != nil {
			return err
		}
	} else if !item.Attempt.IsZero() {
		return nil
	}
	return p.cluster.Update(ctx, func(tx *store.Tx) error { return tx.DeleteSetAside(ctx, item) })
}
