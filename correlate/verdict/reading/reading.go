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
	return assess(output, book).reading()
}

// Judge returns the verdict on output of which nothing else is known, not even
// whether its job failed.
func Judge(output model.Output, book model.RuleBook) model.Judgement {
	assessment := assess(output, book)
	reading := assessment.reading()
	if best := assessment.best(); reading.Recovered && !best.fatal() {
		reading = asRecovered(reading)
	}
	if reading.Blame == model.BlameSystem && reading.Confidence == model.ConfidenceHigh {
		reading.Confidence = model.ConfidenceMedium // a job can print anything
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

// asRecovered turns the reading of an error that the job got past into one of health.
func asRecovered(reading model.Reading) model.Reading {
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

func (a *assessment) reading() model.Reading {
	best := a.best()
	var reading model.Reading
	switch {
	case best != nil && (best.priority > priorityRecovered || len(a.unmatched) == 0):
		reading = a.explain(best)
	case len(a.unmatched) > 0:
		reading = a.unexplained()
	default:
		reading = a.healthy()
	}
	if a.skipped {
		reading.Confidence = reading.Confidence.Lower()
	}
	return reading
}

func (a *assessment) explain(best *candidate) model.Reading {
	reading := model.Reading{
		Cause:      best.cause,
		Blame:      a.blame(best),
		Confidence: a.confidence(best),
		Summary:    a.summary(best),
		Rule:       best.rule.ID,
		Decisive:   best.match,
		KeyLine:    a.keyLine(best),
		Weak:       best.weak(),
		Recovered:  best.recovered,
		FirstNode:  a.firstNode(best),
		Suspects:   a.suspects(best),
		Evidence:   a.evidence(best),
		Advice:     a.advice(best),
	}
	if a.ending != nil {
		reading.Ending = a.ending.cause
	}
	reading.Bytes, reading.Limit = a.memory(best)
	return reading
}

func (a *assessment) unexplained() model.Reading {
	return model.Reading{
		Cause:      model.CauseUnknown,
		Blame:      model.BlameUnknown,
		Confidence: model.ConfidenceLow,
		Summary:    "the output ends with what looks like an error, but no rule knows it",
		Weak:       true,
		KeyLine:    a.unmatched[len(a.unmatched)-1].Text,
		Evidence:   a.evidence(nil),
	}
}

func (a *assessment) healthy() model.Reading {
	reading := model.Reading{
		Cause:      model.CauseNone,
		Blame:      model.BlameNone,
		Confidence: model.ConfidenceMedium,
		Summary:    "the output shows no failure",
		Evidence:   a.healthEvidence(),
	}
	if len(a.recoveries) > 0 {
		reading.Confidence = model.ConfidenceHigh
	}
	if !a.hasText {
		reading.Confidence = model.ConfidenceLow
		reading.Summary = "there is no output to judge by"
	}
	return reading
}

// blame accuses the system only of what is known to have stopped the job.
func (a *assessment) blame(best *candidate) model.Blame {
	blame := best.rule.Blame
	if blame == "" || best.overflowed {
		blame = best.cause.Blame()
	}
	if best.rule.Cause == model.CauseUnknown {
		return model.BlameUnknown
	}
	wentOn := !best.fatal() && best.last().Progress > 0 && !a.failsBesides(best)
	if blame == model.BlameSystem && (best.priority <= priorityWarning || wentOn) {
		return model.BlameUnknown
	}
	return blame
}

func (a *assessment) confidence(best *candidate) model.Confidence {
	confidence := best.confidence
	if best.recovered || best.rule.Cause == model.CauseUnknown {
		return model.ConfidenceLow
	}
	if confidence == model.ConfidenceHigh && (best.priority <= priorityAftermath || best.overflowed || len(best.rule.Doubt) > 0) {
		return model.ConfidenceMedium
	}
	if best.rule.Severity == model.SeverityWarning && !a.failsAfter(best) {
		return confidence.Lower()
	}
	return confidence
}
