package api_test

import (
	"reflect"

	"inquest/daemon/api"
	"inquest/daemon/query"
)

// operation is what the OpenAPI file says of a route, besides the types that the route itself gives.
type operation struct {
	id, summary string
	// params are names from parameters.
	params string
	body   reflect.Type
}

const (
	paged        = "cluster limit after"
	stuckFilters = " reason cause user account partition name"
	jobFilters   = " all since until user account partition name state cause blame node incident"
)

const refunds = "cluster since until all partition account incident"

var operations = map[string]operation{
	"GET /clusters": {id: "listClusters", summary: "The clusters, and how fresh each source is", params: "cluster"},
	"GET /verdicts": {
		id: "listVerdicts", summary: "Verdicts on failed attempts, newest first",
		params: paged + jobFilters,
	},
	"GET /totals":                      {id: "getTotals", summary: "The totals of all that /verdicts lists", params: "cluster" + jobFilters},
	"GET /verdicts/{id}":               {id: "getVerdict", summary: "The verdict on one attempt"},
	"PUT /verdicts/{id}/overruling":    {id: "overrule", summary: "Overrule a verdict (admins)", body: reflect.TypeFor[query.Ruling]()},
	"DELETE /verdicts/{id}/overruling": {id: "withdrawOverruling", summary: "Undo an overruling (admins)"},
	"POST /overrulings":                {"overruleMany", "Overrule every failure that passes the filters (admins)", "cluster dry_run" + jobFilters, reflect.TypeFor[query.Ruling]()},
	"DELETE /overrulings":              {id: "undoOverrulings", summary: "Undo the overrulings of a batch, or those that pass the filters (admins)", params: "cluster dry_run batch" + jobFilters},
	"GET /stuck":                       {id: "listStuck", summary: "Verdicts on blocked and stopped jobs, by reason", params: paged + stuckFilters},
	"GET /stuck/totals":                {id: "getStuckTotals", summary: "What blocked and stopped jobs hold, by reason", params: "cluster" + stuckFilters},
	"GET /jobs/{job}":                  {id: "getJob", summary: "The verdicts on every attempt of a job, or task of an array", params: paged},
	"POST /rescan":                     {id: "rescan", summary: "Queue the attempts that pass the filters to be read and judged again, a page at a time (admins)", params: "cluster after" + jobFilters},
	"GET /incidents/{id}/resubmission": {id: "getResubmission", summary: "The script that reruns the victims of an incident", params: "cluster"},
	"POST /jobs/{job}/rescan":          {id: "rescanJob", summary: "Queue a job's attempts to be read and judged again (admins)", params: "cluster"},
	"GET /nodes":                       {id: "listNodes", summary: "The nodes that are out of service, or suspect", params: paged + " all suspect"},
	"GET /nodes/{name}":                {id: "getNode", summary: "A node's record and timeline, in each cluster that has it", params: "cluster"},
	"GET /nodes/{name}/bundle":         {id: "getNodeBundle", summary: "A node's record for its vendor, without users' names (helpdesk)", params: "cluster"},

	"GET /report":          {id: "getReport", summary: "A period's failures, lost time, reliability and refunds", params: refunds + " jobs by nodes checkpoint_time restart_time"},
	"GET /refunds":         {id: "getRefunds", summary: "The jobs to refund, and their sums by account and incident", params: refunds + " jobs"},
	"POST /refunds/paid":   {"markPaid", "Mark refunds as paid, and return those that were not (admins)", refunds, reflect.TypeFor[api.Note]()},
	"DELETE /refunds/paid": {id: "markUnpaid", summary: "Mark refunds as unpaid, and return those that were paid (admins)", params: refunds},

	"GET /incidents":                   {id: "listIncidents", summary: "Incidents: the open ones, and then the newest", params: paged + " since until kind open"},
	"POST /incidents":                  {"declare", "Record a fault that inquest did not see (admins)", "cluster dry_run", reflect.TypeFor[query.Declaration]()},
	"GET /incidents/{id}":              {id: "getIncident", summary: "One incident", params: "cluster"},
	"POST /incidents/{id}/acknowledge": {"acknowledge", "Acknowledge an incident (admins)", "cluster", reflect.TypeFor[api.Note]()},
	"POST /incidents/{id}/resolve":     {"resolve", "Resolve an incident (admins)", "cluster", reflect.TypeFor[api.Note]()},
	"POST /incidents/{id}/dismiss":     {"dismiss", "Dismiss an incident, and restore the verdicts on its jobs (admins)", "cluster", reflect.TypeFor[api.Note]()},

	"GET /alerts":           {id: "listAlerts", summary: "Alerts that fire or have lately ended (helpdesk)", params: paged + " all"},
	"GET /alerts/{key}":     {id: "getAlert", summary: "One alert (helpdesk)", params: "cluster"},
	"GET /silences":         {id: "listSilences", summary: "The silences in force (helpdesk)", params: paged + " all"},
	"POST /silences":        {"addSilence", "Silence some alerts (admins)", "cluster", reflect.TypeFor[query.SilenceRequest]()},
	"DELETE /silences/{id}": {id: "endSilence", summary: "End a silence (admins)", params: "cluster"},
	"GET /destinations":     {id: "listDestinations", summary: "Delivery status of each destination (helpdesk)", params: paged},
	"GET /refusals":         {id: "listRefusals", summary: "Messages that a destination rejected permanently (helpdesk)", params: paged},

	"GET /actions":                 {id: "listActions", summary: "What was drained, or would have been, newest first (helpdesk)", params: paged + " incident"},
	"GET /actions/state":           {id: "listActionStates", summary: "Whether each cluster's nodes are drained automatically (helpdesk)", params: paged},
	"POST /actions/reset":          {id: "resetActions", summary: "Allow draining again after a cap has stopped it (admins)", params: "cluster"},
	"GET /incidents/{id}/notices":  {id: "listNotices", summary: "The notice to each owner of an incident's victims", params: paged},
	"POST /incidents/{id}/notices": {id: "sendNotices", summary: "Mail the notices that have not been sent (admins)", params: "cluster"},
	"GET /mail":                    {id: "listMail", summary: "The newest mails to users (helpdesk)", params: paged},

	"GET /tokens":         {id: "listTokens", summary: "The tokens, without their secrets (admins)", params: "limit after"},
	"POST /tokens":        {id: "issueToken", summary: "Issue a token for one user (admins)", body: reflect.TypeFor[query.TokenRequest]()},
	"DELETE /tokens/{id}": {id: "revokeToken", summary: "Revoke a token (admins)"},
}

type parameter struct {
	kind, meaning string
	// checked says that nonsense is refused, and does not merely match nothing.
	checked bool
}

const timeSyntax = "RFC 3339, a date or time in UTC, or a length of time before now, such as 7d"

var parameters = map[string]parameter{
	"suspect":         {"boolean", "The nodes with a record of faults, in service or not, the worst first", true},
	"jobs":            {"integer", "List at most this many jobs of each kind; the sums still cover all", true},
	"by":              {"string", "The step of the trend: day, week or month", true},
	"nodes":           {"integer", "The size of the job that the checkpoint interval is for", true},
	"checkpoint_time": {"string", "How long a checkpoint takes: 5m", true},
	"restart_time":    {"string", "How long a restart takes: 10m", true},

	"cluster":   {"string", "Only this cluster", true},
	"limit":     {"integer", "Items on a page: 100, and at most 2000", true},
	"after":     {"string", "The `next` of the page before", true},
	"all":       {"boolean", "Everything that is stored, not only what is recent or wrong", true},
	"reason":    {"string", "Only jobs that are blocked or stopped for this reason", true},
	"dry_run":   {"boolean", "Only say what would change", true},
	"batch":     {"string", "The `batch` that overruling many returned", false},
	"open":      {"boolean", "Only those that are still open", true},
	"since":     {"string", timeSyntax, true},
	"until":     {"string", timeSyntax, true},
	"cause":     {"string", "Only this cause", true},
	"blame":     {"string", "user, system, unknown or none", true},
	"kind":      {"string", "switch, link, node, outage or service", true},
	"node":      {"string", "Only jobs that ran on a node of this hostlist", true},
	"incident":  {"integer", "Only this incident's victims", true},
	"user":      {"string", "Only this user's jobs", false},
	"account":   {"string", "Only this account's jobs", false},
	"partition": {"string", "Only this partition's or queue's jobs", false},
	"name":      {"string", "Only jobs of this name", false},
	"state":     {"string", "Only this state, in the scheduler's word", false},
}
