package main

import (
	"encoding"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"inquest/alerts"
	"inquest/collectors/fabric"
	"inquest/collectors/nodelog"
	"inquest/config"
	"inquest/daemon/api"
	"inquest/daemon/importer"
	"inquest/daemon/metrics"
	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/store"
)

// The public interface, as lines that each name one thing that a program can rely on.

func commandsOf(cmd *cobra.Command) (lines []string) {
	lines = append(lines, "command "+cmd.CommandPath())
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { lines = append(lines, "flag "+cmd.CommandPath()+" --"+flag.Name) })
	for _, child := range cmd.Commands() {
		if !child.Hidden {
			lines = append(lines, commandsOf(child)...)
		}
	}
	return lines
}

func commandLine() []string {
	exits := fmt.Sprintf("exit done=%d could-not=%d usage=%d", exitDone, exitError, exitUsage)
	return append(commandsOf(newApp(nil, io.Discard, io.Discard).rootCommand()), exits)
}

// fieldsOf lists each leaf of a type as its path and its kind, by the names that a struct tag gives.
func fieldsOf(path string, t reflect.Type, tag string) (lines []string) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch kind := t.Kind(); {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return []string{path + " string"}
	case kind == reflect.Slice:
		return fieldsOf(path+"[]", t.Elem(), tag)
	case kind >= reflect.Int && kind <= reflect.Float64:
		return []string{path + " number"}
	case kind != reflect.Struct:
		return []string{path + " " + kind.String()}
	}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get(tag), ","); {
		case field.Anonymous && name == "":
			lines = append(lines, fieldsOf(path, field.Type, tag)...)
		case field.IsExported() && name != "-":
			lines = append(lines, fieldsOf(strings.TrimPrefix(path+"."+name, "."), field.Type, tag)...)
		}
	}
	return lines
}

func prefixed(kind string, lines []string) []string {
	for i := range lines {
		lines[i] = kind + " " + lines[i]
	}
	return lines
}

func configKeys() []string { return fieldsOf("", reflect.TypeFor[config.Config](), "yaml") }
func ruleKeys() []string   { return fieldsOf("", reflect.TypeFor[model.Rule](), "yaml") }

func routesAndObjects() (lines []string) {
	objects := []reflect.Type{
		reflect.TypeFor[model.FileVerdict](), reflect.TypeFor[model.VerdictMessage](), reflect.TypeFor[model.Rule](), reflect.TypeFor[model.CheckResult](),
		reflect.TypeFor[importer.FileReport](), reflect.TypeFor[query.UnmatchedShape](), reflect.TypeFor[copied](),
	}
	for _, route := range new(api.API).Routes() {
		if !strings.HasPrefix(route.Path, api.Prefix) {
			continue
		}
		object := route.Answer
		if items, paged := object.FieldByName("Items"); paged {
			object = items.Type.Elem()
		}
		lines, objects = append(lines, "route "+route.Method+" "+route.Path), append(objects, object)
	}
	for _, object := range objects {
		lines = append(lines, prefixed("json", fieldsOf(object.Name(), object, "json"))...)
	}
	return lines
}

// collectors is a prometheus.Registerer that only gathers.
type collectors struct {
	prometheus.Registerer
	all []prometheus.Collector
}

func (c *collectors) MustRegister(more ...prometheus.Collector) { c.all = append(c.all, more...) }
func (c *collectors) Register(one prometheus.Collector) error   { c.MustRegister(one); return nil }

var description = regexp.MustCompile(`fqName: "(\w+)".*variableLabels: (\{.*})}`)

// metricsAndLabels leaves out the label cluster, which all have.
func metricsAndLabels() (lines []string) {
	c := &collectors{all: alerts.NewMetrics("c").Collectors()}
	c.MustRegister(&metrics.Stuck{Cluster: new(store.Cluster)})
	c.MustRegister(&metrics.Gauges{Cluster: new(store.Cluster)}, &metrics.Incidents{Cluster: new(store.Cluster)}, fabric.Metrics{}, new(nodelog.Source), metrics.BuildInfo(""))
	c.MustRegister(&metrics.Records{Cluster: new(store.Cluster)}, &metrics.Hardware{Cluster: new(store.Cluster)})
	metrics.NewCluster(c, "c")
	descriptions := make(chan *prometheus.Desc, 1000)
	for _, collector := range c.all {
		collector.Describe(descriptions)
	}
	close(descriptions)
	for d := range descriptions {
		lines = append(lines, strings.Join(description.FindStringSubmatch(d.String())[1:], " "))
	}
	return lines
}
