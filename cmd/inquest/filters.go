package main

import (
	"net/url"

	"github.com/spf13/cobra"

	"inquest/daemon/query"
	"inquest/internal/model"
)

// recentJobs is how far back filters reach unless they are told.
const recentJobs = "24h"

// jobFilters are the flags that select jobs, by the names of the API's parameters.
type jobFilters map[string]*string

// newJobFilters adds the flags to a command. verdictPrefix goes before --cause and --blame.
func newJobFilters(cmd *cobra.Command, verdictPrefix string) jobFilters {
	filters := jobFilters{}
	for name, usage := range map[string]string{
		"since":     "only jobs that ended at this `TIME` or later: 2026-09-03, 2026-09-03T14:00 or 7d",
		"until":     "only jobs that ended before this `TIME`",
		"user":      "only this `USER`'s jobs",
		"account":   "only this `ACCOUNT`'s jobs",
		"partition": "only jobs of this `PARTITION` or queue",
		"name":      "only jobs with this `NAME`",
		"state":     "only jobs that ended in this `STATE`",
		"node":      "only jobs that ran on any of these `NODES`",
		"incident":  "only the victims of the incident with this `ID`",
	} {
		filters[name] = cmd.Flags().String(name, "", usage)
	}
	filters["cause"] = cmd.Flags().String(verdictPrefix+"cause", "", "only jobs with this `CAUSE`")
	filters["blame"] = cmd.Flags().String(verdictPrefix+"blame", "", "only jobs with this `BLAME`: user, system, unknown or none")
	_ = cmd.RegisterFlagCompletionFunc(verdictPrefix+"cause", completeFrom(model.Causes())) // fails only for a flag that does not exist
	_ = cmd.RegisterFlagCompletionFunc(verdictPrefix+"blame", completeFrom(model.Blames()))
	return filters
}

func (f jobFilters) given() bool {
	for _, value := range f {
		if *value != "" {
			return true
		}
	}
	return false
}

func (f jobFilters) hasPeriod() bool { return *f["since"]+*f["until"]+*f["incident"] != "" }

// params checks the flags, and adds them to a request's parameters. Without all or a period, they reach back recentJobs.
func (f jobFilters) params(params url.Values, all bool) (url.Values, error) {
	for name, value := range f {
		if *value != "" {
			params.Set(name, *value)
		}
	}
	if all {
		params.Set("all", "true")
	} else if !f.hasPeriod() {
		params.Set("since", recentJobs)
	}
	setPeriod(params, params.Get("since"), params.Get("until"))
	checked := query.Params{Values: params}
	if checked.Filter(); checked.Err() != nil {
		return nil, usageError{checked.Err()}
	}
	return params, nil
}
