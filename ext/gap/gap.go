// Package gap lists the texts that people and programs write for a missing value.
package gap

// Likely are the markers that could hardly be words.
var Likely = []string{"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", `\N`}

// Markers all mark a gap among numbers or dates. Among words, those that are not [Likely] are words.
var Markers = append([]string{"na", "nan", "NAN", "null", "None", "NaT", "-", "--", "–", "?", "."}, Likely...)

// Longest is the length of the longest marker, in bytes.
const Longest = len("NULL")
