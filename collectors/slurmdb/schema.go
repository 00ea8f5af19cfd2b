package slurmdb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// The server's error numbers.
const (
	errorDatabaseDenied = 1044
	errorLoginDenied    = 1045
	errorTableDenied    = 1142
	errorNoSuchTable    = 1146
)

// unknownSchemaError says how the tables differ from those of every known release.
type unknownSchemaError struct{ reason string }

func (e *unknownSchemaError) Error() string { return "unknown schema: " + e.reason }

// schema is the statements that suit the site's release, up to their WHERE.
type schema struct {
	jobsByEnd, jobsByID, steps, events string
	// resources names the ids in lists of trackable resources, which differ by site.
	resources map[int64]string
	// lacking lists the columns of later releases that the tables are without.
	lacking []string
}

func quote(identifier string) string { return "`" + strings.ReplaceAll(identifier, "`", "``") + "`" }

// tableName is lower case, as Slurm makes every cluster's name.
func (t *Tables) tableName(kind string) string {
	return strings.ToLower(t.cluster) + "_" + kind + "_table"
}

// probe needs the mutex.
func (t *Tables) probe(ctx context.Context) (*schema, error) {
	if err := t.learnCluster(ctx); err != nil {
		return nil, err
	}
	s := &schema{}
	var job jobRow
	tables := []struct {
		name, alias string
		columns     []column
	}{
		{name: t.tableName("job"), alias: "j", columns: job.columns()},
		{name: t.tableName("assoc"), alias: "a", columns: job.associationColumns()},
		{name: t.tableName("step"), alias: "s", columns: new(stepRow).columns()},
		{name: t.tableName("event"), alias: "e", columns: new(eventRow).columns()},
		{name: "tres_table", alias: "r", columns: new(resourceRow).columns()},
	}
	lists, from := map[string]string{}, map[string]string{}
	for _, table := range tables {
		types, err := t.columnTypes(ctx, table.name)
		if err != nil {
			return nil, err
		}
		if lists[table.alias], err = s.selectList(table.name, table.alias, table.columns, types); err != nil {
			return nil, err
		}
		from[table.alias] = quote(table.name) + " " + table.alias
	}
	byEnd, err := t.indexOn(ctx, t.tableName("job"), "time_end", "time_eligible")
	if err != nil {
		return nil, err
	}
	jobs := "SELECT " + lists["j"] + ", " + lists["a"] + " FROM " + from["j"]
	association := " LEFT JOIN " + from["a"] + " ON a.id_assoc = j.id_assoc"
	s.jobsByEnd = jobs + " FORCE INDEX (" + quote(byEnd) + ")" + association
	s.jobsByID = jobs + association
	s.steps = "SELECT " + lists["s"] + " FROM " + from["s"]
	s.events = "SELECT " + lists["e"] + " FROM " + from["e"]
	s.resources, err = t.resourceNames(ctx, "SELECT "+lists["r"]+" FROM "+from["r"])
	return s, err
}

// selectList puts NULL in the place of each column that a later release added.
func (s *schema) selectList(table, alias string, columns []column, types map[string]string) (string, error) {
	list := make([]string, len(columns))
	for i, c := range columns {
		_, wantsNumber := c.into.(*number)
		switch kind, present := types[c.name]; {
		case !present && c.since != "" && alias == "s":
			list[i], s.lacking = "NULL", append(s.lacking, "step "+c.name)
		case !present && c.since != "":
			list[i], s.lacking = "NULL", append(s.lacking, c.name)
		case !present:
			return "", &unknownSchemaError{fmt.Sprintf("%s has no column %s", table, c.name)}
		case wantsNumber && !strings.HasSuffix(kind, "int"),
			!wantsNumber && !strings.HasSuffix(kind, "text") && !strings.HasSuffix(kind, "char"):
			return "", &unknownSchemaError{fmt.Sprintf("%s.%s is of type %s", table, c.name, kind)}
		default:
			list[i] = alias + "." + quote(c.name)
		}
	}
	return strings.Join(list, ", "), nil
}

// columnTypes returns the columns that the account may see.
func (t *Tables) columnTypes(ctx context.Context, table string) (map[string]string, error) {
	// The catalogue alone does not tell a table that is missing from one that is forbidden.
	err := t.query(ctx, "SELECT 1 FROM "+quote(table)+" LIMIT 0", nil, nil, nil)
	if isServerError(err, errorNoSuchTable) {
		return nil, &unknownSchemaError{"there is no table " + table}
	} else if err != nil {
		return nil, err
	}
	types := map[string]string{}
	var name, kind string
	err = t.query(ctx, "SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?",
		[]any{table}, []any{&name, &kind}, func() { types[name] = kind })
	return types, err
}

// indexOn returns the name of an index of exactly these columns. Without it, each
// page would scan the whole table.
func (t *Tables) indexOn(ctx context.Context, table string, columns ...string) (string, error) {
	var name, indexed, found string
	err := t.query(ctx, "SELECT index_name, GROUP_CONCAT(column_name ORDER BY seq_in_index) FROM information_schema.statistics"+
		" WHERE table_schema = DATABASE() AND table_name = ? GROUP BY index_name", []any{table}, []any{&name, &indexed}, func() {
		if indexed == strings.Join(columns, ",") {
			found = name
		}
	})
	if err == nil && found == "" {
		err = &unknownSchemaError{fmt.Sprintf("%s has no index on (%s)", table, strings.Join(columns, ", "))}
	}
	return found, err
}

func isServerError(err error, numbers ...uint16) bool {
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, refusal.Number)
}
