package lsf

import (
	"context"
	"fmt"
	"io"
	"regexp"

	"inquest/internal/model"
)

// maxListing is the size of the largest output of bhosts that is imported.
const maxListing = 128 << 20

var hostsHeading = regexp.MustCompile(`(?im)^\W*HOST_NAME\W+STATUS\W.*\b(NJOBS|MAX)\b|^HOST\W+\S+\W+STATUS\W+CPUF|"COMMAND" *: *"bhosts"`)

// hostsFormat reads saved output of bhosts, as of the time that it was saved.
type hostsFormat struct{ sizes *hostSizes }

func (hostsFormat) Name() string { return "bhosts" }

func (hostsFormat) Recognize(export *model.Export) (cluster string, recognized bool) {
	const reach = 4 << 10
	return "", hostsHeading.Match(export.Head[:min(len(export.Head), reach)])
}

func (h hostsFormat) Read(_ context.Context, export *model.Export) (model.ExportReport, error) {
	var report model.ExportReport
	text, err := io.ReadAll(io.LimitReader(export.Text, maxListing+1))
	if err != nil {
		return report, err
	}
	if len(text) > maxListing {
		return report, fmt.Errorf("the output of bhosts is longer than %d MiB", maxListing>>20)
	}
	listing, err := parseHosts(string(text), export.Path)
	if err != nil {
		return report, err
	}
	listing.dropCutNames()
	facts := listing.facts(export.Modified)
	h.sizes.record(facts.Nodes.Nodes)
	return report, export.Emit(export.Cluster(""), facts)
}
