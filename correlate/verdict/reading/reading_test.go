package reading_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"inquest/correlate/verdict/reading"
	"inquest/internal/model"
)

func TestOneRanksErrorAmongTenThousand(t *testing.T) {
	const ranks, culprit = 10_000, 4711
	var timeline []string
	for rank := range ranks {
		if rank == culprit {
			timeline = append(timeline, fmt.Sprintf("%d: Fortran runtime error: End of file", rank))
		} else {
			timeline = append(timeline, fmt.Sprintf("%d: step 12 energy -4.1e+02", rank))
		}
	}
	for rank := range ranks {
		if rank != culprit {
			timeline = append(timeline, fmt.Sprintf("%d: %s", rank, undeliverable))
		}
	}
	got := read(t, append(timeline, timeLimit)...)
	if got.Cause != model.CauseAppError || got.Decisive.Rank != "4711" || got.Recovered || got.Ending != model.CauseTimeLimit {
		t.Errorf("got %s on rank %q, recovered %t, ending %s", got.Cause, got.Decisive.Rank, got.Recovered, got.Ending)
	}
	if quoted := fmt.Sprint(got.Evidence); !strings.Contains(quoted, "(on 9,999 ranks)") {
		t.Errorf("the repeats are not folded: %s", quoted)
	}
}

func unanswered(node, peer string) string {
	return fmt.Sprintf("%s:4410:4502 [0] NCCL WARN NET/IB : Got completion from peer %s<40112> with error 12, opcode 0", node, peer)
}

func TestFirstNodeAndCommonPeer(t *testing.T) {
	got := read(t, unanswered("n07", "n02"), unanswered("n01", "n04"), unanswered("n02", "n04"), unanswered("n03", "n04"))
	if got.FirstNode != "n07" || !slices.Equal(got.Suspects, []string{"n04"}) {
		t.Errorf("got first node %s and suspects %v, want n07 and n04", got.FirstNode, got.Suspects)
	}
	if !strings.HasSuffix(got.Summary, "3 of 4 messages name n04") {
		t.Errorf("summary: %s", got.Summary)
	}
}

func TestSuspects(t *testing.T) {
	var everyNode []string
	for i := range 8 {
		everyNode = append(everyNode, unanswered("n01", fmt.Sprintf("n1%d", i)))
	}
	helpText := []string{"The InfiniBand retry count between two MPI processes has been", "  Peer host:    n06"}
	for name, test := range map[string]struct {
		timeline []string
		want     string
	}{
		"the failed node, not the one that says so": {[]string{nodeFailure, stepCancelled}, "n04"},
		"a peer named on a later line":              {helpText, "n06"},
		"the node whose GPU broke":                  {[]string{"CUDA error: uncorrectable ECC error encountered", taskExited}, "n01"},
		"not a witness":                             {[]string{retryExceeded}, ""},
		"not a rank":                                {[]string{"Got completion with error 12, vendor code=0x81, dest rank=40"}, ""},
		"not every node":                            {everyNode, ""},
		"not the node of a crash":                   {[]string{segfault}, ""},
	} {
		if got := judge(t, test.timeline...).Suspects; got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAddressesAreLeftForTheCallerToResolve(t *testing.T) {
	for want, timeline := range map[string][]string{
		"10.1.0.4": {unanswered("n01", "10.1.0.4")},
		"dlid=23":  {retryExceeded, "ib_mlx5_log.c:171  RC QP 0x23b wqe[0]: SEND --e [rqpn 0xa90 dlid=23 sl=0 port=1]"},
		"lid 41":   {retryExceeded, "ib_mlx5_log.c:171  DCI QP 0x1a20 wqe[31]: RDMA_READ s-- [rqpn 0x9c1 rlid 41]"},
	} {
		if got := read(t, timeline...).Suspects; !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %s", got, want)
		}
		if got := judge(t, timeline...).Suspects; got != "" {
			t.Errorf("%q is no hostlist", got)
		}
	}
}

func TestImpossibleSizeIsAnOverflow(t *testing.T) {
	for line, want := range map[string]model.Cause{
		"Out of memory (unable to allocate 1703399408 bytes)":   model.CauseMemoryExhausted,
		"Out of memory (unable to allocate -1703399408 bytes)":  model.CauseCommLibrary,
		"Error allocating 18446744071562067968 bytes":           model.CauseAppError,
		"Error: cannot allocate vector of size 134217728 Tb":    model.CauseAppError,
		"MemoryError: Unable to allocate 7.28 TiB for an array": model.CauseMemoryExhausted,
		"MemoryError: Unable to allocate 4.00 EiB for an array": model.CauseAppError,
	} {
		got := judge(t, line)
		overflow := strings.Contains(got.Summary, "overflow") && strings.Contains(adviceText(got), "will not help")
		if got.Cause != want || overflow != (want != model.CauseMemoryExhausted) {
			t.Errorf("%s: got %s (%s), want %s", line, got.Cause, got.Summary, want)
		}
	}
}

func TestPeakIsStatedAgainstTheLimit(t *testing.T) {
	got := judge(t, "TERM_MEMLIMIT: job killed.", "    Max Memory :   20480 MB", "    Total Requested Memory :  16384.00 MB")
	if !strings.HasSuffix(got.Summary, "it reached 20 GiB against a limit of 16 GiB") || !strings.Contains(adviceText(got), "25 GiB") {
		t.Errorf("got %q with advice %s", got.Summary, adviceText(got))
	}
}

func TestUnknownShowsTheLikeliestLines(t *testing.T) {
	const odd = "mesher: could not refine patch 7"
	for _, timeline := range [][]string{{work(9), odd}, {work(9), odd, work(5), taskExited}} {
		got := judge(t, timeline...)
		quoted := slices.ContainsFunc(got.Evidence, func(e model.Evidence) bool { return e.Text == odd && e.Line == 10 })
		if got.Cause != model.CauseUnknown || got.Confidence != model.ConfidenceLow || !quoted {
			t.Errorf("got %s, %s, with evidence %v", got.Cause, got.Confidence, got.Evidence)
		}
	}
	if got := judge(t, odd, work(9)); got.Cause != model.CauseNone {
		t.Errorf("a complaint that it got past gives %s", got.Cause)
	}
}

func TestRecoveredErrorIsStillOffered(t *testing.T) {
	got := read(t, gpuFull, work(60))
	if got.Cause != model.CauseGPUMemory || !got.Recovered || !got.Weak || got.Bytes != 2<<30 {
		t.Errorf("got %+v", got)
	}
}

func TestFilesAreWeighedTogether(t *testing.T) {
	for _, files := range [][]string{{lines(valueError), lines(undeliverable)}, {lines(undeliverable), lines(valueError)}} {
		if got := reading.Of(scanned(t, files...), catalogue(t)); got.Cause != model.CauseAppError {
			t.Errorf("got %s, want the error of the rank that died", got.Cause)
		}
	}
}

func TestSkippedBytesMakeItLessSure(t *testing.T) {
	output := scanned(t, lines(gpuFull))
	output.Files[0].Skipped = 3 << 30
	got := reading.Judge(output, catalogue(t))
	want := []model.Unchecked{{Source: model.SourceOutput, Reason: "3.0 GiB of 0.out were not read"}}
	if got.Confidence != model.ConfidenceMedium || !slices.Equal(got.Unchecked, want) {
		t.Errorf("got %s and %v", got.Confidence, got.Unchecked)
	}
}

func TestFindingOfARuleThatIsGone(t *testing.T) {
	output := scanned(t, lines(gpuFull))
	for i := range output.Files[0].Findings {
		output.Files[0].Findings[i].Rule = "site.removed"
	}
	got := reading.Of(output, catalogue(t))
	if got.Cause != model.CauseUnknown || len(got.Evidence) == 0 || got.Evidence[0].Text != gpuFull {
		t.Errorf("got %+v", got)
	}
}

func TestNoOutputHasEmptyLists(t *testing.T) {
	got := reading.Judge(model.Output{}, catalogue(t))
	text, err := json.Marshal(got)
	if err != nil || strings.Contains(string(text), "null") || got.Confidence != model.ConfidenceLow {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestSlurmstepdIsKnownByAnyPrefix(t *testing.T) {
	for _, message := range []string{
		"Unable to create cgroup for step 7.0", "error in pam_setup", "a message that no rule knows",
		"stepd_cleanup: done with step (rc[0xfb5]:Slurmd could not connect IO)", "_is_a_lwp: open() failed: No such file or directory",
		"cannot open the plugin's file: No such file or directory",
	} {
		for _, after := range []string{"", taskExited} {
			named, timed := judge(t, "slurmstepd: error: "+message, after), judge(t, "[2026-03-02T09:40:00.123] error: "+message, after)
			withNode := judge(t, "slurmstepd-gpu-node0001: error: "+message, after)
			if withNode.Cause != named.Cause || withNode.Summary != named.Summary {
				t.Errorf("%s: got %s (%s) with the node's name", message, withNode.Cause, withNode.Summary)
			}
			if timed.Blame == model.BlameUser || timed.Cause != named.Cause || timed.Blame != named.Blame || timed.Summary != named.Summary {
				t.Errorf("%s: got %s, %s (%s); with the name %s, %s", message, timed.Cause, timed.Blame, timed.Summary, named.Cause, named.Blame)
			}
		}
	}
}
