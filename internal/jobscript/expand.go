package jobscript

import (
	"maps"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"inquest/internal/model"
)

// maxValue is the longest path that Linux takes. It also stops a variable that doubles itself.
const maxValue = 4096

// environment holds the variables that a scheduler sets from what the record also has.
func environment(a *model.Attempt, dir string) map[string]string {
	raw := strconv.FormatInt(a.ID.Raw, 10)
	variables := map[string]string{
		"PWD": dir, "HOME": "~", "USER": a.User.Name, "LOGNAME": a.User.Name,
		"SLURM_JOB_ID": raw, "SLURM_JOBID": raw, "SLURM_JOB_NAME": a.Name, "SLURM_SUBMIT_DIR": dir,
		"LSB_JOBID": raw, "LSB_JOBNAME": a.Name, "LS_SUBCWD": dir,
	}
	if family, index, inArray := a.ArrayTask(); inArray {
		variables["SLURM_ARRAY_JOB_ID"], variables["SLURM_ARRAY_TASK_ID"], variables["LSB_JOBINDEX"] = family, index, index
	}
	maps.DeleteFunc(variables, func(_, value string) bool { return value == "" })
	return variables
}

// expand returns a word's value, if it needs no more than quotes and known variables.
func (s *shell) expand(word *syntax.Word) (string, bool) {
	if word == nil {
		return "", true
	}
	return s.join(word.Parts)
}

func (s *shell) join(parts []syntax.WordPart) (text string, known bool) {
	for _, part := range parts {
		value, known := "", false
		switch part := part.(type) {
		case *syntax.Lit:
			value, known = strings.ReplaceAll(part.Value, `\ `, " "), true
		case *syntax.SglQuoted:
			value, known = part.Value, true
		case *syntax.DblQuoted:
			value, known = s.join(part.Parts)
		case *syntax.ParamExp:
			if isPlain(part) {
				value, known = s.variables[part.Param.Value]
			}
		}
		if text += value; !known || len(text) > maxValue {
			return "", false
		}
	}
	return text, true
}

// isPlain reports whether an expansion gives a variable that is set as it is.
func isPlain(p *syntax.ParamExp) bool {
	hasDefault := p.Exp != nil && (p.Exp.Op == syntax.DefaultUnset || p.Exp.Op == syntax.DefaultUnsetOrNull)
	return p.Param != nil && !p.Excl && !p.Length && p.Index == nil && p.Slice == nil && p.Repl == nil && (p.Exp == nil || hasDefault)
}
