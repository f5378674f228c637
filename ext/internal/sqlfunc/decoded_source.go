package sqlfunc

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
	columns        []sourceColumn
	rowid          string // a name for it that no column hides; empty if there is none
	rowidColumn    int    // the INTEGER PRIMARY KEY, or -1
	virtual        bool
}

type sourceColumn struct{ name, declared, collation string }

// hasNumericAffinity follows SQLite's rules for declared types.
func (c sourceColumn) hasNumericAffinity() bool {
	has := func(part string) bool { return strings.Contains(strings.ToUpper(c.declared), part) }
	return has("INT") || c.declared != "" && !has("CHAR") && !has("CLOB") && !has("TEXT") && !has("BLOB")
}

var rowidNames = []string{"rowid", "_rowid_", "oid"}

func (src *source) table() string { return sqlite.Quote(src.database) + "." + sqlite.Quote(src.name) }

// sql returns a column, or the rowid, of the source under the alias s.
func (src *source) sql(column int) string {
	if column == len(src.columns) {
		return "s." + src.rowid
	}
	return "s." + sqlite.Quote(src.columns[column].name)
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
func (s *session) findSource(home string, d *definition) (*source, error) {
	databases := []string{cmp.Or(d.database, home)}
	switch {
	case home != "temp" && !strings.EqualFold(databases[0], home):
		return nil, fmt.Errorf("the source is in the database %q; create the decoded table there, or in temp", d.database)
	case home == "temp" && d.database == "":
		others, err := s.conn.Databases()
		if err != nil {
			return nil, err
		}
		databases = append(databases, others...)
	}
	for _, database := range databases {
		var src *source
		var isTable bool
		err := s.conn.Query("SELECT name, type = 'table', rootpage FROM "+sqlite.Quote(database)+".sqlite_master "+
			"WHERE name = ?1 COLLATE NOCASE AND type IN ('table', 'view')", func(row []sqlite.Value) error {
			isTable = row[1].Int() == 1
			src = &source{database: database, name: row[0].String(), rowidColumn: -1, virtual: isTable && row[2].Int() == 0}
			return nil
		}, sqlite.TextValue(d.source))
		if err == nil && src != nil {
			err = s.describe(src, isTable)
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

func (s *session) describe(src *source, isTable bool) error {
	name, database := sqlite.TextValue(src.name), sqlite.TextValue(src.database)
	var keys []int
	err := s.conn.Query("SELECT name, type, pk FROM pragma_table_xinfo(?1, ?2) WHERE hidden <> 1",
		func(row []sqlite.Value) error {
			if row[2].Int() > 0 {
				keys = append(keys, len(src.columns))
			}
			src.columns = append(src.columns, sourceColumn{name: row[0].String(), declared: row[1].String()})
			return nil
		}, name, database)
	for i := 0; i < len(src.columns) && err == nil; i++ {
		c := &src.columns[i]
		c.collation, err = s.conn.Collation(src.table(), sqlite.Quote(c.name))
		if !isTable && c.declared == "" && err == nil {
			c.declared, err = s.affinity(src, i)
		}
		if strings.EqualFold(c.declared, "ANY") && s.isStrict(name, database) {
			c.declared = "" // which converts nothing, as ANY does only there
		}
	}
	free := slices.IndexFunc(rowidNames, func(alias string) bool { return src.index(alias) < 0 })
	if err != nil || !isTable || free < 0 || !s.conn.Compiles("SELECT "+rowidNames[free]+" FROM "+src.table()) {
		return err
	}
	src.rowid = rowidNames[free]
	if len(keys) != 1 || src.virtual {
		return nil
	}
	// A primary key without an index of its own is the rowid.
	src.rowidColumn = keys[0]
	return s.conn.Query("SELECT 1 FROM pragma_index_list(?1, ?2) WHERE origin = 'pk'", func([]sqlite.Value) error {
		src.rowidColumn = -1
		return nil
	}, name, database)
}

// affinity finds that of an expression in a view, for which older versions of SQLite
// give no type. A subquery compares by the affinity of its last SELECT, which here never runs.
func (s *session) affinity(src *source, column int) (declared string, err error) {
	probe := " UNION ALL SELECT " + src.sql(column) + " FROM " + src.table() + " s) = 1"
	err = s.conn.QueryOnce("SELECT CASE WHEN (SELECT '01'"+probe+" THEN 'NUMERIC' WHEN (SELECT '1'"+probe+" THEN "+
		"'TEXT' ELSE '' END", func(row []sqlite.Value) error {
		declared = row[0].String()
		return nil
	})
	return declared, err
}

// isStrict ignores errors, since versions of SQLite without the pragma have no strict tables.
func (s *session) isStrict(name, database sqlite.Value) (strict bool) {
	_ = s.conn.Query("SELECT 1 FROM pragma_table_list(?1) WHERE schema = ?2 AND strict", func([]sqlite.Value) error {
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
