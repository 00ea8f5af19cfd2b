package pending

import (
	"cmp"
	"io"
	"regexp"
	"strings"
)

// Limits holds the limits of each association and QOS that are set, with what is in use of them.
type Limits map[limitOwner]*limitSet

// limitOwner is an association, a QOS, or one user or account within a QOS.
type limitOwner struct{ qos, account, user, partition string }

type limitSet struct {
	title  string
	parent string                  // the account above an association
	values map[string][]limitValue // by Slurm's key, such as GrpTRES
}

type limitValue struct {
	resource    string // empty unless the key is for trackable resources
	value, used int64
}

// perMember matches a QOS's limits for one account or user: physics={…}, 61001={…} or alice(61001)={…}.
var perMember = regexp.MustCompile(`(\S+)=\{([^}]*)\}`)

// ReadLimits reads `scontrol --oneliner show assoc_mgr flags=assoc,qos`.
func ReadLimits(output io.Reader) (Limits, error) {
	limits := Limits{}
	return limits, eachRecord(output, func(line string, v map[string]string) {
		switch {
		case strings.HasPrefix(line, "ClusterName="):
			owner := limitOwner{account: text(v["Account"]), user: withoutID(v["UserName"]), partition: text(v["Partition"])}
			set := newLimitSet("account "+owner.account, line)
			if set.parent = withoutID(v["ParentAccount"]); owner.user != "" {
				set.title, set.parent = "user "+owner.user+" in account "+owner.account, owner.account
			}
			limits[owner] = set
		case strings.HasPrefix(line, "QOS="):
			qos := withoutID(v["QOS"])
			own, members, _ := strings.Cut(line, "Account Limits")
			accounts, users, _ := strings.Cut(members, "User Limits")
			limits[limitOwner{qos: qos}] = newLimitSet("QOS "+qos, own)
			for _, member := range perMember.FindAllStringSubmatch(accounts, -1) {
				limits[limitOwner{qos: qos, account: text(member[1])}] = newLimitSet("QOS "+qos, member[2])
			}
			for _, member := range perMember.FindAllStringSubmatch(users, -1) {
				uid := strings.TrimSuffix(member[1][strings.IndexByte(member[1], '(')+1:], ")")
				limits[limitOwner{qos: qos, user: text(uid)}] = newLimitSet("QOS "+qos, member[2])
			}
		}
	})
}

// withoutID reads "alice(61001)".
func withoutID(value string) string {
	name, _, _ := strings.Cut(value, "(")
	return text(name)
}

// newLimitSet reads words such as GrpJobs=4(1), MaxWallPJ=60 and GrpTRES=cpu=8(2),mem=N(400), where N is no limit.
func newLimitSet(title, words string) *limitSet {
	set := &limitSet{title: title}
	for word := range strings.FieldsSeq(words) {
		key, list, _ := strings.Cut(word, "=")
		if !strings.HasPrefix(key, "Grp") && !strings.HasPrefix(key, "Max") && !strings.HasPrefix(key, "Min") {
			continue
		}
		for item := range strings.SplitSeq(list, ",") {
			at := strings.IndexByte(item, '=')
			value, used, _ := strings.Cut(item[at+1:], "(")
			if value == "" || value[0] < '0' || value[0] > '9' {
				continue
			}
			if set.values == nil {
				set.values = map[string][]limitValue{}
			}
			key = strings.Clone(key)
			set.values[key] = append(set.values[key], limitValue{text(item[:max(at, 0)]), leadingNumber(value), leadingNumber(used)})
		}
	}
	return set
}

// maxDepth bounds a walk up the accounts.
const maxDepth = 32

// ofAssociation returns the limits of a job's association, and then of each account above it.
func (l Limits) ofAssociation(r *Row) (sets []*limitSet) {
	set := cmp.Or(l[limitOwner{account: r.Account, user: r.User, partition: r.Partition}], l[limitOwner{account: r.Account, user: r.User}])
	for set = cmp.Or(set, l[limitOwner{account: r.Account}]); set != nil && len(sets) < maxDepth; set = l[limitOwner{account: set.parent}] {
		sets = append(sets, set)
	}
	return sets
}

// ofQOS returns a QOS's limits on the job itself, on its user and on its account.
func (l Limits) ofQOS(qos string, r *Row) []*limitSet {
	if qos == "" {
		return nil
	}
	return []*limitSet{l[limitOwner{qos: qos}], l[limitOwner{qos: qos, user: r.UID}], l[limitOwner{qos: qos, account: r.Account}]}
}
