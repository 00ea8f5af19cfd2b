package alerts

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"inquest/internal/model"
)

var (
	errDiskFull = errors.New("database or disk is full")
	errAway     = errors.New("connection refused")
)

// scriptedSender is a sender that fails as it is told, and then takes everything.
type scriptedSender struct {
	sender
	failures []error
	took     []string
	kept     []model.Alert
}

var _ refresher = (*scriptedSender)(nil)

func (s *scriptedSender) send(_ context.Context, m message) error {
	if len(s.failures) > 0 {
		failure := s.failures[0]
		s.failures = s.failures[1:]
		return failure
	}
	if m.verdict != nil {
		s.took = append(s.took, fmt.Sprintf("%s:%d %s %v", m.verdict.Job, m.verdict.Revision, m.verdict.Cause, m.verdict.Evidence))
	} else {
		s.took = append(s.took, Headline(m.alert))
	}
	return nil
}

func (s *scriptedSender) refresh(_ context.Context, alerts []model.Alert) error {
	s.kept = alerts
	return nil
}

func (s *scriptedSender) expect(t *testing.T, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, s.took); diff != "" {
		t.Fatalf("delivered (-want +got):\n%s", diff)
	}
	s.took = nil
}

func (s *site) dispatcher(stub *scriptedSender) *dispatcher {
	c := newAlertDispatcher(s.service, s.service.Config.Destinations[0], s.planner.health)
	c.client.sender = stub
	return c
}

func (s *site) sendPending(c *dispatcher) {
	s.t.Helper()
	if err := c.sendPending(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
}

const (
	fanOpened   = "[warning] lab: n1 is drained: fan"
	fanResolved = "[resolved] lab: n1 is drained: fan"
)

// siteWithTwoMessages has fanOpened and fanResolved waiting.
func siteWithTwoMessages(t *testing.T) *site {
	s := newSite(t, "")
	s.drain("n1", "fan")
	s.wait(time.Minute)
	s.resume("n1")
	s.wait(0)
	return s
}

func TestFailuresBackOffAndKeepTheOrder(t *testing.T) {
	s := siteWithTwoMessages(t)
	stub := &scriptedSender{failures: []error{errAway, errAway, &retryAfterError{errAway, 10 * time.Minute}, errAway, errAway, errAway, errAway}}
	c := s.dispatcher(stub)
	for _, want := range []time.Duration{1, 2, 600, 8, 16, 30, 30} {
		want *= time.Second
		if got := c.waitAfter(c.sendPending(t.Context())); (got-want).Abs() > want/4 || want > maxBackoff && got < want {
			t.Errorf("waits %v, want about %v", got, want)
		}
	}
	if got := s.deliveries["all/alerts"]; got.Position != 0 || got.Problem != errAway.Error() || got.FailingSince.IsZero() {
		t.Errorf("while it fails: %+v", got)
	}
	s.sendPending(c)
	stub.expect(t, fanOpened, fanResolved)
	s.sendPending(s.dispatcher(stub)) // after a restart
	stub.expect(t)
	if got := s.deliveries["all/alerts"]; got.Problem != "" || !got.FailingSince.IsZero() {
		t.Errorf("afterwards: %+v", got)
	}
}

func TestARefusalIsKeptAndCountedAndHoldsNothingUp(t *testing.T) {
	s := siteWithTwoMessages(t)
	stub := &scriptedSender{failures: []error{&refusedError{errors.New("400 Bad Request")}}}
	c := s.dispatcher(stub)
	s.sendPending(c)
	stub.expect(t, fanResolved)
	if len(s.refusals) != 1 || s.refusals[0].Reason != "400 Bad Request" || s.refusals[0].MessageID != s.last().Key+":1" {
		t.Errorf("refusals: %+v", s.refusals)
	}
	if got := testutil.ToFloat64(c.Metrics.sent(&c.delivery, outcomeRefused)); got != 1 {
		t.Errorf("counted %v", got)
	}
}

func TestAReplacedDaemonSendsNothing(t *testing.T) {
	s, stub := siteWithTwoMessages(t), &scriptedSender{}
	s.replaced = errors.New("the lease is another's")
	if err := s.dispatcher(stub).sendPending(t.Context()); !errors.Is(err, s.replaced) {
		t.Errorf("got %v", err)
	}
	stub.expect(t)
}

func TestAFullDiskIsReportedAndRepeatsNothing(t *testing.T) {
	s, stub := siteWithTwoMessages(t), &scriptedSender{}
	c := s.dispatcher(stub)
	s.full = errDiskFull
	s.sendPending(c)
	stub.expect(t, fanOpened, fanResolved)
	s.wait(2 * time.Minute)
	s.sendPending(c)
	s.sendPending(c)
	stub.expect(t, "[critical] lab: The store is failing")
	s.full = nil
	s.wait(time.Minute)
	s.sendPending(c)
	s.sendPending(s.dispatcher(stub))
	stub.expect(t, "[resolved] lab: The store is failing")
}

func TestHeartbeatsGoOnlyWhereAskedAndOnlyWhileAllIsWell(t *testing.T) {
	const beat = "[info] lab: inquest is running"
	s, stub := newSite(t, destinations("deadman {kinds: [heartbeat]}")), &scriptedSender{}
	c := s.dispatcher(stub)
	run := func(halfMinutes int) {
		for range halfMinutes {
			s.wait(30 * time.Second)
			s.sendPending(c)
		}
	}
	run(4)
	stub.expect(t, beat, beat)
	s.full = errDiskFull
	run(6)
	stub.expect(t)
	s.full = nil
	run(1)
	stub.expect(t, beat)
	s.now = s.now.Add(time.Hour) // the planner hangs
	s.sendPending(c)
	stub.expect(t)

	s.configure(destinations("pager {severities: [info]}"))
	c = s.dispatcher(stub)
	run(4)
	stub.expect(t)
}

func TestRefreshingDoesNotGetRoundASilence(t *testing.T) {
	s, stub := newSite(t, ""), &scriptedSender{}
	c := s.dispatcher(stub)
	s.drain("n1", "fan")
	s.wait(time.Minute)
	s.silences = []model.Silence{{ID: 1, ExpiresAt: s.now.Add(time.Hour)}}
	s.drain("n[2-40]", "fan")
	s.drain("n50", "disk")
	s.wait(time.Minute)
	s.sendPending(c)
	if len(stub.kept) != 1 || stub.kept[0].Severity != model.AlertWarning {
		t.Errorf("kept alive: %+v", stub.kept)
	}
}

func TestVerdictsArePublishedInTheirPresentRevision(t *testing.T) {
	s, stub := newSite(t, ""), &scriptedSender{}
	judge := func(job int64, cause model.Cause) {
		id := model.NewAttemptID("lab", job, s.now)
		verdict := model.Verdict{ID: id, Job: fmt.Sprint(job), Revision: s.verdicts[id].Revision + 1}
		verdict.Cause, verdict.Evidence = cause, []model.Evidence{{Source: model.SourceOutput, Line: 1, Text: "private"}}
		s.verdicts[id] = verdict
		s.change(model.ChangeVerdict, id.String(), verdict.Revision)
	}
	c := newVerdictDispatcher(s.service, s.service.Config.Destinations[0])
	c.client.sender = stub
	judge(1, model.CauseAppCrash)
	judge(2, model.CauseNone)
	s.down("n[1-300]")
	judge(3, model.CauseUnknown)
	judge(1, model.CauseHardware)
	s.sendPending(c)
	hidden := fmt.Sprint([]model.Evidence{{Source: model.SourceOutput, Line: 1, Text: "(job output is not quoted)"}})
	stub.expect(t, "3:1 unknown "+hidden, "1:2 hardware "+hidden)
	judge(3, model.CauseNone)
	s.sendPending(c)
	stub.expect(t, "3:2 none "+hidden)
}
