package web

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/internal/report"
)

// sendText writes a text. If it cannot, it breaks the connection, so that no client takes a part for all.
func sendText(to io.Writer, text *report.Text) {
	w := bufio.NewWriter(to)
	if text.Write(w) != nil || w.Flush() != nil {
		panic(http.ErrAbortHandler)
	}
}

// bothFormats gives the CSV beside the results, so that the page can offer either after one upload.
type bothFormats struct {
	setup       string
	header      []byte
	lines, rows *report.Text
}

func newBothFormats(run report.Run, name string) bothFormats {
	return bothFormats{
		run.Setup(), run.CSV().Header(), run.NewText(run.JSONLines(), name), run.NewText(run.CSV(), name),
	}
}

// inString escapes CSV for a JSON string. Its cells have no other control characters.
var inString = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// send streams one JSON object.
func (b bothFormats) send(w http.ResponseWriter, status int, failure string, results []report.Result) {
	b.lines.Results, b.rows.Results = results, results
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	opening := []byte("{")
	if failure != "" {
		opening = append(jsontext.Append([]byte(`{"error":`), failure), ',')
	}
	fmt.Fprintf(w, `%s"setup":%q,"results":[`, opening, b.setup)
	sendText(&listWriter{to: w}, b.lines)
	fmt.Fprintf(w, `],"csv_header":%s,"csv_rows":"`, jsontext.Append(nil, string(b.header)))
	sendText(escaper{w}, b.rows)
	fmt.Fprint(w, "\"}\n")
}

// listWriter turns lines of JSON into the items of a list.
type listWriter struct {
	to        io.Writer
	lineEnded bool
}

func (l *listWriter) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		if l.lineEnded {
			fmt.Fprint(l.to, ",")
		}
		line, l.lineEnded = bytes.CutSuffix(line, []byte("\n"))
		if _, err := l.to.Write(line); err != nil {
			return 0, err
		}
	}
	return len(text), nil
}

type escaper struct{ to io.Writer }

func (e escaper) Write(text []byte) (int, error) {
	_, err := inString.WriteString(e.to, string(text))
	return len(text), err
}
