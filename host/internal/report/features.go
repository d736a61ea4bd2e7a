package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
)

// FeatureRows writes the rows of features side by side, in columns named feature.column.
type FeatureRows struct {
	features []*features.Feature
	names    []string
	prefixes []string // what stands before each value
	json     bool
}

// NewFeatureRows returns the format for features whose rows have the same times: CSV, or else JSON Lines.
func NewFeatureRows(chosen []*features.Feature, json bool) *FeatureRows {
	f := &FeatureRows{features: chosen, names: []string{"time"}, json: json}
	for _, feature := range chosen {
		for _, column := range feature.Columns {
			f.names = append(f.names, feature.ID.Name()+"."+column)
		}
	}
	for _, name := range f.names {
		prefix := ","
		if json {
			prefix += strconv.Quote(name) + ":"
		}
		f.prefixes = append(f.prefixes, prefix)
	}
	return f
}

// Header names the columns of CSV.
func (f *FeatureRows) Header() []byte {
	return appendRow(nil, append([]string{"file"}, f.names...))
}

// Append adds the rows of a series for each feature. Values are written in full: they read back as the same float32.
// Some series may be nil: their cells of CSV are empty, and JSON leaves them out.
func (f *FeatureRows) Append(text []byte, name string, all []*features.Series) []byte {
	opening, closing := jsontext.Append([]byte(`{"file":`), escape.UTF8(name)), "}\n"
	if !f.json {
		opening, closing = appendRow(nil, []string{escape.Cell(name)}), "\n"
		opening = opening[:len(opening)-1]
	}
	first := slices.IndexFunc(all, func(s *features.Series) bool { return s != nil })
	for i, time := range all[first].Times {
		text = jsontext.AppendMillionths(append(append(text, opening...), f.prefixes[0]...), time)
		prefixes := f.prefixes[1:]
		for k, series := range all {
			width := len(f.features[k].Columns)
			if series != nil {
				for column, value := range series.Row(i) {
					text = strconv.AppendFloat(append(text, prefixes[column]...), float64(value), 'g', -1, 32)
				}
			} else if !f.json {
				text = append(text, strings.Repeat(",", width)...)
			}
			prefixes = prefixes[width:]
		}
		text = append(text, closing...)
	}
	return text
}

// FeatureList documents every feature.
func FeatureList() []byte {
	var text []byte
	for _, feature := range features.Catalogue {
		kind := "stream"
		if feature.IsMeasure() {
			kind = "measure"
		}
		if feature.FileOnly {
			kind += ", files only"
		}
		text = fmt.Appendf(text, "%s (%s %s)\n%s%s\n", feature.ID, feature.Medium, kind,
			indented(feature.Doc), indented("Columns: "+strings.Join(feature.Columns, " ")))
	}
	return text
}

// indented wraps a paragraph for a terminal of 80 columns.
func indented(paragraph string) string {
	const indent, width = " ", 79
	text, line := "", indent
	for word := range strings.FieldsSeq(paragraph) {
		if len(line)+1+len(word) > width {
			text, line = text+line+"\n", indent
		}
		line += " " + word
	}
	return text + line + "\n"
}
