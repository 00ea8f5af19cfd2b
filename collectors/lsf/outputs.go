package lsf

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"inquest/internal/jobscript"
	"inquest/internal/model"
)

// outputPaths expands the record's patterns as bsub does.
func (r *finishRecord) outputPaths() model.OutputPaths {
	switch {
	case r.start.IsZero():
		return model.OutputPaths{None: "the job never started"}
	case r.out == "" && r.errors == "" && r.options&optionInteractive != 0:
		return model.OutputPaths{None: "an interactive job writes to its terminal"}
	case r.out == "" && r.errors == "":
		return model.OutputPaths{None: "the job was submitted without -o, so LSF mailed its output"}
	}
	var paths model.OutputPaths
	r.addOutput(&paths, r.out, ".out")
	r.addOutput(&paths, r.errors, ".err")
	if len(paths.Files) == 0 {
		paths.None = "the job's output went to /dev/null"
	}
	return paths
}

func (r *finishRecord) addOutput(paths *model.OutputPaths, pattern, extension string) {
	if pattern == "" || pattern == "/dev/null" {
		return
	}
	names := []string{pattern}
	if strings.HasSuffix(pattern, "/") {
		names = []string{pattern + "%J" + extension}
		if r.index > 0 {
			names = append(names, pattern+"%J.%I"+extension)
		}
	}
	cwd := under("~", r.expand(r.cwd))
	directories := []string{cwd}
	if outDir := under(cwd, r.expand(r.outDir)); outDir != cwd && !path.IsAbs(pattern) {
		directories = []string{outDir, cwd}
	}
	paths.Guessed = paths.Guessed || len(names)*len(directories) > 1
	for _, directory := range directories {
		for _, name := range names {
			if file := under(directory, r.expand(name)); !slices.Contains(paths.Files, file) {
				paths.Files = append(paths.Files, file)
			}
		}
	}
}

func (r *finishRecord) expand(pattern string) string {
	if !strings.Contains(pattern, "%") {
		return pattern
	}
	pattern = strings.ReplaceAll(pattern, "%J", strconv.FormatInt(r.job, 10))
	return strings.ReplaceAll(pattern, "%I", strconv.FormatInt(max(r.index, 0), 10))
}

// under resolves a name against a directory. It leaves ".." to the filesystem,
// since the directory may be a link, or "~".
func under(directory, name string) string {
	if name == "$HOME" || strings.HasPrefix(name, "$HOME/") {
		name = "~" + strings.TrimPrefix(name, "$HOME")
	}
	switch {
	case name == "", name == ".":
		return directory
	case name == "~", strings.HasPrefix(name, "~/"), path.IsAbs(name):
		return name
	default:
		return strings.TrimSuffix(directory, "/") + "/" + strings.TrimPrefix(name, "./")
	}
}

// scriptLogs returns the files to which the job's script sends output. The record
// has that script on one line, with a semicolon for each line break.
func (r *finishRecord) scriptLogs(attempt *model.Attempt) []model.LogPath {
	if r.start.IsZero() || !bytes.Contains(r.script, []byte(">")) {
		return nil
	}
	return jobscript.Logs(scriptEscapes.Replace(string(r.script)), attempt, attempt.WorkDir)
}

var scriptEscapes = strings.NewReplacer(";", "\n", `""`, `"`)
