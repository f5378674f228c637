package sources

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
)

// A key is a column that tells sequences apart, as GROUP BY does.
type key struct {
	name, Collation string
	Untyped         bool // so that it may hold 1, 1.0 and '1'
}

// folds has, for each of SQLite's collations, the function that gives equal texts one spelling.
var folds = map[string]string{"BINARY": "", "NOCASE": "lower", "RTRIM": "rtrim"}

// fold does in Go what the key's function in folds does in SQL.
func (k key) fold(text string) string {
	switch k.Collation {
	case "NOCASE":
		return strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII {
				return r
			}
			return unicode.ToLower(r)
		}, text)
	case "RTRIM":
		return strings.TrimRight(text, " ")
	}
	return text
}

// findKeys asks how the by columns compare. No pragma tells that, but a UNION compares as its first column does.
func (s *Source) findKeys() error {
	for _, name := range s.By {
		k, union := key{name: name}, fmt.Sprintf("SELECT %s FROM %s WHERE 0 UNION VALUES", Column(name), s.From())
		err := s.DB.Get(&k, fmt.Sprintf(`SELECT
			CASE 1 WHEN (SELECT count(*) FROM (%[1]s ('a'), ('A'))) THEN 'NOCASE'
			WHEN (SELECT count(*) FROM (%[1]s ('a'), ('a '))) THEN 'RTRIM' ELSE 'BINARY' END AS collation,
			upper(type) IN ('', 'ANY') OR type LIKE '%%BLOB%%' AS untyped FROM pragma_table_xinfo(?) WHERE name = ?`, union),
			s.Table, name)
		if err != nil {
			return err
		}
		s.keys = append(s.keys, k)
	}
	return nil
}

// spelling returns an expression that spells the key's values alike if and only if they are equal.
func (k key) spelling() string {
	value := Column(k.name)
	folded := folds[k.Collation] + "(" + value + ")"
	switch {
	case k.Untyped:
		// The first branch is for speed: text from ':' on spells no number, and blobs come after all text.
		return fmt.Sprintf(`CASE WHEN %[1]s >= ':' AND %[1]s < x'' THEN %[2]s ELSE CASE typeof(%[1]s)
			WHEN 'integer' THEN %[1]s
			WHEN 'text' THEN iif(%[1]s = CAST(%[1]s AS NUMERIC), quote(%[2]s), %[2]s)
			WHEN 'real' THEN iif(%[1]s = CAST(%[1]s AS INTEGER), CAST(%[1]s AS INTEGER), %[1]s)
			WHEN 'blob' THEN quote(%[1]s) END END`, value, folded)
	case k.Collation != "BINARY":
		return fmt.Sprintf("iif(typeof(%s) = 'text', %s, %[1]s)", value, folded)
	}
	return value
}

// SequenceKey returns the argument seq of hmm_fit, which sees values and not how they compare.
func (s *Source) SequenceKey() string {
	var parts []string
	for _, k := range s.keys {
		parts = append(parts, k.spelling())
	}
	return oneValue(parts, "NULL")
}

// copy is CREATE TABLE AS, except that the keys keep their collations.
func (s *Source) copy(table, query string) error {
	if err := s.DB.Exec("CREATE TABLE temp.hmm_shape AS SELECT * FROM (" + query + ") WHERE 0"); err != nil {
		return err
	}
	var columns []string
	err := s.DB.Each("SELECT name, type FROM temp.pragma_table_info('hmm_shape')", nil, func(row []any) error {
		definition := ident.Quote(output.Plain(row[0])) + " " + output.Plain(row[1])
		if i := slices.IndexFunc(s.keys, func(k key) bool { return k.name == row[0] }); i >= 0 {
			definition += " COLLATE " + s.keys[i].Collation
		}
		columns = append(columns, definition)
		return nil
	})
	if err != nil {
		return err
	}
	return s.DB.Exec(fmt.Sprintf("DROP TABLE temp.hmm_shape; CREATE TABLE %s (%s); INSERT INTO %[1]s %[3]s",
		table, strings.Join(columns, ", "), query))
}
