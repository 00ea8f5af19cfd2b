package pending

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"inquest/internal/model"
)

// limitReason takes apart a reason such as QOSMaxCpuMinutesPerJobLimit, AssocGrpGRES or MaxJobsPerAccount.
var limitReason = regexp.MustCompile(`^(QOS|Assoc)?(Grp|Max|Min)(?i:(Cpu|Memory|Mem|Node|GRES|Billing|License|Energy|BB|Unknown|Jobs|Wall))` +
	`(?:Duration)?(RunMinutes|Minutes)?(?:Per(Job|User|Node|Account))?(?:Limit|NotSatisfied)?$`)

// limitRule is the kind of limit that a reason names.
type limitRule struct {
	association bool
	key, name   string // as assoc_mgr and as sacctmgr spell it
	resource    string // or how the resource's name begins
	// reason is the wait's, unless the limit's value says otherwise.
	reason                    model.DelayReason
	minutes, perNode, minimum bool
}

var resourceNames = map[string]string{
	"cpu": model.ResourceCPUs, "memory": model.ResourceMemory, "mem": model.ResourceMemory, "node": model.ResourceNodes, "gres": "gres/",
	"billing": "billing", "license": "license/", "energy": "energy", "bb": "bb/", "jobs": model.ResourceJobs, "wall": model.ResourceTime,
}

func parseLimitReason(reason string) *limitRule {
	match := limitReason.FindStringSubmatch(reason)
	if match == nil {
		return nil
	}
	bound, span, per := match[2], match[4], match[5]
	rule := &limitRule{
		association: match[1] == "Assoc", resource: resourceNames[strings.ToLower(match[3])], reason: model.DelayLimit,
		minutes: span != "", perNode: per == "Node", minimum: bound == "Min",
	}
	if rule.minimum {
		per = "Job"
	}
	what := cmp.Or(map[string]string{model.ResourceJobs: "Jobs", model.ResourceTime: "Wall"}[rule.resource], "TRES")
	rule.name = bound + what + strings.Replace(span, "Minutes", "Mins", 1)
	if rule.key = rule.name; per != "" {
		rule.key, rule.name = rule.key+"P"+per[:1], rule.name+"Per"+per
	}
	switch {
	case per == "Job" || per == "Node":
		rule.reason = model.DelayOverLimit
	case span == "Minutes" || what == "Wall":
		rule.reason = model.DelayAllocationSpent
	}
	return rule
}

// limited explains any reason that is left: a limit, or else one that we do not know.
func (e *Explainer) limited(r *Row) model.Wait {
	rule, known := e.rules[r.Reason]
	if !known {
		rule = parseLimitReason(r.Reason)
		e.rules[strings.Clone(r.Reason)] = rule
	}
	if rule == nil {
		return model.Wait{Reason: model.DelayOther}
	}
	wait := model.Wait{Reason: rule.reason}
	limits, err := e.limits()
	if rule.association {
		wait.Limit = rule.tightest(limits.ofAssociation(r), r)
	} else {
		partitions, _ := e.partitions() // without them, only the job's own QOS is looked at
		wait.Limit = rule.tightest(append(limits.ofQOS(partitions[r.Partition].qos, r), limits.ofQOS(r.QOS, r)...), r)
	}
	switch limit := wait.Limit; {
	case limit == nil:
		if wait.Unchecked = "the limit's value is not among those that scontrol shows"; err != nil {
			wait.Unchecked = "the limit's value could not be read: " + err.Error()
		}
		if wait.Reason.Blocks() && !rule.association {
			return e.unlessElsewhere(r, wait) // it may be one partition's QOS
		}
	case rule.reason == model.DelayLimit && limit.Violated():
		wait.Reason = model.DelayOverLimit
	case rule.reason == model.DelayAllocationSpent && limit.Request > 0 && limit.Used+limit.Request <= limit.Value:
		wait.Reason = model.DelayLimit // the rest is set aside for running jobs, which may not need it
	}
	return wait
}

// tightest returns the first limit that the job breaks alone, or else with what is in use, or else the first that is set.
func (rule *limitRule) tightest(sets []*limitSet, r *Row) *model.Limit {
	var best model.Limit
	bestRank := 0
	for _, set := range sets {
		if set == nil {
			continue
		}
		for _, v := range set.values[rule.key] {
			resource := cmp.Or(v.resource, rule.resource)
			if !strings.HasPrefix(resource, rule.resource) {
				continue
			}
			limit := model.Limit{
				Name: rule.name, Owner: set.title, Resource: resource, Minutes: rule.minutes, PerNode: rule.perNode, Minimum: rule.minimum,
				Value: v.value, Used: v.used, Request: rule.request(resource, r),
			}
			rank := 1
			if limit.Violated() {
				rank = 3
			} else if limit.Used+max(limit.Request, 1) > limit.Value && !limit.Minimum {
				rank = 2
			}
			if rank > bestRank {
				best, bestRank = limit, rank
			}
		}
	}
	// A limit on each job that this one does not break is not the one that Slurm means.
	if bestRank == 0 || rule.reason == model.DelayOverLimit && bestRank < 3 && best.Request > 0 {
		return nil
	}
	return &best
}

func (rule *limitRule) request(resource string, r *Row) int64 {
	switch {
	case resource == model.ResourceJobs:
		return 1
	case resource == model.ResourceTime:
		return minutes(r.TimeLimit)
	case rule.minutes:
		return min(r.amount(resource), math.MaxInt32) * minutes(r.TimeLimit)
	case rule.perNode:
		nodes := max(r.amount(model.ResourceNodes), 1)
		return (r.amount(resource) + nodes - 1) / nodes
	default:
		return r.amount(resource)
	}
}
