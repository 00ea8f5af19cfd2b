package reading

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"inquest/internal/model"
)

// maxSuspects keeps a fault that every node reports from accusing them all.
const maxSuspects = 4

// firstNode is the node that the best candidate names or, failing that, the next to complain.
func (a *assessment) firstNode(best *candidate) string {
	if best.match.Node != "" {
		return best.match.Node
	}
	var first *candidate
	for _, c := range a.candidates {
		if c.match.Node != "" && !c.recovered && !c.is(model.RoleEnding) && (first == nil || c.precedes(first)) {
			first = c
		}
	}
	if first == nil {
		return ""
	}
	return first.match.Node
}

// suspects are named only for faults of the system: the node of a rank that
// crashed has done nothing wrong.
func (a *assessment) suspects(best *candidate) []string {
	if a.blame(best) != model.BlameSystem {
		return nil
	}
	for _, c := range a.agreeing(best) {
		if peers := commonest(c.finding.Peers); len(peers) > 0 {
			return peers
		}
	}
	if best.cause != model.CauseHardware && best.cause != model.CauseGPUFault {
		return nil
	}
	// A broken part is reported by its own node.
	if nodes := commonest(best.finding.Nodes); len(nodes) > 0 {
		return nodes
	}
	if node := a.firstNode(best); node != "" {
		return []string{node}
	}
	return nil
}

// agreeing returns the best candidate, then the other candidates and context for its cause.
func (a *assessment) agreeing(best *candidate) []*candidate {
	return slices.DeleteFunc(slices.Concat(a.candidates, a.harmless), func(c *candidate) bool {
		return c != best && (c.cause != best.cause || c.recovered)
	})
}

// commonest returns the hosts and addresses named over half as often as the most named one.
func commonest(tallies []model.Tally) []string {
	var names []string
	for _, tally := range tallies {
		if 2*tally.Count > tallies[0].Count && !isRank(tally.Name) {
			names = append(names, tally.Name)
		}
	}
	if len(names) > maxSuspects {
		return nil
	}
	return names
}

func isRank(peer string) bool {
	_, err := strconv.Atoi(peer)
	return err == nil
}

// isAddress knows IP addresses, and LIDs such as "dlid=23" and "lid 23".
func isAddress(peer string) bool {
	_, err := netip.ParseAddr(peer)
	return err == nil || strings.ContainsAny(peer, "= ")
}
