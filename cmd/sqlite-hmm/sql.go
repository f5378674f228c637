package main

// #include <stdlib.h>
// int sqlite3_complete(const char *sql);
import "C"

import (
	"regexp"
	"strings"
	"unsafe"

	"github.com/spf13/cobra"
)

func sqlCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "sql DB [SQL]",
		Short: "Run SQL with the hmm functions built in",
		Long:  "Run statements, from the argument or standard input, until one fails. DB may be :memory:.",
		Example: `  sqlite-hmm sql river.db "SELECT hmm_forecast('regimes', hmm_seq(day, flow), 3) FROM flow"
  sqlite-hmm sql :memory: < examples/textbook.sql`,
		Args: arguments("DB", "[SQL]"),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			return withDatabase(cmd, args[0], func(db *database) error {
				var script strings.Builder
				if len(args) > 1 {
					script.WriteString(args[1])
				} else if err := copyUntilDone(cmd.Context(), &script, cmd.InOrStdin()); err != nil {
					return err
				}
				for _, statement := range statements(script.String()) {
					if err := db.print(cmd.OutOrStdout(), format, statement); err != nil {
						return err
					}
				}
				return nil
			})
		}),
	}
	formatFlag(cmd, &format)
	return cmd
}

var onlyComments = regexp.MustCompile(`^(\s|;|\x{feff}|--[^\n]*(\n|$)|/\*([^*]|\*+[^*/])*\*+/)*$`)

// statements splits a script where SQLite says that a statement is complete.
func statements(script string) (list []string) {
	pending := ""
	for piece := range strings.SplitAfterSeq(script, ";") {
		pending += piece
		text := C.CString(pending)
		if C.sqlite3_complete(text) != 0 || !strings.HasSuffix(piece, ";") {
			if !onlyComments.MatchString(pending) {
				list = append(list, pending)
			}
			pending = ""
		}
		C.free(unsafe.Pointer(text))
	}
	return list
}
