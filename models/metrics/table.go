package metrics

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/tutti-midi/tutti/host/escape"
)

// Percent formats a share as a percentage with one decimal and no sign.
func Percent(share float64) string { return Fixed(100*share, 1) }

// Fixed formats a number with a given number of decimals.
func Fixed(value float64, decimals int) string {
	if math.IsNaN(value) {
		return "-"
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// Percent formats an interval of shares, as in "81.2 (78.0-84.1)".
func (i Interval) Percent() string {
	return fmt.Sprintf("%s (%s-%s)", Percent(i.Value), Percent(i.Low), Percent(i.High))
}

// Table lays out aligned columns: figures to the right, and words to the left.
type Table struct{ rows [][]string }

// NewTable starts a table with its header.
func NewTable(header ...string) *Table {
	t := &Table{rows: make([][]string, 1)}
	for _, title := range header {
		t.rows[0] = append(t.rows[0], escape.Printable(title))
	}
	return t
}

// Add appends a row. A float64 gets three decimals, and text is made safe for a terminal.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if value, ok := cell.(float64); ok {
			cell = Fixed(value, 3)
		}
		row[i] = escape.Printable(fmt.Sprint(cell))
	}
	t.rows = append(t.rows, row)
}

// Len returns the number of rows under the header.
func (t *Table) Len() int { return len(t.rows) - 1 }

// String returns the table's lines, each with its newline.
func (t *Table) String() string {
	widths, isText := map[int]int{}, map[int]bool{0: true}
	for r, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
			isText[i] = isText[i] || r > 0 && cell != "" && !strings.ContainsAny(cell[:1], "0123456789+-")
		}
	}
	var text strings.Builder
	for _, row := range t.rows {
		padded := make([]string, len(row))
		for i, cell := range row {
			if isText[i] {
				padded[i] = runewidth.FillRight(cell, widths[i])
			} else {
				padded[i] = runewidth.FillLeft(cell, widths[i])
			}
		}
		text.WriteString(strings.TrimRight(strings.Join(padded, "  "), " ") + "\n")
	}
	return text.String()
}
