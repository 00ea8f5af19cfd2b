package store

import (
	"context"
	"database/sql"

	"inquest/internal/model"
)

// StoredOverruling is an overruling with what it takes to undo it.
type StoredOverruling struct {
	model.Overruling
	// Batch is shared by those that one request made.
	Batch string `json:"batch,omitempty"`
	// Was is the verdict before it, and Replaced the overruling that gave that, if any.
	Was      Overruled         `json:"was,omitzero"`
	Replaced *StoredOverruling `json:"replaced,omitempty"`
}

// Overruled is the part of a verdict that an overruling can change.
type Overruled struct {
	Cause    model.Cause      `json:"cause"`
	Blame    model.Blame      `json:"blame"`
	Incident model.IncidentID `json:"incident,omitempty"`
}

// StoredOverrulings returns all of the cluster's.
func (v *View) StoredOverrulings(ctx context.Context) (map[model.AttemptID]*StoredOverruling, error) {
	all := map[model.AttemptID]*StoredOverruling{}
	_, err := collect(ctx, v.session, func(rows *sql.Rows) (struct{}, error) {
		var key, body sql.RawBytes
		if err := rows.Scan(&key, &body); err != nil {
			return struct{}{}, err
		}
		overruling := new(StoredOverruling)
		all[v.idOf(key)] = overruling
		return struct{}{}, decodeInto(body, overruling)
	}, "SELECT attempt, body FROM overrulings WHERE cluster = ?", v.key)
	return all, err
}

// PutOverrulings stores admins' verdicts; a nil one withdraws the attempt's. The attempts must then be judged again.
func (tx *Tx) PutOverrulings(ctx context.Context, overrulings map[model.AttemptID]*StoredOverruling) error {
	var rows [][]any
	var withdrawn []model.AttemptID
	for id, overruling := range overrulings {
		if overruling == nil {
			withdrawn = append(withdrawn, id)
		} else {
			rows = append(rows, []any{tx.key, keyOf(id), bodyOf(overruling)})
		}
	}
	if err := tx.execByID(ctx, "DELETE FROM overrulings WHERE cluster = ? AND attempt IN ({keys})", withdrawn); err != nil {
		return err
	}
	return tx.replace(ctx, "overrulings (cluster, attempt, body)", rows...)
}
