package tabular

import "strings"

// A Field is a column of a table in the database.
type Field struct{ Name, Type string }

// Fields are the columns of one table.
type Fields []Field

// Find matches a name in any case.
func (fields Fields) Find(name string) (_ Field, found bool) {
	for _, field := range fields {
		if strings.EqualFold(field.Name, name) {
			return field, true
		}
	}
	return Field{}, false
}

// Names returns those of the fields.
func (fields Fields) Names() (names []string) {
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}
