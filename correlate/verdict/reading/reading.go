// Package reading weighs what the scanner found in a job's output. It tells the
// cause from its aftermath, from harmless warnings, and from errors that the
// job got past. It opens no file, so stored findings can be weighed again.
package reading

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Of returns what output says by itself. An error that the job got past is
// still returned, marked Recovered, if the output shows nothing else.
func Of(output model.Output, book model.RuleBook) model.Reading {
	return gather(output, book).reading()
}

// Judge returns the verdict on output of which nothing else is known, not even
// whether its job failed.
func Judge(output model.Output, book model.RuleBook) model.Judgement {
	story := gather(output, book)
	reading := story.reading()
	if lead := story.lead(); reading.Recovered && !lead.fatal() {
		reading = survived(reading)
	}
	return model.Judgement{
		Cause:      reading.Cause,
		Blame:      reading.Blame,
		Confidence: reading.Confidence,
		Summary:    reading.Summary + memoryFigures(reading),
		Suspects:   hostlist.Compress(slices.DeleteFunc(reading.Suspects, isAddress)),
		Evidence:   append([]model.Evidence{}, reading.Evidence...),
		Advice:     append(memoryAdvice(reading), reading.Advice...),
		Unchecked:  Unchecked(output),
	}
}

// survived turns the reading of an error that the job got past into one of health.
func survived(reading model.Reading) model.Reading {
	return model.Reading{
		Cause:      model.CauseNone,
		Blame:      model.BlameNone,
		Confidence: model.ConfidenceLow,
		Summary:    "the job carried on past the errors in its output",
		Evidence:   reading.Evidence,
	}
}

// Unchecked lists what of the output could not be read, or was skipped. It is never nil.
func Unchecked(output model.Output) []model.Unchecked {
	list := append([]model.Unchecked{}, output.Unchecked...)
	for _, file := range output.Files {
		if file.Skipped > 0 {
			reason := fmt.Sprintf("%s of %s were not read", humanize.IBytes(uint64(file.Skipped)), file.Path)
			list = append(list, model.Unchecked{Source: model.SourceOutput, Reason: reason})
		}
	}
	return list
}

func (s *story) reading() model.Reading {
	lead := s.lead()
	var reading model.Reading
	switch {
	case lead != nil && (lead.standing > standingSurvived || len(s.loose) == 0):
		reading = s.explain(lead)
	case len(s.loose) > 0:
		reading = s.unexplained()
	default:
		reading = s.healthy()
	}
	if s.skipped {
		reading.Confidence = reading.Confidence.Lower()
	}
	return reading
}

func (s *story) explain(lead *clue) model.Reading {
	reading := model.Reading{
		Cause:      lead.cause,
		Blame:      s.blame(lead),
		Confidence: s.confidence(lead),
		Summary:    lead.summary(),
		Rule:       lead.rule.ID,
		Decisive:   lead.match,
		KeyLine:    lead.match.Text,
		Weak:       lead.weak(),
		Recovered:  lead.recovered,
		FirstNode:  s.firstNode(lead),
		Suspects:   s.suspects(lead),
		Evidence:   s.evidence(lead),
		Advice:     s.advice(lead),
	}
	if s.ending != nil {
		reading.Ending = s.ending.cause
	}
	reading.Bytes, reading.Limit = s.memory(lead)
	return reading
}

func (s *story) unexplained() model.Reading {
	return model.Reading{
		Cause:      model.CauseUnknown,
		Blame:      model.BlameUnknown,
		Confidence: model.ConfidenceLow,
		Summary:    "the output ends with what looks like an error, but no rule knows it",
		Weak:       true,
		KeyLine:    s.loose[len(s.loose)-1].Text,
		Evidence:   s.evidence(nil),
	}
}

func (s *story) healthy() model.Reading {
	reading := model.Reading{
		Cause:      model.CauseNone,
		Blame:      model.BlameNone,
		Confidence: model.ConfidenceMedium,
		Summary:    "the output shows no failure",
		Evidence:   s.reassurance(),
	}
	if len(s.recoveries) > 0 {
		reading.Confidence = model.ConfidenceHigh
	}
	if !s.hasText {
		reading.Confidence = model.ConfidenceLow
		reading.Summary = "there is no output to judge by"
	}
	return reading
}

// blame accuses the system only of what is known to have stopped the job.
func (s *story) blame(lead *clue) model.Blame {
	blame := lead.rule.Blame
	if blame == "" || lead.overflowed {
		blame = lead.cause.Blame()
	}
	wentOn := !lead.fatal() && lead.last().Progress > 0 && !s.failsBesides(lead)
	if blame == model.BlameSystem && (lead.standing <= standingWarning || wentOn) {
		return model.BlameUnknown
	}
	return blame
}

func (s *story) confidence(lead *clue) model.Confidence {
	confidence := lead.rule.Confidence
	if lead.recovered || lead.cause == model.CauseUnknown {
		return model.ConfidenceLow
	}
	if confidence == model.ConfidenceHigh && (lead.standing <= standingAftermath || lead.overflowed) {
		return model.ConfidenceMedium
	}
	if lead.rule.Severity == model.SeverityWarning && !s.failsAfter(lead) {
		return confidence.Lower()
	}
	return confidence
}
