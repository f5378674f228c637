package sources

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
)

// selectRows copies the rows that meet the condition, or all of them if they lack a rowid.
func (s *Source) selectRows() error {
	var hasRowid bool
	err := s.DB.Get(&hasRowid,
		"SELECT count(*) FROM pragma_table_list WHERE name = ? COLLATE NOCASE AND type = 'table' AND NOT wr", s.Table)
	switch {
	case err != nil, hasRowid && s.Where == "":
		return err
	case s.Where == "":
		return s.copyRows("1", false)
	case len(database.Statements("SELECT ("+s.Where+"\n)")) > 1:
		return fmt.Errorf("--where is %q; it must be one condition, with no semicolon", s.Where)
	case slices.ContainsFunc(sqlTokens.FindAllString(s.Where, -1), isParameter):
		return fmt.Errorf("--where is %q, but nothing fills in its parameter; write the value in its place", s.Where)
	}
	if err := s.copyRows(withStrictNames(s.Where), hasRowid); err != nil {
		return fmt.Errorf("--where: %w; it must be a condition in SQL on the columns of %q (%s), with text in single quotes",
			err, s.Table, strings.Join(s.Columns, ", "))
	}
	var found bool
	if err := s.DB.Get(&found, "SELECT EXISTS (SELECT 1 FROM "+s.qualified+")"); found || err != nil {
		return err
	}
	return fmt.Errorf("no row of %q meets --where %q", s.Table, s.Where)
}

// copyRows replaces the table with those of its rows that meet a condition. Any rowids are kept.
func (s *Source) copyRows(condition string, hasRowid bool) error {
	columns, table := ident.QuoteAll(s.Columns), s.qualified
	if hasRowid {
		columns = strings.TrimPrefix(s.Rowid, "r.") + ", " + columns
	}
	if err := s.replaceWith("SELECT * FROM " + s.From() + " WHERE 0"); err != nil {
		return err
	}
	// The table keeps its own name for the condition, whose line may end in a comment.
	return s.DB.Exec(fmt.Sprintf("INSERT INTO %s (%s) SELECT %[2]s FROM %s WHERE (%s\n)", s.qualified, columns, table,
		condition))
}

// sqlTokens matches quoted names, strings, comments, and what begins a parameter.
var sqlTokens = regexp.MustCompile(`(?s)("[^"]*")+|\[[^]]*]|` + "`[^`]*`" + `|'[^']*'|--[^\n]*|/\*.*?\*/|\?|\B[:@$]\b`)

func isParameter(token string) bool { return len(token) == 1 }

// withStrictNames turns double quotes into backticks, since SQLite takes an unknown name in the former for a string.
func withStrictNames(sql string) string {
	requote := strings.NewReplacer(`""`, `"`, "`", "``")
	return sqlTokens.ReplaceAllStringFunc(sql, func(token string) string {
		if token[0] != '"' {
			return token
		}
		return "`" + requote.Replace(token[1:len(token)-1]) + "`"
	})
}
