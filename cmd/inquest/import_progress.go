package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/term"

	"inquest/daemon/importer"
	"inquest/internal/safetext"
)

// progressMeter keeps one line of a terminal up to date. Elsewhere it adds a line now and then.
type progressMeter struct {
	w        io.Writer
	terminal bool
	rest     time.Duration
	last     time.Time
}

func newProgressMeter(w io.Writer) *progressMeter {
	if file, isFile := w.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return &progressMeter{w: w, terminal: true, rest: 100 * time.Millisecond}
	}
	return &progressMeter{w: w, rest: 2 * time.Second, last: time.Now()}
}

func (m *progressMeter) show(p importer.Progress) {
	judging := p.File == ""
	if time.Since(m.last) < m.rest && (!judging || !m.terminal) {
		return
	}
	m.last = time.Now()
	line := fmt.Sprintf("reading %.40s: %s", safetext.Printable(filepath.Base(p.File)), counted(p.Jobs, "job"))
	switch {
	case judging:
		line = fmt.Sprintf("judging %s: %.0f%%", counted(p.Jobs, "job"), 100*p.Done)
	case p.Done > 0:
		line += fmt.Sprintf(", %.0f%%", 100*p.Done)
	}
	if m.clear(); !m.terminal {
		line += "\n"
	}
	fmt.Fprint(m.w, line)
}

func (m *progressMeter) clear() {
	if m.terminal {
		fmt.Fprint(m.w, "\r\x1b[K")
	}
}
