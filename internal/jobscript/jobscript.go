// Package jobscript finds the files to which a job's shell script sends output.
// It runs nothing, so it finds only the paths that the text and the job's record determine.
package jobscript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"inquest/internal/model"
)

const (
	// MaxSize is how much of a script is looked at.
	MaxSize = 64 << 10
	// maxBrackets bounds how deep the parser can recurse.
	maxBrackets = 4000
)

// Logs returns the logs that a script writes when it runs as that attempt, in dir.
func Logs(script string, attempt *model.Attempt, dir string) []model.LogPath {
	script = script[:min(len(script), MaxSize)]
	if !strings.Contains(script, ">") || strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		return nil
	}
	s := shell{variables: environment(attempt, dir)}
	// The shell too runs what comes before a syntax error, and takes a comment in any encoding.
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(strings.ToValidUTF8(script, "?"))) {
		if err == nil { // the sequence ends by itself at an error, and panics if it is left early
			syntax.Walk(statement, s.visit)
		}
	}
	return s.logs.Files
}

// shell is what is known of the running script. A variable that is not known is absent.
type shell struct {
	variables map[string]string
	logs      model.LogPaths
}

func (s *shell) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		s.redirect(node.Redirs)
	case *syntax.Assign:
		if node.Name != nil && !node.Naked {
			value, known := s.expand(node.Value)
			s.set(node.Name.Value, value, known && !node.Append && node.Array == nil && node.Index == nil)
		}
		return false
	case *syntax.WordIter:
		s.set(node.Name.Value, "", false)
	case *syntax.CallExpr:
		s.changeDirectory(node.Args)
	case *syntax.Subshell:
		dir, known := s.variables["PWD"]
		for _, statement := range node.Stmts {
			syntax.Walk(statement, s.visit)
		}
		s.set("PWD", dir, known)
		return false
	case *syntax.Word:
		return false
	}
	return true
}

func (s *shell) set(name, value string, known bool) {
	if delete(s.variables, name); known {
		s.variables[name] = value
	}
}

func (s *shell) changeDirectory(args []*syntax.Word) {
	if len(args) > 0 && slices.Contains([]string{"cd", "pushd", "popd"}, args[0].Lit()) {
		dir, known := s.resolve(args[len(args)-1])
		s.set("PWD", dir, known && len(args) > 1 && args[1].Lit() != "-")
	}
}

// logName tells a log from the data that many programs write to standard output.
var logName = regexp.MustCompile(`(?i)(?:^|[._-])(?:logs?|out|output|err|errors?|stdout|stderr|lis|lst|o|e)(?:[._-]?\d[\d._-]*)?(?:\.txt)?$|^(?:log|out|output)\.`)

// redirect notes where standard error goes, and standard output if that is named like a log.
func (s *shell) redirect(redirects []*syntax.Redirect) {
	joined := slices.ContainsFunc(redirects, func(r *syntax.Redirect) bool { return r.Op == syntax.DplOut && descriptor(r) == "2" })
	for _, r := range redirects {
		both := r.Op == syntax.RdrAll || r.Op == syntax.AppAll || r.Op == syntax.DplOut && r.N == nil && strings.Trim(r.Word.Lit(), "0123456789-") != ""
		if !both && r.Op != syntax.RdrOut && r.Op != syntax.AppOut && r.Op != syntax.RdrClob {
			continue
		}
		file, known := s.resolve(r.Word)
		isLog := both || descriptor(r) == "2" || descriptor(r) == "1" && (joined || logName.MatchString(path.Base(file)))
		if !known || !isLog || strings.HasPrefix(file, "/dev/") || strings.HasPrefix(file, "/proc/") {
			continue
		}
		kind := model.LogRedirect
		if r.Op == syntax.AppOut || r.Op == syntax.AppAll {
			kind = model.LogAppend
		}
		s.logs.Add(model.LogPath{Path: file, Kind: kind})
	}
}

func descriptor(r *syntax.Redirect) string {
	if r.N == nil {
		return "1"
	}
	return r.N.Value
}

// resolve makes a path absolute, or begin with "~". It leaves ".." to the filesystem, where links may lie.
func (s *shell) resolve(word *syntax.Word) (string, bool) {
	name, known := s.expand(word)
	if !known || name == "" || path.IsAbs(name) || name == "~" || strings.HasPrefix(name, "~/") {
		return name, known && name != ""
	}
	dir, known := s.variables["PWD"]
	name = strings.TrimSuffix(dir, "/") + "/" + strings.TrimPrefix(name, "./")
	return name, known && len(name) <= maxValue
}
