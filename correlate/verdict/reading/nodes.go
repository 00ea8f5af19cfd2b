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

// firstNode is the node that the lead names or, failing that, the next to complain.
func (s *story) firstNode(lead *clue) string {
	if lead.match.Node != "" {
		return lead.match.Node
	}
	var first *clue
	for _, c := range s.clues {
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
func (s *story) suspects(lead *clue) []string {
	if s.blame(lead) != model.BlameSystem {
		return nil
	}
	for _, c := range s.agreeing(lead) {
		if peers := commonest(c.finding.Peers); len(peers) > 0 {
			return peers
		}
	}
	if lead.cause != model.CauseHardware && lead.cause != model.CauseGPUFault {
		return nil
	}
	// A broken part is reported by its own node.
	if nodes := commonest(lead.finding.Nodes); len(nodes) > 0 {
		return nodes
	}
	if node := s.firstNode(lead); node != "" {
		return []string{node}
	}
	return nil
}

// agreeing returns the lead, then the other clues and context for its cause.
func (s *story) agreeing(lead *clue) []*clue {
	return slices.DeleteFunc(slices.Concat(s.clues, s.harmless), func(c *clue) bool {
		return c != lead && (c.cause != lead.cause || c.recovered)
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
