package sources

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
)

// selectRows copies the rows that meet the condition, or all of them if they lack a rowid. Any rowids are kept.
func (s *Source) selectRows() error {
	var hasRowid bool
	err := s.DB.Get(&hasRowid,
		"SELECT count(*) FROM pragma_table_list WHERE name = ? COLLATE NOCASE AND type = 'table' AND NOT wr", s.Table)
	if err != nil || hasRowid && s.Where == "" {
		return err
	}
	columns, table := ident.QuoteAll(s.Columns), s.qualified
	if hasRowid {
		columns = strings.TrimPrefix(s.Rowid, "r.") + ", " + columns
	}
	// The table keeps its own name for the condition, whose line may end in a comment.
	rows := fmt.Sprintf("SELECT %s FROM %s WHERE (%s\n)", columns, table, cmp.Or(s.Where, "1"))
	if len(database.Statements(rows)) > 1 {
		return fmt.Errorf("--where is %q; it must be one condition, with no semicolon", s.Where)
	}
	if err := s.replaceWith("SELECT * FROM " + s.From() + " WHERE 0"); err != nil {
		return err
	}
	err = s.DB.Exec(fmt.Sprintf("INSERT INTO %s (%s) %s", s.qualified, columns, rows))
	if s.Where == "" {
		return err
	} else if err != nil {
		return fmt.Errorf("--where: %w; it must be a condition in SQL on the columns of %q (%s), with text in single quotes",
			err, s.Table, strings.Join(s.Columns, ", "))
	}
	var found bool
	if err := s.DB.Get(&found, "SELECT EXISTS (SELECT 1 FROM "+s.qualified+")"); found || err != nil {
		return err
	}
	return fmt.Errorf("no row of %q meets --where %q", s.Table, s.Where)
}
