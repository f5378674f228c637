package decoded

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A source is the table or view under a decoded table.
type source struct {
	database, name string
	table          string // both, as SQL
	columns        []sourceColumn
	rowid          string // a name for it that no column hides; empty if there is none
	rowidColumn    int    // the INTEGER PRIMARY KEY, or -1
	virtual, view  bool
	utf8           bool // whether its text sorts as it does in Go
}

type sourceColumn struct {
	name, declared, collation string
	sql                       string // under the alias s; a join spells it for each lookup
	// untyped marks an expression in a view that has no affinity at all, which a table's column cannot declare.
	untyped bool
}

// isText and isNumeric follow SQLite's rules for the affinity of a declared type.
func (c *sourceColumn) isText() bool { return !c.declares("INT") && c.declares("CHAR", "CLOB", "TEXT") }

func (c *sourceColumn) isNumeric() bool {
	return c.declares("INT") || c.declared != "" && !c.declares("CHAR", "CLOB", "TEXT", "BLOB")
}

// affinity returns a type that compares as the column's does.
func (c *sourceColumn) affinity() string {
	switch {
	case c.isText():
		return "TEXT"
	case c.isNumeric():
		return "NUMERIC"
	}
	return "BLOB"
}

func (c *sourceColumn) declares(parts ...string) bool {
	declared := strings.ToUpper(c.declared)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declared, part) })
}

var rowidNames = []string{"rowid", "_rowid_", "oid"}

// sql returns a column, or the rowid, of the source under the alias s.
func (src *source) sql(column int) string {
	if column == len(src.columns) {
		return "s." + src.rowid
	}
	return src.columns[column].sql
}

// shown returns the name of a column, or of the rowid, for a message.
func (src *source) shown(column int) string { return strings.TrimPrefix(src.sql(column), "s.") }

// all returns the numbers of the columns.
func (src *source) all() []int {
	columns := make([]int, len(src.columns))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

func (src *source) index(name string) int {
	return slices.IndexFunc(src.columns, func(c sourceColumn) bool { return strings.EqualFold(c.name, name) })
}

// find returns the number of a column. The rowid comes after the others.
func (src *source) find(name, argument string) (int, error) {
	column := src.index(name)
	if column < 0 && src.rowid != "" && argument == "time" && slices.Contains(rowidNames, strings.ToLower(name)) {
		column = len(src.columns)
	}
	if column >= 0 {
		return column, nil
	}
	names := sequence.NewNames()
	for _, c := range src.columns {
		names.Add(c.name)
	}
	remedy := "name one of those"
	if argument == "model" {
		remedy += ", or put a model's name in single quotes"
	}
	return 0, fmt.Errorf("the source %q has no column %q for %s (its columns: %s); %s", src.name, name, argument, names,
		remedy)
}

func (src *source) findAll(names []string, argument string) (columns []int, err error) {
	columns = make([]int, len(names))
	for i, name := range names {
		if columns[i], err = src.find(name, argument); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// findSource looks in the decoded table's database or, if that is temp, wherever SQLite would.
func (s *Session) findSource(home string, d *definition) (*source, error) {
	databases := []string{cmp.Or(d.database, home)}
	switch {
	case home != "temp" && !strings.EqualFold(databases[0], home):
		return nil, fmt.Errorf("the source is in the database %q; create the decoded table there, or in temp", d.database)
	case home == "temp" && d.database == "":
		others, err := s.Conn.Databases()
		if err != nil {
			return nil, err
		}
		databases = append(databases, others...)
	}
	for _, database := range databases {
		var src *source
		err := s.Conn.Query("SELECT name, type = 'table', rootpage, hex('a') = '61' FROM "+sqlite.Quote(database)+
			".sqlite_master WHERE name = ?1 COLLATE NOCASE AND type IN ('table', 'view')", func(row []sqlite.Value) error {
			isTable := row[1].Int() == 1
			src = &source{
				database: database, name: row[0].String(), rowidColumn: -1, virtual: isTable && row[2].Int() == 0, view: !isTable,
				utf8: row[3].Int() == 1,
			}
			return nil
		}, sqlite.TextValue(d.source))
		if err == nil && src != nil {
			err = s.describe(src)
		}
		if sqlite.IsGeneric(err) || sqlite.IsRecursive(err) {
			err = fmt.Errorf("the source %q cannot be read: %s; it must be valid, and not refer back to this table", d.source,
				err.Error())
		}
		if err != nil || src != nil {
			return src, err
		}
	}
	return nil, fmt.Errorf("there is no table or view %q in the database %q; create it, or drop this table", d.source,
		databases[0])
}

func (s *Session) describe(src *source) error {
	name, database := sqlite.TextValue(src.name), sqlite.TextValue(src.database)
	src.table = sqlite.Quote(src.database) + "." + sqlite.Quote(src.name)
	var keys []int
	err := s.Conn.Query("SELECT name, type, pk FROM pragma_table_xinfo(?1, ?2) WHERE hidden <> 1",
		func(row []sqlite.Value) error {
			if row[2].Int() > 0 {
				keys = append(keys, len(src.columns))
			}
			src.columns = append(src.columns, sourceColumn{name: row[0].String(), declared: row[1].String()})
			return nil
		}, name, database)
	for i := 0; i < len(src.columns) && err == nil; i++ {
		c := &src.columns[i]
		c.sql = "s." + sqlite.Quote(c.name)
		c.collation, err = s.Conn.Collation(src.table, sqlite.Quote(c.name))
		// ANY converts nothing in a strict table, and is numeric in any other. A view may be of either.
		isAny := strings.EqualFold(c.declared, "ANY")
		if src.view && (c.declared == "" || isAny) && err == nil {
			err = s.findAffinity(src, i)
		} else if isAny && s.isStrict(name, database) {
			c.declared = ""
		}
	}
	free := slices.IndexFunc(rowidNames, func(alias string) bool { return src.index(alias) < 0 })
	if err != nil || src.view || free < 0 || !s.Conn.Compiles("SELECT "+rowidNames[free]+" FROM "+src.table) {
		return err
	}
	src.rowid = rowidNames[free]
	if len(keys) != 1 || src.virtual {
		return nil
	}
	// A primary key without an index of its own is the rowid.
	src.rowidColumn = keys[0]
	return s.Conn.Query("SELECT 1 FROM pragma_index_list(?1, ?2) WHERE origin = 'pk'", func([]sqlite.Value) error {
		src.rowidColumn = -1
		return nil
	}, name, database)
}

// findAffinity asks for that of an expression in a view, for which older versions of SQLite
// give no type. A subquery compares by the affinity of its last SELECT, which here never runs.
func (s *Session) findAffinity(src *source, column int) error {
	like := func(value string) string {
		return "(SELECT " + value + " UNION ALL SELECT " + src.sql(column) + " FROM " + src.table + " s)"
	}
	return s.Conn.QueryOnce("SELECT CASE WHEN "+like("'01'")+" = 1 THEN 'NUMERIC' WHEN "+like("'1'")+" = 1 THEN 'TEXT' "+
		"ELSE '' END, "+like("1")+" = CAST(1 AS TEXT)", func(row []sqlite.Value) error {
		c := &src.columns[column]
		c.declared = row[0].String()
		c.untyped = c.declared == "" && row[1].Int() == 1
		return nil
	})
}

// isStrict ignores errors, since versions of SQLite without the pragma have no strict tables.
func (s *Session) isStrict(name, database sqlite.Value) (strict bool) {
	_ = s.Conn.Query("SELECT 1 FROM pragma_table_list(?1) WHERE schema = ?2 AND strict", func([]sqlite.Value) error {
		strict = true
		return nil
	}, name, database)
	return strict
}

// checkSame returns an error unless the source still has the columns that it had. It may have gained others.
func (src *source) checkSame(now *source) error {
	const remedy = "drop the decoded table and create it again, or open the database anew"
	for _, was := range src.columns {
		if i := now.index(was.name); i < 0 {
			return fmt.Errorf("the source %q no longer has the column %q; %s", src.name, was.name, remedy)
		} else if c := now.columns[i]; c.declared != was.declared || c.collation != was.collation {
			return fmt.Errorf("the column %q of the source %q has changed its type or collation; %s", was.name, src.name, remedy)
		}
	}
	sameKey := src.rowidColumn < 0 || now.rowidColumn == now.index(src.columns[src.rowidColumn].name)
	if now.database != src.database || now.rowid != src.rowid || now.virtual != src.virtual || !sameKey {
		return fmt.Errorf("the source %q has become another kind of table; %s", src.name, remedy)
	}
	return nil
}
