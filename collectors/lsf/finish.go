package lsf

import (
	"strings"
	"time"
)

// The bits of a job's status, and of its submit options.
const (
	statusPending    = 0x01
	statusExit       = 0x20
	statusDone       = 0x40
	statusPostFailed = 0x100
	statusUnknown    = 0x10000

	optionNamed       = 0x01
	optionExclusive   = 0x40
	optionInteractive = 0x4000000
)

// usageFields is how many numbers of getrusage(2) a record holds.
const usageFields = 19

// finishRecord holds the fields that are used of a JOB_FINISH record.
type finishRecord struct {
	job, index         int64
	uid                int64
	options, status    int64
	submit, start, end time.Time
	user, queue        string
	name, project      string
	resources          string // as asked for
	ownPreExec         bool
	cwd, out, errors   string
	hosts              allocation
	processors         int64
	// script may hold secrets: it is searched for #BSUB lines, and never kept.
	script         []byte
	waitStatus     int64
	peakKB         int64
	additionalInfo string
	reason         int64

	finishTail
}

// finishTail is what LSF 9 and 10 append.
type finishTail struct {
	runLimit  int64  // seconds
	effective string // the resources, merged with those of the queue
	outDir    string
	ranges    []indexRange // the elements that a record with index -1 stands for
}

type indexRange struct{ first, last, step int64 }

// readFinish reads what follows the header. Every version only appends fields, so
// those of LSF 6 must be there, and later ones are taken if they fit.
func readFinish(f *fields, head header) finishRecord {
	r := finishRecord{end: head.time}
	r.job, r.uid, r.options = f.integer("jobId"), f.integer("userId"), f.integer("options")
	r.processors, r.submit = f.integer("numProcessors"), f.time("submitTime")
	f.skipNumbers("beginTime", 1)
	f.skipNumbers("termTime", 1)
	r.start = f.time("startTime")
	r.user, r.queue, r.resources = f.text("userName"), f.text("queue"), f.text("resReq")
	f.skipTexts("dependCond")
	r.ownPreExec = len(f.raw("preExecCmd")) > 0
	f.skipTexts("fromHost")
	r.cwd = f.text("cwd")
	f.skipTexts("inFile")
	r.out, r.errors = f.text("outFile"), f.text("errFile")
	f.skipTexts("jobFile")
	for range f.count("numAskedHosts") {
		f.skipTexts("askedHosts")
	}
	r.hosts = readAllocation(f)
	r.status = f.integer("jStatus")
	f.skipNumbers("hostFactor", 1)
	r.name, r.script = f.text("jobName"), f.raw("command")
	f.skipNumbers("lsfRusage", usageFields)
	f.skipTexts("mailUser")
	r.project, r.waitStatus = f.text("projectName"), f.integer("exitStatus")
	f.skipNumbers("maxNumProcessors", 1)
	f.skipTexts("loginShell", "timeEvent")
	r.index, r.peakKB = f.integer("idx"), f.integer("maxRMem")
	f.skipNumbers("maxRSwap", 1)
	f.skipTexts("inFileSpool", "commandSpool", "rsvId")
	if !strings.HasPrefix(head.version, "5.") {
		f.skipTexts("sla")
		f.skipNumbers("exceptMask", 1)
		r.additionalInfo, r.reason = f.text("additionalInfo"), f.integer("exitInfo")
		f.skipTexts("warningAction") // shows that exitInfo was not cut short
		r.finishTail = readTail(*f)
	}
	r.validate(f)
	return r
}

func (r *finishRecord) validate(f *fields) {
	switch {
	case r.job <= 0:
		f.fail("jobId", "%d is no job's number", r.job)
	case r.end.IsZero():
		f.fail("eventTime", "it is not set")
	case r.status&(statusDone|statusExit) == 0 || r.status < 0:
		f.fail("jStatus", "%d is neither DONE nor EXIT", r.status)
	}
}

// readTail returns nothing if the fields do not fit, as in LSF 7 and lsb.stream.
func readTail(f fields) finishTail {
	f.skipNumbers("warningTimePeriod", 1)
	f.skipTexts("chargedSAAP", "licenseProject", "app", "postExecCmd")
	f.skipNumbers("runtimeEstimation", 1)
	f.skipTexts("jobGroupName", "requeueEvalues")
	f.skipNumbers("options2", 1)
	f.skipTexts("resizeNotifyCmd")
	f.skipNumbers("lastResizeTime", 1)
	f.skipTexts("rsvId", "jobDescription")
	for range 2 * f.count("submitEXT") {
		f.next("submitEXT")
	}
	// Real records give five numbers for each host, and the manual four.
	for _, width := range []int{5, 4} {
		if tail, ok := readHostTail(f, width); ok {
			return tail
		}
	}
	return finishTail{}
}

func readHostTail(f fields, width int) (tail finishTail, ok bool) {
	for range f.count("numHostRusage") {
		f.next("hostRusage")
		f.skipNumbers("hostRusage", width)
	}
	tail.runLimit = f.integer("runLimit")
	f.skipNumbers("options3 and avgMem", 2)
	tail.effective = f.text("effectiveResReq")
	f.skipTexts("srcCluster")
	f.skipNumbers("srcJobId", 1)
	f.skipTexts("dstCluster")
	f.skipNumbers("dstJobId and forwardTime", 2)
	f.skipTexts("flowId")
	f.skipNumbers("acJobWaitTime and totalProvisionTime", 2)
	tail.outDir = f.text("outdir")
	if f.err != nil {
		return finishTail{}, false
	}
	tail.ranges = readRanges(f)
	return tail, true
}

func readRanges(f fields) []indexRange {
	f.skipNumbers("runTime", 1)
	f.skipTexts("subcwd")
	for range 2 * f.count("numNetwork") {
		f.next("networkAlloc")
	}
	f.skipTexts("affinity")
	f.skipNumbers("energy", 5)
	for range f.count("numAllocSlots") {
		f.skipTexts("allocSlots")
	}
	f.skipNumbers("ineligiblePendTime", 1)
	var ranges []indexRange
	for range f.count("indexRangeCnt") {
		ranges = append(ranges, indexRange{f.integer("start"), f.integer("end"), f.integer("step")})
	}
	if f.err != nil {
		return nil
	}
	return ranges
}
