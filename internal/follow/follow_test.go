package follow

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

// site is a log's writer and its follower, whose position goes through JSON.
type site struct {
	*testing.T
	log     *Log
	since   time.Time
	stored  []byte
	written []string
	got     []string
	places  []string
	skipped []model.Skipped
	losses  int
}

func newSite(t *testing.T) *site {
	t.Helper()
	return &site{T: t, log: &Log{Path: filepath.Join(t.TempDir(), "log")}, stored: []byte("{}")}
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) add(suffix, text string) {
	f, err := os.OpenFile(s.log.Path+suffix, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	s.must(err)
	_, err = f.WriteString(text)
	s.must(err)
	s.must(f.Close())
}

func (s *site) lines(count int) string {
	var text strings.Builder
	for range count {
		s.written = append(s.written, fmt.Sprintf("record %d %s", len(s.written), strings.Repeat("x", 90)))
		text.WriteString(s.written[len(s.written)-1] + "\n")
	}
	return text.String()
}

func (s *site) content(suffix string) string {
	data, err := os.ReadFile(s.log.Path + suffix)
	s.must(err)
	return string(data)
}

func (s *site) rename(from, to string) { s.must(os.Rename(s.log.Path+from, s.log.Path+to)) }

func gzipped(text string) string {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.HuffmanOnly)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return packed.String()
}

func (s *site) compress(suffix string) {
	s.add(suffix+".gz", gzipped(s.content(suffix)))
	s.must(os.Remove(s.log.Path + suffix))
}

func (s *site) poll() Result {
	s.Helper()
	var position Position
	s.must(json.Unmarshal(s.stored, &position))
	result, err := s.log.Read(s.Context(), position, s.since, func(record Record) {
		s.got = append(s.got, string(record.Text))
		s.places = append(s.places, fmt.Sprintf("%s:%d", filepath.Base(record.File), record.Line))
	})
	s.must(err)
	s.stored, err = json.Marshal(result.Position)
	s.must(err)
	s.skipped = append(s.skipped, result.Skipped...)
	if result.Lost {
		s.losses++
	}
	return result
}

func (s *site) settle() {
	s.Helper()
	for range 10000 {
		if !s.poll().Moved {
			return
		}
	}
	s.Fatal("the position never comes to rest")
}

func (s *site) want(records ...string) {
	s.Helper()
	s.settle()
	if diff := cmp.Diff(records, s.got); diff != "" {
		s.Fatalf("records (-want +got):\n%s", diff)
	}
}

func TestRotationLosesAndRepeatsNothing(t *testing.T) {
	rotations := map[string]func(*site){
		"rename":   func(s *site) { s.rename("", ".1") },
		"dated":    func(s *site) { s.rename("", "-20260903") },
		"by hand":  func(s *site) { s.rename("", ".Aug_16_2023") },
		"compress": func(s *site) { s.rename("", ".1"); s.compress(".1") },
		"copytruncate": func(s *site) {
			s.add(".1", s.content(""))
			s.must(os.Truncate(s.log.Path, 0))
		},
		"polled while copying": func(s *site) {
			whole := s.content("")
			s.add(".0", whole[:150])
			s.poll()
			s.add(".0", whole[150:])
			s.must(os.Remove(s.log.Path))
			s.poll()
			s.rename(".0", ".1")
		},
		"twice": func(s *site) {
			s.rename("", ".2")
			s.add(".1", s.lines(3))
		},
		"the writer holds the old file": func(s *site) {
			s.rename("", ".1")
			s.add("", "")
			late := s.lines(2)
			s.add(".1", late[:150])
			s.settle()
			s.add(".1", late[150:])
		},
		"polled while compressing": func(s *site) {
			s.rename("", ".1")
			s.settle()
			packed := gzipped(s.content(".1"))
			s.add(".1.gz", packed[:len(packed)-20])
			s.poll()
			s.add(".1.gz", packed[len(packed)-20:])
			s.must(os.Remove(s.log.Path + ".1"))
		},
	}
	for name, rotate := range rotations {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.add("", s.lines(60))
			s.settle()
			s.add("", s.lines(5))
			rotate(s)
			s.add("", s.lines(80))
			s.want(s.written...)
			if len(s.skipped) > 0 || s.losses > 0 {
				t.Errorf("skipped %v, and lost %d files", s.skipped, s.losses)
			}
		})
	}
}

func TestRandomHistories(t *testing.T) {
	for seed := range uint64(25) {
		s, random, archives := newSite(t), rand.New(rand.NewPCG(seed, 0)), 0
		s.log.Budget = 1 + random.Int64N(5000)
		for range 30 {
			text := s.lines(1 + random.IntN(20))
			cut := random.IntN(len(text))
			s.add("", text[:cut])
			if random.IntN(2) == 0 {
				s.poll()
			}
			s.add("", text[cut:])
			switch suffix := fmt.Sprintf("-2026%04d", archives); random.IntN(8) {
			case 0:
				s.log = &Log{Path: s.log.Path, Budget: s.log.Budget} // a restart
			case 1:
				s.rename("", suffix)
				archives++
			case 2:
				s.add(suffix+".gz", gzipped(s.content("")))
				s.must(os.Truncate(s.log.Path, 0))
				archives++
			}
		}
		if s.want(s.written...); s.losses > 0 {
			t.Errorf("seed %d: %d losses were reported", seed, s.losses)
		}
	}
}

func TestAFileThatWasDeletedUnreadIsReportedOnce(t *testing.T) {
	for name, lose := range map[string]func(*site){
		"deleted":   func(s *site) { s.must(os.Remove(s.log.Path)) },
		"truncated": func(s *site) { s.must(os.Truncate(s.log.Path, 0)) },
		"the oldest of two": func(s *site) {
			s.must(os.Remove(s.log.Path))
			s.add(".1", s.lines(30))
		},
		"the newest of two": func(s *site) { s.rename("", ".2") },
	} {
		s := newSite(t)
		s.log.Budget = 1000
		s.add("", s.lines(60))
		s.settle()
		s.add("", s.lines(5))
		lose(s)
		s.add("", s.lines(20))
		if s.settle(); s.losses != 1 {
			t.Errorf("%s: %d losses were reported", name, s.losses)
		}
	}
}

func TestHalfWrittenRecordWaits(t *testing.T) {
	s := newSite(t)
	s.add("", "one\r\ntw")
	s.want("one")
	s.add("", "o\nthr")
	s.want("one", "two")
	s.rename("", ".1")
	s.want("one", "two")
	s.add("", "four\n")
	s.want("one", "two", "thr", "four")
	if want := []string{"log:1", "log:2", "log.1:3", "log:1"}; !slices.Equal(s.places, want) {
		t.Errorf("places %v, want %v", s.places, want)
	}
}

func TestTruncation(t *testing.T) {
	s := newSite(t)
	s.add("", s.lines(50))
	s.settle()
	s.must(os.Truncate(s.log.Path, 0))
	s.add("", s.lines(70))
	s.want(s.written...)

	// A writer that keeps its offset leaves a hole.
	for range 2 {
		s.add("", s.lines(2))
		size := len(s.content(""))
		s.add(fmt.Sprintf("-2026%d", size), s.content(""))
		s.must(os.Truncate(s.log.Path, 0))
		s.must(os.Truncate(s.log.Path, int64(size)))
		s.add("", s.lines(3))
		s.want(s.written...)
	}
}

func TestFilesThatShareAHeader(t *testing.T) {
	s := newSite(t)
	s.add("", "#header\n")
	s.settle()
	s.add("", "one\n")
	s.rename("", ".1")
	s.add("", "#header\ntwo\n")
	s.want("#header", "one", "#header", "two")
}

func TestBackfillIsBoundedAndReachesBackToSince(t *testing.T) {
	s := newSite(t)
	s.since, s.log.Budget = time.Now().Add(-time.Hour), 1000
	s.add(".3", "too old\n")
	s.must(os.Chtimes(s.log.Path+".3", time.Time{}, s.since.Add(-time.Hour)))
	s.add(".2.gz", gzipped(s.lines(100)))
	s.add(".1", s.lines(100))
	s.add("", s.lines(100))
	if result := s.poll(); !result.Behind || result.Share >= 1 || len(s.got) != 10 {
		t.Fatalf("the first call gave %d records and %+v", len(s.got), result)
	}
	s.want(s.written...)
	s.since = s.since.Add(-24 * time.Hour)
	s.want(append(s.written, "too old")...)
}

func TestForgetsDeletedArchives(t *testing.T) {
	s := newSite(t)
	for range 10 {
		s.add("", s.lines(5))
		s.settle()
		s.rename("", ".1")
	}
	s.add("", s.lines(5))
	s.want(s.written...)
	if marks := s.poll().Position.Marks; len(marks) != 2 || s.losses > 0 {
		t.Errorf("%d marks are kept for 2 files", len(marks))
	}
}

func TestWhatCannotBeReadIsReportedOnce(t *testing.T) {
	s := newSite(t)
	s.add(".2.xz", "\xfd7zXZ")
	s.add(".1.gz", gzipped("zero\n")[:12])
	s.add("", "one\n"+strings.Repeat("x", MaxRecord+1))
	s.want("one")
	s.add("", "xx\nthree\n")
	s.want("one", "three")
	var got []string
	for _, skipped := range s.skipped {
		got = append(got, fmt.Sprintf("%s:%d", filepath.Base(skipped.File), skipped.Line))
	}
	if want := []string{"log.2.xz:0", "log.1.gz:0", "log:2"}; !slices.Equal(got, want) || s.places[1] != "log:3" {
		t.Errorf("skipped %v, want %v; places %v", got, want, s.places)
	}
}

func TestASharedListingSeesARotation(t *testing.T) {
	s := newSite(t)
	s.log.Folders = &Folders{}
	s.add("", s.lines(5))
	s.add("2.1", "another node's\n")
	s.must(os.Chtimes(filepath.Dir(s.log.Path), time.Time{}, time.Now().Add(-time.Hour)))
	s.settle()
	s.add("", s.lines(5))
	s.rename("", ".1")
	s.add("", s.lines(5))
	s.want(s.written...)
}

func TestIsArchive(t *testing.T) {
	for name, want := range map[string]bool{
		"n1.log.1": true, "n1.log.12.gz": true, "n1.log.gz": true, "n1.log-20260903.gz": true, "n1.1.log": true,
		"n1-2026-09-03.log": true, "n1.log.1788445320": true, "n1.log.Aug_16_2023": true, "n1.log_03.09.2026": true,
		"n1.log": false, "n10.log": false, "n1-ib0.log": false, "n1-2.log": false, "n1.log.index": false, "n1.log.lock": false,
	} {
		if got := IsArchive(name, "n1.log"); got != want {
			t.Errorf("IsArchive(%q) = %v", name, got)
		}
	}
}

func FuzzScanner(f *testing.F) {
	f.Add("one\r\n\x00\x00two\nthr")
	f.Fuzz(func(t *testing.T, text string) {
		scanner, count := NewScanner(strings.NewReader(text), "log", nil), 0
		for record, err := scanner.Next(); err == nil; record, err = scanner.Next() {
			if count++; record.Line != int64(count) || bytes.Contains(record.Text, []byte("\n")) {
				t.Fatalf("record %d is %+v", count, record)
			}
		}
		if want := strings.Count(text, "\n"); count != want {
			t.Fatalf("%d records, want %d", count, want)
		}
	})
}
