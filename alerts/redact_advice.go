package alerts

import (
	"slices"
	"strings"

	"inquest/internal/model"
)

// withoutValues returns a rule's advice as it reads before values from the job's
// line are put into it. A verdict may have left out the advice's first sentence.
func withoutValues(advice model.Advice, rules []*model.Rule) (_ model.Advice, fromRule bool) {
	const mark = "\x00"
	none, marked := func(string) string { return "" }, func(string) string { return mark }
	for _, rule := range rules {
		for _, template := range slices.Concat(rule.Advice, rule.Doubt) {
			for text, more := template.Text, true; more && text != ""; _, text, more = strings.Cut(text, ". ") {
				pieces := strings.Split(model.FillPlaceholders(text, marked), mark)
				if !strings.HasPrefix(advice.Text, pieces[0]) || !strings.HasSuffix(advice.Text, pieces[len(pieces)-1]) {
					continue
				}
				blank := model.Advice{Text: model.FillPlaceholders(text, none), Command: model.FillPlaceholders(template.Command, none)}
				if blank.Text != text || blank.Command != template.Command {
					return blank, true
				}
				fromRule = fromRule || advice.Text == text
			}
		}
	}
	return advice, fromRule
}
