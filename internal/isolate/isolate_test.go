package isolate_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"inquest/internal/isolate"
)

func TestBadItemsAreSetAsideAndTheRestDoneInOrder(t *testing.T) {
	var done []int
	causes := map[int]error{}
	err := isolate.Run([]int{1, 2, 3, 4, 5, 6, 7}, func(part []int) error {
		if slices.Contains(part, 3) {
			_ = part[100]
		}
		if slices.Contains(part, 7) {
			return fmt.Errorf("too large: %w", isolate.ErrItem)
		}
		done = append(done, part...)
		return nil
	}, func(item int, cause error) error {
		causes[item] = cause
		return nil
	})
	if err != nil || !slices.Equal(done, []int{1, 2, 4, 5, 6}) || len(causes) != 2 {
		t.Fatalf("did %v, set aside %v, with %v", done, causes, err)
	}
	if got := causes[3].Error(); !strings.Contains(got, "isolate/isolate_test.go:") || !strings.Contains(got, "index out of range") {
		t.Errorf("the cause of the panic is %q", got)
	}
}

func TestAnErrorOfTheSurroundingsSetsNothingAside(t *testing.T) {
	full, tries := errors.New("the disk is full"), 0
	err := isolate.Run([]int{1, 2}, func([]int) error { tries++; return full }, func(int, error) error { return nil })
	if !errors.Is(err, full) || tries != 1 {
		t.Errorf("got %v after %d tries", err, tries)
	}
}
