package web

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/internal/report"
)

// What a report holds at most. Later inputs lose their timelines first, and then their rows.
const (
	maxDrawingBytes = 12 << 20 // compressed
	maxRowBytes     = 64 << 20 // before compression
)

// Report gathers results for one self-contained page.
type Report struct {
	run                  report.Run
	format               report.Format
	drawingRoom, rowRoom int
	full                 atomic.Bool // of drawings

	rows          bytes.Buffer
	packer        *gzip.Writer
	drawings      bytes.Buffer
	kept, leftOut int
}

// NewReport begins a report on a run.
func NewReport(run report.Run) *Report {
	summaries := run
	summaries.Timeline = false
	r := &Report{run: run, format: summaries.JSONLines(), drawingRoom: maxDrawingBytes, rowRoom: maxRowBytes}
	r.packer = gzip.NewWriter(&r.rows)
	return r
}

// Classify is [report.Run.Classify], and is safe for concurrent use. Call
// each keep in the inputs' order, one at a time, to add the results to the report.
func (r *Report) Classify(
	ctx context.Context, item inputs.Item, sinks ...engine.TimelineSink,
) (results []report.Result, keep func()) {
	var drawn *drawing
	if r.full.Load() {
		results = r.run.Classify(ctx, item, sinks...)
	} else {
		results, drawn = draw(ctx, r.run, item, sinks...)
	}
	var packed []byte
	if drawn != nil {
		packed = pack(drawn.write)
	}
	text := r.run.NewText(r.format, item.Name)
	for _, result := range results {
		result.Summary = slices.Clone(result.Summary)
		for i := range result.Summary {
			result.Summary[i] = brief(result.Summary[i])
		}
		text.Results = append(text.Results, result)
	}
	var rows bytes.Buffer
	w := bufio.NewWriter(&rows)
	_, _ = text.Write(w), w.Flush() // a buffer does not fail
	return results, func() { r.keep(rows.Bytes(), packed) }
}

func (r *Report) keep(rows, drawing []byte) {
	if drawing != nil && !r.full.Load() {
		r.drawings.WriteString(dataElement(fmt.Sprint("piece-", r.kept), drawing))
		r.drawingRoom -= len(drawing)
	}
	for row := range bytes.Lines(rows) {
		if r.rowRoom <= 0 {
			r.leftOut++
			continue
		}
		_, _ = r.packer.Write(row) // a buffer does not fail
		r.kept, r.rowRoom = r.kept+1, r.rowRoom-len(row)
	}
	r.full.Store(r.drawingRoom <= 0 || r.rowRoom <= 0)
}

// LeftOut returns the number of results for which there was no room.
func (r *Report) LeftOut() int { return r.leftOut }

// Write ends the report and writes its page.
func (r *Report) Write(w io.Writer) error {
	_ = r.packer.Close() // a buffer does not fail
	about := struct {
		info
		LeftOut int  `json:"left_out"`
		Full    bool `json:"full"`
	}{describe(r.run.Engine), r.leftOut, r.full.Load()}
	packed := pack(func(w io.Writer) error { return json.NewEncoder(w).Encode(about) })
	data := dataElement("about", packed) + dataElement("results", r.rows.Bytes())
	_, err := fmt.Fprintf(w, reportPage, digest([]byte(data)), reportStyle(), data, r.drawings.Bytes(),
		reportImportMap())
	return err
}

// reportPage takes only tutti's own code and base64, so no outside text can become markup.
// A module's imports inherit its nonce.
const reportPage = `<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-%[1]s';
  style-src 'nonce-%[1]s'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tutti report</title>
<style nonce="%[1]s">%[2]s</style>
<body>
<noscript>This report draws itself with JavaScript.</noscript>
%[3]s%[4]s<script type="importmap" nonce="%[1]s">%[5]s</script>
<script type="module" nonce="%[1]s">import "tutti/report.js";</script>
`

// reportFiles yields the page's files that match some patterns.
func reportFiles(patterns ...string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, pattern := range patterns {
			names, _ := fs.Glob(pageFiles, pattern) // the patterns are valid, and an embedded file can be read
			for _, name := range names {
				if content, _ := fs.ReadFile(pageFiles, name); !yield(name, content) {
					return
				}
			}
		}
	}
}

func reportStyle() (style []byte) {
	for _, sheet := range reportFiles(
		"style/base.css", "style/cards.css", "style/widgets.css", "style/files.css", "style/chart.css",
	) {
		style = append(style, sheet...)
	}
	return style
}

// reportImportMap holds each of the report's modules as a data URL.
func reportImportMap() []byte {
	imports := map[string]string{}
	modules := reportFiles("report.js", "api.js", "chart/*.js", "draw/*.js", "files/*.js", "sound/*.js")
	for name, source := range modules {
		imports["tutti/"+name] = "data:text/javascript;charset=utf-8;base64," +
			base64.StdEncoding.EncodeToString(source)
	}
	return jsontext.Append(nil, map[string]any{"imports": imports})
}

func pack(write func(io.Writer) error) []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_ = write(packer) // a buffer does not fail
	_ = packer.Close()
	return packed.Bytes()
}

func dataElement(id string, packed []byte) string {
	return `<script type="application/gzip" id="` + id + `">` + base64.StdEncoding.EncodeToString(packed) +
		"</script>\n"
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.StdEncoding.EncodeToString(sum[:])
}
