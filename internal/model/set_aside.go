package model

import "time"

// Stage names a stage of the pipeline.
type Stage string

// The stages that can set an item aside.
const (
	StageIngest  Stage = "ingest"
	StageRead    Stage = "read"
	StageFollow  Stage = "follow"
	StageJudge   Stage = "judge"
	StageEarlier Stage = "earlier-runs"
	StageCount   Stage = "count"
	StageDetect  Stage = "detect"
	StageAlert   Stage = "alert"
)

// Stages lists them.
func Stages() []Stage {
	return []Stage{StageIngest, StageRead, StageFollow, StageJudge, StageEarlier, StageCount, StageDetect, StageAlert}
}

// SourceInquest marks what was not checked because inquest itself failed.
const SourceInquest EvidenceSource = "inquest"

// SetAside is an item that a stage failed on again and again, and went on without.
// Stage, Item and Attempt identify it. The next daemon or import to start tries it again.
type SetAside struct {
	Stage   Stage     `json:"stage"`
	Item    string    `json:"item"` // for people: "job 4117042"
	Attempt AttemptID `json:"attempt,omitzero"`
	Cause   string    `json:"cause"`
	At      time.Time `json:"at"`

	// What is needed to try again, besides Attempt, depends on the stage.
	Source string      `json:"source,omitempty"`
	Facts  []byte      `json:"facts,omitempty"` // gzipped JSON; empty if even that was too large
	Hours  []time.Time `json:"hours,omitempty"`
	Change *Change     `json:"change,omitempty"`
}

// Unchecked is how a verdict on the item's attempt admits it.
func (s *SetAside) Unchecked() Unchecked {
	return Unchecked{Source: SourceInquest, Reason: "the " + string(s.Stage) + " stage failed on this job, and set it aside: " + s.Cause}
}
