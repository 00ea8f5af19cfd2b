package scan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"inquest/internal/model"
)

func outputExamples(c *Catalogue) []string {
	var lines []string
	for _, r := range c.rules {
		if r.Medium == model.MediumOutput {
			lines = append(append(lines, r.Examples.Match...), r.Examples.NoMatch...)
		}
	}
	return lines
}

// plainClaims is what the prefilter, the backtracker and the cache must agree
// with: every rule in turn, by package regexp.
func plainClaims(m *matcher, line []byte) []string {
	var prefixed captures
	renaming := lineMatcher{line: line, starts: skipPrefixes(line, &prefixed)}
	renaming.prefixed = prefixed
	renaming.restoreStepdName()
	line, starts := renaming.line, renaming.starts
	find := func(p *pattern) (int, []int) {
		if places := p.compiled().general().FindSubmatchIndex(line[starts.message:]); places != nil && p.compiled().hasCaret {
			return starts.message, places
		}
		return starts.tagged, p.compiled().general().FindSubmatchIndex(line[starts.tagged:])
	}
	var claims []string
	for i, tier := 0, 0; i < len(m.patterns) && (claims == nil || m.patterns[i].tier == tier); i++ {
		candidate := m.patterns[i]
		from, places := find(candidate.pattern)
		if places == nil {
			continue
		}
		i, tier = candidate.nextRule-1, candidate.tier
		excepted := slices.ContainsFunc(candidate.rule.unless, func(p *pattern) bool { _, places := find(p); return places != nil })
		if !excepted && candidate.rule.mark == noMark {
			claims = append(claims, describe(newClaim(&candidate, from, places, prefixed)))
		}
	}
	return claims
}

func describe(c claim) string { return fmt.Sprint(c.rule.ID, c.start, c.found) }

func checkAgainstRegexp(t *testing.T, p *lineMatcher, line []byte) {
	t.Helper()
	var got []string
	for _, c := range p.examine(line).claims {
		got = append(got, describe(c))
	}
	if want := plainClaims(p.matcher, line); !slices.Equal(got, want) {
		t.Errorf("%q:\n got %v\nwant %v", line, got, want)
	}
}

func TestEveryExampleIsClaimedAsRegexpWould(t *testing.T) {
	catalogue := must(t, loadBuiltIn)
	p, random := catalogue.matchers[model.MediumOutput]().newLineMatcher(), rand.New(rand.NewPCG(1, 1))
	for i, example := range outputExamples(catalogue) {
		line := trimEnd([]byte(example))
		for range 2 * maxMisses { // so that it is remembered
			p.examine(line)
		}
		// Another digit must get its own answer, where a pattern cares.
		if at := random.IntN(len(line) + 1); i%2 == 0 {
			if distance := strings.IndexAny(string(line[at:]), "0123456789"); distance >= 0 {
				line[at+distance] = byte('0' + random.IntN(10))
			}
		}
		if i%3 == 0 { // the plain way is slow
			checkAgainstRegexp(t, p, line)
		}
	}
}

func TestRememberedLinesDifferOnlyInNumbersThatNoRuleReads(t *testing.T) {
	var text strings.Builder
	for rank := range 50 {
		fmt.Fprintf(&text, "%d: completion with status 13\n%d: bad pointer 0x%08x\n", rank+10, rank+10, rank*0x1234567)
	}
	text.WriteString("77: completion with status 12\n78: bad pointer 0xdeadbeef\n")
	if got, want := outline(scanText(t, text.String())), "status×2@101"; got != want {
		t.Errorf("found %q; want %q", got, want)
	}
}

func TestLinesWithOtherNumbersAreRecalled(t *testing.T) {
	p := must(t, loadFixtures).matchers[model.MediumOutput]().newLineMatcher()
	for range 2 * maxMisses {
		p.examine([]byte("[n01:1234] cannot allocate 100 bytes at 0x7f00aa11bb22"))
	}
	for line, want := range map[string]bool{
		"[n99:8765] cannot allocate 942 bytes at 0x55e3c0ffee00": true,
		"[n99:8765] cannot allocate 9:2 bytes at 0x55e3c0ffee00": false,
		"[n99:8765] cannot allocate 942 bytes at 0x55e3c0ffeg00": false,
		"[n99:8765] cannot allocate 942 bites at 0x55e3c0ffee00": false,
	} {
		if known, _ := p.cache.lookUp([]byte(line)); (known != nil) != want {
			t.Errorf("%q: recalled is %v", line, !want)
		}
	}
}

func FuzzExamine(f *testing.F) {
	f.Add("12: completion with status 12", "13: completion with status 13")
	f.Add("[n01:1] link to n02 is down", "[n03:2] link to n04 is down")
	m := must(f, loadFixtures).matchers[model.MediumOutput]()
	f.Fuzz(func(t *testing.T, remembered, line string) {
		// Lines hold no newline; and only ASCII is folded, not the long s or the Kelvin sign.
		if strings.ContainsAny(remembered+line, "\n\u017f\u212a") {
			return
		}
		p := m.newLineMatcher()
		for range 2 * maxMisses {
			p.examine([]byte(remembered))
		}
		checkAgainstRegexp(t, p, []byte(line))
	})
}
