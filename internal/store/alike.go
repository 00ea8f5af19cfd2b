package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"inquest/internal/model"
)

// alikeSearched bounds the failures that Alike looks at on each side of an attempt's end.
const alikeSearched = 2000

// Alike counts the other jobs of an attempt's account, and their users, that ended within
// a span of it with the same signature. An array is one job.
func (v *View) Alike(ctx context.Context, a *model.Attempt, cause model.Cause, within time.Duration) (jobs, users int, err error) {
	type other struct {
		family  int64
		user    string
		symptom model.Symptom
	}
	own, err := first(ctx, v.session, scanBody[model.Symptom], "SELECT symptom FROM verdicts WHERE cluster = ? AND attempt = ?", v.key, keyOf(a.ID))
	if errors.Is(err, ErrNotFound) || err == nil && own.Signature == "" {
		return 0, 0, nil
	}
	families, names := map[int64]bool{}, map[string]bool{}
	for order, span := range map[string][2]time.Time{"DESC": {a.End.Add(-within), a.End}, "ASC": {a.End, a.End.Add(within)}} {
		if err != nil {
			break
		}
		var others []other
		others, err = collect(ctx, v.session, func(rows *sql.Rows) (o other, err error) {
			var key, symptom sql.RawBytes
			var family sql.NullInt64
			if err = rows.Scan(&key, &family, &o.user, &symptom); err != nil {
				return o, err
			}
			if o.family = family.Int64; !family.Valid {
				o.family = v.idOf(key).Raw
			}
			return o, decodeInto(symptom, &o.symptom)
		}, "SELECT a.attempt, a.family, a.user_name, v.symptom FROM (SELECT attempt, symptom FROM verdicts"+v.using("verdicts_by_cause")+
			" WHERE cluster = ? AND cause = ? AND ended BETWEEN ? AND ? ORDER BY ended "+order+" LIMIT ?) v"+
			" CROSS JOIN attempts a ON a.cluster = ? AND a.attempt = v.attempt WHERE a.account = ?",
			v.key, cause, span[0].Unix(), span[1].Unix(), alikeSearched, v.key, a.Account)
		for _, o := range others {
			if o.symptom.Signature == own.Signature && o.family != a.Family && (a.Account != "" || o.user == a.User.Name) {
				families[o.family], names[o.user] = true, true
			}
		}
	}
	return len(families), len(names), err
}
