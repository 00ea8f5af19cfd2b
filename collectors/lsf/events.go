package lsf

import (
	"maps"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

// The operations of a HOST_CTRL record.
const (
	hostOpen  = 1
	hostClose = 2
)

// maxRunningJobs bounds how many running jobs' hosts are remembered.
const maxRunningJobs = 2_000_000

// jobKey is a job, or one element of an array.
type jobKey struct {
	Job   int64 `json:"job"`
	Index int64 `json:"index,omitempty"`
}

// downtime is the beginning of a period out of service.
type downtime struct {
	Start   int64  `json:"start"`
	Comment string `json:"comment,omitempty"`
	By      string `json:"by,omitempty"`
	Witness jobKey `json:"witness,omitzero"` // the job that showed the host to be lost
}

// hostHistory turns lsb.events into node events. Its exported fields are the
// source's cursor. LSF repeats old records in each new file, and reading them
// again changes nothing.
type hostHistory struct {
	Closed map[string]downtime `json:"closed,omitempty"`
	Lost   map[string]downtime `json:"lost,omitempty"`
	// The times at which a host was last opened, and last seen to be reachable.
	Opened int64 `json:"opened,omitempty"`
	Found  int64 `json:"found,omitempty"`

	// firstHosts is the first host of each running job. It is too large for a cursor,
	// and need not survive a restart: bhosts shows the hosts that are lost later.
	firstHosts map[jobKey]string
	news       map[eventKey]model.NodeEvent
}

type eventKey struct {
	node  string
	start int64
}

// read takes one record, whose header has been read.
func (h *hostHistory) read(f *fields, head header) {
	switch at := model.Seconds(head.time); head.kind {
	case "HOST_CTRL":
		if c := readControl(f, head); f.err == nil {
			h.apply(c)
		}
	case "JOB_START":
		h.readStart(f, at)
	case "JOB_STATUS":
		h.readStatus(f, at)
	}
}

// control is a HOST_CTRL record.
type control struct {
	downtime
	operation int64
	host      string
}

func readControl(f *fields, head header) control {
	c := control{downtime: downtime{Start: model.Seconds(head.time)}, operation: f.integer("opCode"), host: f.text("host")}
	f.skipNumbers("userId", 1)
	c.By = safetext.Printable(f.text("userName"))
	if err := checkHostName(c.host); err != nil {
		f.fail("host", "%v", err)
	}
	optional := *f
	c.Comment = safetext.Printable(optional.text("ctrlComments"))
	return c
}

func (h *hostHistory) apply(c control) {
	current, closed := h.Closed[c.host]
	repeated := closed && c.Start < current.Start || c.operation == hostClose && c.Start < h.Opened
	if repeated || c.operation != hostOpen && c.operation != hostClose {
		return
	}
	if closed {
		h.report(closure(c.host, current), c.Start)
		delete(h.Closed, c.host)
	}
	if c.operation == hostOpen {
		h.Opened = max(h.Opened, c.Start)
		return
	}
	put(&h.Closed, c.host, c.downtime)
	h.report(closure(c.host, c.downtime), 0)
}

func (h *hostHistory) readStart(f *fields, at int64) {
	key := jobKey{Job: f.integer("jobId")}
	f.skipNumbers("jStatus, jobPid, jobPGid and hostFactor", 4)
	hosts := readAllocation(f)
	f.skipTexts("queuePreCmd", "queuePostCmd")
	f.skipNumbers("jFlags", 1)
	f.skipTexts("userGroup")
	if key.Index = f.integer("idx"); f.err != nil || len(hosts.names) == 0 {
		return
	}
	if len(h.firstHosts) < maxRunningJobs {
		put(&h.firstHosts, key, hosts.names[0])
	}
	h.markReachable(hosts.names[0], at)
}

// readStatus watches for UNKWN: LSF logs no record when a host goes down, but
// gives that status to the jobs whose first host it can no longer reach.
func (h *hostHistory) readStatus(f *fields, at int64) {
	key, status := jobKey{Job: f.integer("jobId")}, f.integer("jStatus")
	f.skipNumbers("reason, subreasons, cpuTime and endTime", 4)
	if f.integer("ru") != 0 {
		f.skipNumbers("lsfRusage", usageFields)
	}
	f.skipNumbers("exitStatus", 1)
	key.Index = f.integer("idx")
	host, known := h.hostOf(key)
	if f.err != nil || !known {
		return
	}
	if status&(statusDone|statusExit|statusPending) != 0 {
		delete(h.firstHosts, key)
	}
	if status&statusUnknown == 0 {
		h.markReachable(host, at)
	} else if _, lost := h.Lost[host]; !lost && at >= h.Found {
		put(&h.Lost, host, downtime{Start: at, Witness: key})
		h.report(loss(host, h.Lost[host]), 0)
	}
}

func (h *hostHistory) hostOf(key jobKey) (string, bool) {
	if host, known := h.firstHosts[key]; known {
		return host, true
	}
	for host, lost := range h.Lost {
		if lost.Witness == key {
			return host, true
		}
	}
	return "", false
}

// markReachable ends a host's outage: it is back, or the log stops mentioning it.
func (h *hostHistory) markReachable(host string, at int64) {
	if current, lost := h.Lost[host]; lost && at >= current.Start {
		h.report(loss(host, current), at)
		h.Found = max(h.Found, at)
		delete(h.Lost, host)
	}
}

func (h *hostHistory) report(event model.NodeEvent, end int64) {
	event.End = model.FromSeconds(end)
	put(&h.news, eventKey{event.Node, event.Start.Unix()}, event)
}

// take returns the events that began or ended since the last call, but for those
// that were over before since.
func (h *hostHistory) take(since time.Time) []model.NodeEvent {
	events := slices.DeleteFunc(slices.SortedFunc(maps.Values(h.news), compareEvents), func(event model.NodeEvent) bool {
		return !event.End.IsZero() && event.End.Before(since)
	})
	clear(h.news)
	return events
}

func put[K comparable, V any](into *map[K]V, key K, value V) {
	if *into == nil {
		*into = map[K]V{}
	}
	(*into)[key] = value
}
