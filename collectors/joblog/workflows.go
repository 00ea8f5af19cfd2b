package joblog

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"inquest/internal/model"
)

// wrapperLogs returns where a workflow manager would keep the output of a job that it submitted.
func wrapperLogs(attempt *model.Attempt) (logs []model.LogPath) {
	add := func(dir string, names ...string) {
		for _, name := range names {
			logs = append(logs, model.LogPath{Path: dir + "/" + name, Kind: model.LogWrapper})
		}
	}
	dir, raw := attempt.WorkDir, strconv.FormatInt(attempt.ID.Raw, 10)
	if dir == "" {
		return nil
	}
	add(dir, ".command.err", ".command.log")                                                      // Nextflow
	add(dir+"/.snakemake/slurm_logs", "*/"+raw+".log", "*/*/"+raw+".log")                         // by rule, and by wildcards
	for _, folder := range []string{dir, dir + "/submitit_logs", path.Dir(attempt.Logs.Script)} { // submitit's script lies beside its logs
		if folder != "." {
			add(folder, attempt.Job+"_0_log.err", attempt.Job+"/"+attempt.Job+"_0_log.err")
		}
	}
	return logs
}

// How workflow managers point to the logs of a task that failed.
var (
	nextflowTask  = regexp.MustCompile(`(?m)^Work dir:\s+(/[^\r\n]*[^\s])`)
	snakemakeTask = regexp.MustCompile(`(?m)^\s*log: (.+) \(check log file`)
	submititTask  = regexp.MustCompile(`(?m)^\s+- (\S+_log\.err)\s*$`)
	colourCode    = regexp.MustCompile(`\x1b\[[\d;]*m`)
)

// reportSize is how much of a file's end is searched for those lines.
const reportSize = 64 << 10

// taskLogs returns the logs of failed tasks that the files read so far point to.
func (s *logSearch) taskLogs() []model.LogPath {
	var logs model.LogPaths
	add := func(name string) {
		if !path.IsAbs(name) {
			name = s.Request.Attempt.WorkDir + "/" + name
		}
		if len(logs.Files) < maxLogs && !strings.Contains(name, "*") {
			logs.Add(model.LogPath{Path: name, Kind: model.LogTask})
		}
	}
	for _, file := range s.out.Output.Files {
		if len(file.Findings)+len(file.Notable) == 0 {
			continue
		}
		text := s.endOf(file.Path)
		for _, found := range nextflowTask.FindAllStringSubmatch(text, maxLogs) {
			add(found[1] + "/.command.err")
			add(found[1] + "/.command.log")
		}
		for _, found := range append(snakemakeTask.FindAllStringSubmatch(text, maxLogs), submititTask.FindAllStringSubmatch(text, maxLogs)...) {
			for name := range strings.SplitSeq(found[1], ", ") {
				add(name)
			}
		}
	}
	return logs.Files
}

func (s *logSearch) endOf(path string) string {
	file, info, err := s.open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text := make([]byte, min(info.Size(), reportSize))
	n, _ := file.ReadAt(text, info.Size()-int64(len(text))) // the scan has met any error before
	s.out.BytesRead += int64(n)
	return colourCode.ReplaceAllString(string(text[:n]), "")
}
