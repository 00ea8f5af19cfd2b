package site

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"inquest/collectors/slurm"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/mail"
	"inquest/daemon/pipeline"
	"inquest/internal/command"
	"inquest/internal/model"
)

const (
	handOverTimeout = 10 * time.Second
	// chainTimeout, with handOverTimeout, is within the 120 seconds that Slurm gives MailProg.
	chainTimeout = 105 * time.Second
)

func (s *Site) mail(examiner *pipeline.Examiner) *mail.Service {
	return &mail.Service{Config: s.Config.Mail, ExternalURL: s.Config.ExternalURL, Rules: examiner.Rules, Dialects: examiner.Dialects, Log: s.Log, Now: time.Now}
}

// HandOverMail gives a mail of Slurm's to the daemon or to the site's earlier
// program. The latter gets those about no failure, and those that the daemon does not take.
func (s *Site) HandOverMail(ctx context.Context, target Target, subject, recipient string) error {
	// The earlier program might take such text for an option or a command.
	if _, err := mail.Recipients(recipient); err != nil {
		return err
	}
	request, chain := slurm.ParseMail(subject, recipient), s.Config.Mail.Chain
	if request.Failed || chain == "" {
		err := s.sendToDaemon(ctx, target, request)
		if err == nil {
			return nil
		} else if chain == "" {
			return fmt.Errorf("the mail is lost, since mail.chain is not set and the daemon did not take it: %w", err)
		}
		s.Log.Warn("the daemon did not take the mail, so it goes to mail.chain", "error", err)
	}
	_, _, err := command.Output(ctx, s.Runner, command.Call{Program: chain, Args: []string{"-s", subject, recipient}, Timeout: chainTimeout})
	return err
}

func (s *Site) sendToDaemon(ctx context.Context, target Target, request model.JobMail) error {
	ctx, cancel := context.WithTimeout(ctx, handOverTimeout)
	defer cancel()
	conn, err := s.connectToDaemon(target)
	if err != nil {
		return err
	}
	defer conn.Close()
	params := url.Values{"cluster": {cmp.Or(s.Config.Cluster, os.Getenv("SLURM_CLUSTER_NAME"))}}
	_, err = client.Send[model.JobMail](ctx, conn.Client, http.MethodPost, api.InternalPrefix+"/mail", params, request)
	return err
}
