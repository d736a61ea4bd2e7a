package cantometrics

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	none = -1 // a column that the table lacks
	// titleRows is how far down the header may be.
	titleRows = 50
)

// The folded names of columns, each list in order of preference. CLDF's ID names a row, not a song.
var (
	idColumns    = []string{"songid", "cantocodingid", "song", "id", "file"}
	lineColumns  = []string{"varid", "parameterid", "line", "lineid", "linenumber", "variable"}
	valueColumns = []string{"state", "states", "mask", "bitmask", "code", "value"}
	// Columns with these in their names are plainly not meant as lines.
	otherColumns = []string{"name", "title", "song", "society", "culture", "region", "group", "country", "fold", "note", "comment", "coder", "date", "year"}
)

// header says what a table's columns hold. A wide table has a row for each
// song; a long one has a row for each song and line.
type header struct {
	sdk.Row
	id          int
	lines       []Line // wide: the line of each column, or 0
	line, value int    // long
}

func (h *header) isLong() bool { return h.lines == nil }

func column(row sdk.Row, names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(row.Cells, func(cell string) bool { return fold(cell) == name }); i >= 0 {
			return i
		}
	}
	return none
}

func cell(row sdk.Row, column int) string {
	if column == none || column >= len(row.Cells) {
		return ""
	}
	return row.Cells[column]
}

// findHeader returns the header and the rows below it. Of several candidates it takes the one that names most lines.
func findHeader(rows []sdk.Row) (*header, []sdk.Row, error) {
	var best *header
	var body []sdk.Row
	most := 0
	for i, row := range rows[:min(len(rows), titleRows)] {
		h := &header{Row: row, id: column(row, idColumns...), line: column(row, lineColumns...), value: column(row, valueColumns...)}
		named := h.findLines()
		if h.line != none && h.value != none && best == nil {
			h.lines = nil
			return h, rows[i+1:], nil
		}
		if named > most {
			best, body, most = h, rows[i+1:], named
		}
	}
	if best == nil {
		return nil, nil, errors.New("not a table of Cantometric codings: it needs columns such as line_1 to line_37, or the columns song_id, var_id and code")
	}
	if best.id == none && best.lines[0] == 0 {
		best.id = 0
	}
	return best, body, best.checkLines()
}

// findLines counts the columns that name a line. Bare numbers count only beside an ID, or any row might be the header.
func (h *header) findLines() (named int) {
	h.lines = make([]Line, len(h.Cells))
	for i, text := range h.Cells {
		h.lines[i] = lineNamed(text)
		if _, bare := wholeNumber(text); h.lines[i] != 0 && (!bare || h.id != none) {
			named++
		}
	}
	return named
}

func (h *header) checkLines() error {
	for i, line := range h.lines {
		if line != 0 && slices.Index(h.lines, line) < i {
			return fmt.Errorf("row %d: the columns %q and %q are both %v", h.Line, h.Cells[slices.Index(h.lines, line)], h.Cells[i], line)
		}
	}
	return nil
}

// doubtful names the columns of a wide table that may be misspelt lines.
func (h *header) doubtful() (names []string) {
	for i, line := range h.lines {
		name := fold(h.Cells[i])
		isOther := slices.ContainsFunc(otherColumns, func(other string) bool { return strings.Contains(name, other) })
		if line == 0 && i != h.id && name != "" && !isOther && !slices.Contains(idColumns, name) {
			names = append(names, h.Cells[i])
		}
	}
	return names
}

// declared returns what the name of a long table's column says of its numbers.
func (h *header) declared() Numbers {
	switch name := cell(h.Row, h.value); {
	case h.isLong() && isOneOf(name, "state", "states", "code"):
		return StateNumbers
	case h.isLong() && isOneOf(name, "mask", "bitmask"):
		return BitMasks
	}
	return Detect
}
