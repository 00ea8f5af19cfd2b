package mail

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
	"inquest/internal/store"
)

const (
	maxRecipients = 10
	maxSubject    = 300
	// maxListedTasks is how many tasks a mail lists, before it stands for its whole array.
	maxListedTasks = 200
	// arrayInterval is the least time between two mails about one array.
	arrayInterval = time.Hour
)

// ErrInvalid marks a mail that cannot be accepted as it is.
var ErrInvalid = errors.New("invalid mail")

var (
	jobSyntax = regexp.MustCompile(`^(\d{1,15})(_\d{1,10})?$`)
	// An address has none of the characters with which a mail server reaches a file, a program or another host.
	addressSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.+'=-]{0,63}(@[A-Za-z0-9][A-Za-z0-9.-]{0,252})?$`)
	})
)

// Recipients splits what a user gave as --mail-user into addresses and user names.
func Recipients(text string) ([]string, error) {
	names := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
	if len(names) == 0 || len(names) > maxRecipients {
		return nil, fmt.Errorf("%w: it needs from 1 to %d recipients", ErrInvalid, maxRecipients)
	}
	for _, name := range names {
		if !addressSyntax().MatchString(name) {
			return nil, fmt.Errorf("%w: %.80q is neither a mail address nor a user's name", ErrInvalid, name)
		}
	}
	return names, nil
}

// Accept queues a scheduler's mail, once for each recipient. The tasks of an array share a mail.
func (s *Service) Accept(ctx context.Context, cluster *store.Cluster, request model.JobMail) error {
	if s.Config.URL == "" {
		return ErrNoServer
	}
	job := jobSyntax.FindStringSubmatch(request.Job)
	if job == nil && request.Job != "" {
		return fmt.Errorf("%w: %.40q is not a job's id", ErrInvalid, request.Job)
	}
	recipients, err := Recipients(request.Recipient)
	if err != nil {
		return err
	}
	request.Subject = render.Cut(safetext.Printable(request.Subject), maxSubject)
	now := s.Now().UTC()
	return cluster.Update(ctx, func(tx *store.Tx) (err error) {
		for _, recipient := range recipients {
			mail := model.Mail{Status: model.MailQueued, QueuedAt: now, Due: now, To: s.ownAddress(recipient), Subject: request.Subject}
			mail.Key = keyOf("job", mail.To, request.Subject, now.String())
			switch {
			case job != nil && job[2] != "":
				mail, err = s.addTask(ctx, tx, mail, job[1], request)
			case job != nil && request.Failed:
				mail.Jobs = []string{request.Job}
			}
			if err == nil {
				err = tx.PutMail(ctx, &mail)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// addTask returns the array's mail that still waits, or else the new one, with the task in it.
func (s *Service) addTask(ctx context.Context, tx *store.Tx, mail model.Mail, array string, request model.JobMail) (model.Mail, error) {
	mail.Due = mail.Due.Add(s.Config.ArrayWait.Std())
	for n := 0; ; n++ {
		mail.Key = keyOf("array", mail.To, array, strconv.FormatBool(request.Failed), strconv.Itoa(n))
		earlier, err := tx.Mail(ctx, mail.Key)
		if err != nil {
			return mail, err
		}
		if earlier.Key == "" {
			break
		}
		if earlier.Status == model.MailQueued && earlier.Attempts == 0 {
			mail = earlier
			break
		}
		if next := earlier.Due.Add(arrayInterval); next.After(mail.Due) {
			mail.Due = next
		}
	}
	if mail.Tasks++; mail.Tasks > 1 {
		mail.Subject = fmt.Sprintf("Array %s: news of %s", array, human.Count(mail.Tasks, "task"))
		if request.Failed {
			mail.Subject = fmt.Sprintf("Array %s: %s failed", array, human.Count(mail.Tasks, "task"))
		}
	}
	switch {
	case !request.Failed && mail.Tasks <= maxListedTasks:
		mail.Body += request.Subject + "\n"
	case request.Failed && mail.Tasks > maxListedTasks:
		mail.Jobs = []string{array}
	case request.Failed && !slices.Contains(mail.Jobs, request.Job):
		mail.Jobs = append(mail.Jobs, request.Job)
	}
	return mail, nil
}
