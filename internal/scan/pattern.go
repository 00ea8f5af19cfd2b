package scan

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"inquest/internal/scan/backtrack"
	"inquest/internal/scan/prefilter"
	"inquest/internal/strictyaml"
)

// capture is a part of a message that a pattern can name.
type capture int

const (
	captureNode capture = iota
	capturePeer
	captureRank
	captureDevice
	captureBytes
	captureLimit
	captureJob
	captureTime
	captureDetail
	captureExit
	captureCount
)

func captureNames() []string {
	return []string{"node", "peer", "rank", "device", "bytes", "limit", "job", "time", "detail", "exit"}
}

// span is a part of a line. It is empty if nothing was captured.
type span struct{ start, end int32 }

func (s span) empty() bool           { return s.end <= s.start }
func (s span) of(line []byte) []byte { return line[s.start:max(s.start, s.end)] }

// captures holds a span for each capture.
type captures [captureCount]span

// pattern is one regular expression, known to be valid. Most never meet a line
// that holds their literals, so it is compiled only when one does.
type pattern struct {
	source  string
	need    prefilter.Need
	once    sync.Once
	program *compiled
}

func (p *pattern) compiled() *compiled {
	p.once.Do(func() { p.program = mustCompile(p.source) })
	return p.program
}

type compiled struct {
	groups   []capture // by the number of the group; -1 for an unnamed one
	hasCaret bool
	// readsAddresses says that it cares which digits follow a "0x".
	readsAddresses bool
	fast           *backtrack.Program
	general        func() *regexp.Regexp
}

func parsePattern(source string) (*pattern, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if source == "" {
		return nil, errors.New("an empty pattern would match every line")
	}
	for _, name := range tree.CapNames() {
		if name != "" && !slices.Contains(captureNames(), name) {
			return nil, fmt.Errorf("unknown capture %q; %s", name, strictyaml.Suggest(name, captureNames()))
		}
	}
	return &pattern{source: source, need: prefilter.NeedOf(tree)}, nil
}

// anyAddress finds the usual ways in which a pattern takes any hexadecimal number.
var anyAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`0x(?:\\[wS]|\.|\[(?:0-9|\\d|a-f|A-F){2,3}\]|\[\[:xdigit:\]\]|$)`)
})

func mustCompile(source string) *compiled {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		panic(err)
	}
	c := &compiled{
		hasCaret:       hasCaret(tree),
		readsAddresses: strings.Count(strings.ToLower(source), "0x") > len(anyAddress().FindAllString(source, -1)),
		fast:           backtrack.Compile(tree),
		general:        sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) }),
	}
	for _, name := range tree.CapNames() {
		c.groups = append(c.groups, capture(slices.Index(captureNames(), name)))
	}
	return c
}

// mustParsePatterns is for the scanner's own patterns.
func mustParsePatterns(sources ...string) []*pattern {
	patterns := make([]*pattern, len(sources))
	for i, source := range sources {
		var err error
		if patterns[i], err = parsePattern(source); err != nil {
			panic(err)
		}
	}
	return patterns
}

func hasCaret(re *syntax.Regexp) bool {
	return re.Op == syntax.OpBeginText || re.Op == syntax.OpBeginLine || slices.ContainsFunc(re.Sub, hasCaret)
}
