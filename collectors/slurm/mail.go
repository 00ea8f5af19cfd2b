package slurm

import (
	"regexp"

	"inquest/internal/model"
)

var (
	mailJob = regexp.MustCompile(`(?i)^Slurm (?:Array (?:Task|Summary) )?Job_id=(\d+(?:_\d+)?)`)
	// The job's name comes before this, and is its user's text: the last match counts.
	mailEnd = regexp.MustCompile(`(?s)^.* (Began|Ended|Failed|Requeued|Reached|Staged|Invalid dependency)\b(.*)$`)
	// An array's summary calls a blend of states "Mixed".
	mailBadState = regexp.MustCompile(`\b(FAILED|TIMEOUT|OUT_OF_MEMORY|NODE_FAIL|BOOT_FAIL|DEADLINE|PREEMPTED|Mixed)\b`)
)

// ParseMail reads the arguments that Slurm gives MailProg. It uses only the
// subject, since releases before 21.08 put nothing into the environment.
func ParseMail(subject, recipient string) model.JobMail {
	mail := model.JobMail{Subject: subject, Recipient: recipient}
	if job := mailJob.FindStringSubmatch(subject); job != nil {
		mail.Job = job[1]
	}
	if end := mailEnd.FindStringSubmatch(subject); end != nil && mail.Job != "" {
		mail.Failed = end[1] == "Failed" || end[1] == "Ended" && mailBadState.MatchString(end[2])
	}
	return mail
}
