package slurmdb

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"inquest/internal/model"
)

var _ model.Checker = (*Tables)(nil)

// Check implements model.Checker.
func (t *Tables) Check(ctx context.Context) []model.CheckResult {
	result := model.CheckResult{Name: "slurmdb", Status: model.CheckFailed}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	s, err := t.probe(ctx)
	switch _, unknown := errors.AsType[*unknownSchemaError](err); {
	case unknown:
		result.Status, result.Detail = model.CheckWarning, fmt.Sprintf("%s: %v; sacct is used instead", t.address, err)
		result.Fix = "check that the URL names slurmdbd's database; the tables of Slurm 20.11 to 26.05 are known"
	case t.dbErr != nil, isServerError(err, errorLoginDenied):
		result.Detail, result.Fix = err.Error(), "check the URL's user and password_file, and the hosts that the account may connect from"
	case isServerError(err, errorDatabaseDenied, errorTableDenied):
		result.Detail = err.Error()
		result.Fix = "GRANT SELECT on the cluster's job, step, event and assoc tables, and on tres_table"
	case errors.Is(err, errWhichCluster):
		result.Detail = err.Error()
	case err != nil:
		result.Detail, result.Fix = err.Error(), "check that the database runs, and that the URL has slurmdbd.conf's StorageHost, StoragePort and StorageLoc"
	default:
		result.Status, result.Detail = model.CheckOK, fmt.Sprintf("%s: the tables of cluster %s are read directly", t.address, t.cluster)
		if len(s.lacking) > 0 {
			result.Detail += "; this release has no " + strings.Join(s.lacking, ", ")
		}
		return append([]model.CheckResult{result}, t.checkGrants(ctx)...)
	}
	return []model.CheckResult{result}
}

var writingGrant = regexp.MustCompile(`^GRANT .*\b(ALL|INSERT|UPDATE|DELETE|DROP|ALTER)\b.* ON `)

func (t *Tables) checkGrants(ctx context.Context) []model.CheckResult {
	var grant string // never shown: it may hold the password's hash
	writes := false
	err := t.query(ctx, "SHOW GRANTS", nil, []any{&grant}, func() { writes = writes || writingGrant.MatchString(grant) })
	if err != nil || !writes {
		return nil
	}
	return []model.CheckResult{{
		Name: "slurmdb account", Status: model.CheckHint,
		Detail: "the account may also write, which inquest never does", Fix: "give inquest an account of its own, with SELECT alone",
	}}
}
