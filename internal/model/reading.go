package model

// Reading is what an attempt's output says by itself.
type Reading struct {
	// Cause is the first cause that the output shows, aftermath set aside:
	// CauseUnknown if it shows a failure but not why, CauseNone if no failure.
	Cause      Cause
	Blame      Blame
	Confidence Confidence
	Summary    string
	Rule       RuleID // the one that decided
	Decisive   Match  // its first match
	// KeyLine is the line that best tells this failure from others, whether or not a
	// rule knows it: Decisive, or the reason that stands above or below it.
	KeyLine string
	// Weak says that Cause rests on aftermath or a catch-all alone, so that any
	// better evidence from elsewhere should win.
	Weak bool
	// Recovered says that the job printed ordinary output well past Decisive.
	Recovered bool
	// Ending is the scheduler's own last word in the output, such as a time
	// limit or a cancellation, or empty. It is also Cause if nothing preceded it.
	Ending Cause

	FirstNode string // the first node to fail; often only a witness
	// Suspects are those that the messages accuse, such as a peer that many ranks
	// name: host names, IP addresses, or LIDs as printed ("dlid=23", "lid 23").
	Suspects []string
	Evidence []Evidence
	Advice   []Advice

	// Bytes and Limit are memory figures from the decisive messages, or 0.
	Bytes, Limit int64
}
