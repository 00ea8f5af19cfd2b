package alerts

import (
	"context"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"inquest/internal/model"
)

const (
	// maxSlackText is the length, in characters, that Slack advises for a message.
	maxSlackText = 4000
	// maxSlackCommand is the longest command shown. A clipped one would be wrong.
	maxSlackCommand = 500
)

// slackSender posts to an incoming webhook of Slack, Mattermost or Rocket.Chat.
// It uses only the field "text", which all of them know.
type slackSender struct{ httpSender }

func (s *slackSender) send(ctx context.Context, m message) error {
	body, err := json.Marshal(struct {
		Text        string `json:"text"`
		UnfurlLinks bool   `json:"unfurl_links"`
	}{Text: slackText(m.alert, s.now().Location())})
	if err != nil {
		return &refusedError{err}
	}
	return s.post(ctx, "", body, nil)
}

func slackText(alert *model.Alert, zone *time.Location) string {
	head := "*" + slackEscape(clip(Headline(alert), maxLine)) + "*\n" + slackEscape(clip(alert.Summary, maxSummary)) + "\n"
	var tail strings.Builder
	for _, advice := range alert.Advice {
		tail.WriteString(slackEscape(clip(advice.Text, maxLine)))
		if len(advice.Command) > maxSlackCommand {
			tail.WriteString(" For the command, which is long, run `inquest alerts show " + alert.Key + "`")
		} else if advice.Command != "" {
			tail.WriteString(" `" + slackEscape(advice.Command) + "`")
		}
		tail.WriteString("\n")
	}
	if alert.URL != "" {
		tail.WriteString("<" + strings.ReplaceAll(slackEscape(alert.URL), "|", "%7C") + "|Open in inquest>")
	}

	// What does not fit is the last of the evidence.
	for lines := append(facts(alert, zone), evidenceLines(alert, zone)...); ; lines = lines[:len(lines)-1] {
		text := head + "```\n" + slackEscape(joinLines(lines)) + "\n```\n" + tail.String()
		if utf8.RuneCountInString(text) <= maxSlackText || len(lines) == 1 {
			return text
		}
	}
}

// slackEscape keeps text from mentioning anyone, hiding a link or leaving its
// code block. Slack's mentions are in angle brackets; Mattermost and Rocket.Chat
// also act on a bare @name and on Markdown links, which a zero-width space breaks.
func slackEscape(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b", "](", "]\u200b(", "`", "'").Replace(text)
}
