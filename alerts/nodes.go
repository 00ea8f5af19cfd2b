package alerts

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	// A group takes in further nodes with its reason for groupOpenFor. Within
	// that time at most maxGroups are opened, and one more for all other reasons.
	groupOpenFor = 10 * time.Minute
	maxGroups    = 4
	// criticalNodes is the size at which a group is critical.
	criticalNodes = 16

	groupMixed       = "mixed"
	groupMaintenance = "maintenance"
)

func (p *pass) planNodes(ctx context.Context) error {
	pending := hostlist.NewSet(slices.Collect(maps.Keys(p.out))...)
	for name := range p.folded {
		delete(pending, name)
	}
	for _, group := range p.firing(model.AlertNodes) {
		members := p.stillOut(group)
		own := slices.DeleteFunc(slices.Clone(members), func(name string) bool { return !pending.Has(name) })
		if len(own) == 0 {
			p.closeGroup(group, members)
			continue
		}
		group.Nodes = hostlist.Compress(own)
		for _, name := range own {
			delete(pending, name)
		}
	}

	windows, err := p.Store.Maintenance(ctx, p.now, p.now)
	if err != nil {
		return err
	}
	p.groupWhenDue(p.byGroupKey(pending, windows))
	for _, group := range p.firing(model.AlertNodes) {
		p.describeGroup(group)
		p.rateGroup(group)
	}
	return nil
}

func (p *pass) stillOut(group *trackedAlert) []string {
	return slices.DeleteFunc(hostlist.Names(group.Nodes), func(name string) bool {
		_, out := p.out[name]
		return !out
	})
}

// Reasons that differ only in numbers, such as a job's id or a time, are one reason.
var digits = regexp.MustCompile(`[0-9]+`)

// byGroupKey sorts nodes by why they are out, and leaves out those that raise no alert.
func (p *pass) byGroupKey(nodes hostlist.Set, windows []model.Maintenance) map[string][]string {
	everywhere, planned := false, hostlist.NewSet()
	for _, window := range windows {
		everywhere = everywhere || window.Nodes == ""
		planned.Add(hostlist.Names(window.Nodes)...)
	}
	groups := map[string][]string{}
	for _, name := range nodes.Sorted() {
		node := p.out[name]
		groupKey := "reason " + digits.ReplaceAllString(clip(node.Reason, maxLine), "0")
		if everywhere || planned.Has(name) || node.Class.Planned() {
			groupKey = groupMaintenance
		}
		if groupKey != groupMaintenance || p.Config.Maintenance {
			groups[groupKey] = append(groups[groupKey], name)
		}
	}
	return groups
}

// groupWhenDue gives waiting nodes their alerts, once the first has waited long enough.
func (p *pass) groupWhenDue(groups map[string][]string) {
	if len(groups) == 0 {
		p.next.NodesAt = time.Time{}
		return
	}
	if p.next.NodesAt.IsZero() {
		p.next.NodesAt = p.now
	}
	if !p.flush && !p.waited(p.next.NodesAt, p.Config.GroupWait.Std()) {
		return
	}
	p.next.NodesAt = time.Time{}
	largestFirst := func(a, b string) int { return cmp.Or(len(groups[b])-len(groups[a]), cmp.Compare(a, b)) }
	for _, groupKey := range slices.SortedFunc(maps.Keys(groups), largestFirst) {
		nodes := groups[groupKey]
		group := p.groupFor(groupKey, nodes[0])
		group.Nodes = hostlist.Compress(append(hostlist.Names(group.Nodes), nodes...))
		group.meta.Members = hostlist.Compress(union(hostlist.Names(group.meta.Members), nodes))
		group.meta.Joined = true
	}
}

// groupFor returns the group that takes nodes with a key, and opens it if there is none.
func (p *pass) groupFor(groupKey, firstNode string) *trackedAlert {
	recent := map[string]*trackedAlert{}
	for _, group := range p.firing(model.AlertNodes) {
		if !p.waited(group.OpenedAt, groupOpenFor) {
			recent[group.meta.Group] = group
		}
	}
	if recent[groupKey] == nil && len(recent) >= maxGroups && groupKey != groupMaintenance {
		groupKey = groupMixed
	}
	if group := recent[groupKey]; group != nil {
		return group
	}
	group := p.open(model.AlertNodes, firstNode, p.now)
	group.meta.Group = groupKey
	return group
}

// rateGroup sets a group's severity, and decides whether to notify. New nodes are
// always reported, but at once only if the group has doubled.
func (p *pass) rateGroup(group *trackedAlert) {
	size := countNodes(group.Nodes)
	switch {
	case group.meta.Group == groupMaintenance:
	case size >= criticalNodes:
		group.raise(model.AlertCritical)
	default:
		group.raise(model.AlertWarning)
	}
	if group.meta.Joined && (p.flush || size >= 2*group.meta.NotifiedNodes || p.waited(group.meta.NotifiedAt, repeatAfter)) {
		group.worsen()
	}
}
