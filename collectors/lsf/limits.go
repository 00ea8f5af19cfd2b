package lsf

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"inquest/internal/model"
)

const (
	kilobyte = 1 << 10
	megabyte = 1 << 20
	gigabyte = 1 << 30
)

// leastMegabytes is the least rusage[mem=N] that is taken for megabytes where the
// site's unit is not known. Below it, gigabytes are as likely.
const leastMegabytes = 1000

// limitPolicy is how a site means the numbers in -M and rusage[mem=]. The zero
// value knows nothing.
type limitPolicy struct {
	limitUnit, reservationUnit int64 // bytes
	perTask                    bool  // rusage counts for each task, rather than for each host
	// limitScope is what -M applies to, or empty if no lsf.conf was read.
	limitScope model.LimitScope
	cgroups    bool // they enforce -M, so that bsub -hl makes it a limit for each host
}

// policyFor takes LSF_UNIT_FOR_LIMITS, which may be unset.
func policyFor(unit string) limitPolicy {
	size := unitSize(unit)
	return limitPolicy{limitUnit: cmp.Or(size, kilobyte), reservationUnit: cmp.Or(size, megabyte)}
}

// readEnforcement takes the scope of -M from lsf.conf. Cgroups outrank LSF's own
// enforcement, and with neither, the operating system limits each process.
func (p *limitPolicy) readEnforcement(conf settings) {
	p.cgroups = strings.Contains(strings.ToLower(conf["LSB_RESOURCE_ENFORCE"]), "memory")
	p.limitScope = model.LimitPerTask
	if !p.cgroups && (conf.isOn("LSB_JOB_MEMLIMIT") || conf.isOn("LSB_MEMLIMIT_ENFORCE")) {
		p.limitScope = model.LimitPerJob
	}
}

// unitSize returns the bytes in "M", "GB" or "Gbytes", and 0 for anything else.
func unitSize(unit string) int64 {
	unit = strings.ToUpper(unit)
	for i, letter := range []string{"K", "M", "G", "T", "P", "E"} {
		if suffix, ok := strings.CutPrefix(unit, letter); ok && (suffix == "" || suffix == "B" || suffix == "BYTES") {
			return kilobyte << (10 * i)
		}
	}
	return 0
}

// quantity is a number with its optional unit and scope, such as "4GB/task".
type quantity struct {
	number float64
	unit   int64
	scope  string
}

var quantityText = regexp.MustCompile(`^\s*(\d+(?:\.\d*)?) ?([A-Za-z]*)(?:/(task|host|job))?`)

func parseQuantity(text string) quantity {
	match := quantityText.FindStringSubmatch(text)
	if match == nil {
		return quantity{}
	}
	number, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
	return quantity{number: number, unit: unitSize(match[2]), scope: match[3]}
}

// total is the quantity over a whole attempt, or 0 if that cannot be told.
func (q quantity) total(attempt *model.Attempt, unit int64, perTask bool) int64 {
	count := attempt.NodeCount
	switch {
	case q.scope == "job":
		count = 1
	case q.scope == "task", q.scope == "" && perTask:
		count = attempt.CPUs
	}
	total := q.number * float64(cmp.Or(q.unit, unit)) * float64(max(count, 1))
	if total >= math.MaxInt64 {
		return 0
	}
	return int64(total)
}

// reserved returns what the first rusage section reserves of a resource.
func (r *finishRecord) reserved(resource string) quantity {
	for _, requirement := range [...]string{r.effective, r.resources} {
		_, section, _ := strings.Cut(requirement, "rusage[")
		section, _, _ = strings.Cut(section, "]")
		for item := range strings.FieldsFuncSeq(section, func(c rune) bool { return c == ':' || c == ',' }) {
			if name, value, _ := strings.Cut(item, "="); strings.TrimSpace(name) == resource {
				return parseQuantity(value)
			}
		}
	}
	return quantity{}
}

// memoryRequest prefers the limit, which kills, to the reservation. No field holds
// the limit, so one given on bsub's command line is not seen.
func (r *finishRecord) memoryRequest(attempt *model.Attempt, policy limitPolicy) (int64, model.LimitScope) {
	text := directive(r.script, "-M")
	limit := parseQuantity(text)
	limit.scope = "job"
	if each := limit.total(attempt, policy.limitUnit, false); each > 0 {
		scope := r.limitScope(attempt, policy, each, strings.HasSuffix(text, "!"))
		limit.scope = string(scope)
		return limit.total(attempt, policy.limitUnit, false), scope
	}
	reservation, unit := r.reserved("mem"), policy.reservationUnit
	if unit == 0 && reservation.number >= leastMegabytes {
		unit = megabyte
	}
	return reservation.total(attempt, unit, policy.perTask), ""
}

// limitScope returns what the job's -M applies to. Where the site's settings are not known,
// a job that was killed just as all of its hosts together passed that figure shows it.
func (r *finishRecord) limitScope(attempt *model.Attempt, policy limitPolicy, limit int64, hard bool) model.LimitScope {
	peak := attempt.Memory.Peak
	switch {
	case policy.cgroups && hostLimitOption.Match(r.script):
		return model.LimitPerNode
	case hard && !policy.cgroups:
		return model.LimitPerJob
	case policy.limitScope != "":
		return policy.limitScope
	case r.reason == termMemLimit && peak >= limit && peak/3 < limit/2:
		return model.LimitPerJob
	default:
		return model.LimitPerNode
	}
}

var hostLimitOption = regexp.MustCompile(`#\s*BSUB\b[^;\n]*\s-hl\b`)

func (r *finishRecord) gpus(attempt *model.Attempt) int {
	return int(r.reserved("ngpus_physical").total(attempt, 1, false))
}
