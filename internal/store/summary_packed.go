package store

import "inquest/internal/model"

// packedSummary is a Summary in columns, which decode several times as fast as a map.
type packedSummary struct {
	Words []string
	// Keys has keysPerGroup numbers for each group, and Seconds has secondsPerGroup.
	Keys    []int
	Seconds []float64
}

const keysPerGroup, secondsPerGroup = 8, 4

func (s Summary) packed() *packedSummary {
	p, places := new(packedSummary), map[string]int{}
	word := func(text string) int {
		if _, known := places[text]; !known {
			places[text], p.Words = len(p.Words), append(p.Words, text)
		}
		return places[text]
	}
	for g, u := range s {
		p.Keys = append(p.Keys, word(g.Account), word(g.Partition), word(string(g.Cause)), word(string(g.Blame)), g.Size, int(bit(g.Unread, 1)), u.Jobs, u.Tasks)
		p.Seconds = append(p.Seconds, u.RunSeconds, u.NodeSeconds, u.WholeNodeSeconds, u.GPUSeconds)
	}
	return p
}

// summaryMerger adds packed summaries to a Summary. It finds groups by the numbers
// of their words, since hashing the words of each group would be most of a year's report.
type summaryMerger struct {
	summary Summary
	words   map[string]int32
	sums    map[[6]int32]*Usage
}

func (m *summaryMerger) add(p *packedSummary) {
	numbers := make([]int32, len(p.Words))
	for i, word := range p.Words {
		if m.words[word] == 0 {
			m.words[word] = int32(len(m.words) + 1)
		}
		numbers[i] = m.words[word]
	}
	for k, t := p.Keys, p.Seconds; len(k) > 0; k, t = k[keysPerGroup:], t[secondsPerGroup:] {
		key := [6]int32{numbers[k[0]], numbers[k[1]], numbers[k[2]], numbers[k[3]], int32(k[4]), int32(k[5])}
		sum := m.sums[key]
		if sum == nil {
			sum = m.summary.of(Group{Account: p.Words[k[0]], Partition: p.Words[k[1]], Cause: model.Cause(p.Words[k[2]]), Blame: model.Blame(p.Words[k[3]]), Size: k[4], Unread: k[5] != 0})
			m.sums[key] = sum
		}
		sum.Add(Usage{Jobs: k[6], Tasks: k[7], RunSeconds: t[0], NodeSeconds: t[1], WholeNodeSeconds: t[2], GPUSeconds: t[3]})
	}
}
