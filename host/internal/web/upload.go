package web

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/report"
)

const (
	maxUploadBytes = 1 << 30
	memoryBytes    = 1 << 16 // a smaller upload needs no temporary file
	uploadTime     = 10 * time.Minute
)

// refusal is why an upload was not taken.
type refusal struct {
	status int
	reason string
}

// classify answers as tutti classify does.
func (s *server) classify(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	timeline, err := strconv.ParseBool(cmp.Or(query.Get("timeline"), "false"))
	if err != nil {
		refuse(w, http.StatusBadRequest, "timeline must be true or false")
		return
	}
	format := cmp.Or(query.Get("format"), "jsonl")
	if format != "jsonl" && format != "csv" && format != "json" {
		refuse(w, http.StatusBadRequest, "the format must be jsonl, csv or json")
		return
	}
	run := report.Run{Engine: s.Engine, Timeline: timeline}
	refused := s.receive(w, r, func(item inputs.Item) func() {
		results := run.Classify(r.Context(), item)
		return func() {
			switch format {
			case "jsonl":
				sendText(w, "application/jsonl", run.JSONLines(), results)
			case "csv":
				sendText(w, "text/csv; charset=utf-8", run.CSV(), results)
			default:
				reply(w, http.StatusOK, both(run, results))
			}
		}
	})
	if refused != nil && format == "json" { // so that the file keeps its row in a table
		answer := both(run, []report.Result{{File: nameOf(r), Err: errors.New(refused.reason)}})
		answer.Error = refused.reason
		reply(w, refused.status, answer)
	} else if refused != nil {
		refuse(w, refused.status, refused.reason)
	}
}

func sendText(w http.ResponseWriter, contentType string, format report.Format, results []report.Result) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(appendAll(format.Header(), format, results)) // the client may have gone
}

// bothFormats gives the CSV beside the results, so that the page can offer either after one upload.
type bothFormats struct {
	Error   string            `json:"error,omitempty"`
	Results []json.RawMessage `json:"results"`
	Header  string            `json:"csv_header"`
	Rows    string            `json:"csv_rows"`
}

func both(run report.Run, results []report.Result) bothFormats {
	csv, lines := run.CSV(), run.JSONLines()
	answer := bothFormats{Header: string(csv.Header()), Rows: string(appendAll(nil, csv, results))}
	for i := range results {
		answer.Results = append(answer.Results, lines.Append(nil, &results[i]))
	}
	return answer
}

func appendAll(text []byte, format report.Format, results []report.Result) []byte {
	for i := range results {
		text = format.Append(text, &results[i])
	}
	return text
}

// piece answers with what the page draws and plays of a file.
func (s *server) piece(w http.ResponseWriter, r *http.Request) {
	refused := s.receive(w, r, func(item inputs.Item) func() {
		results, drawn := sketch(r.Context(), report.Run{Engine: s.Engine}, item)
		if drawn == nil {
			reason := cmp.Or(results[0].Err, errors.New("it has no timeline"))
			return func() { refuse(w, http.StatusUnprocessableEntity, reason.Error()) }
		}
		return func() { reply(w, http.StatusOK, drawn) }
	})
	if refused != nil {
		refuse(w, refused.status, refused.reason)
	}
}

// nameOf returns the name that the client gives, which says what kind of file it is, and is never opened.
func nameOf(r *http.Request) string { return cmp.Or(r.URL.Query().Get("name"), "upload") }

// receive hands the request's body to work, which returns the way to answer. A refusal is the caller's to send.
func (s *server) receive(w http.ResponseWriter, r *http.Request, work func(inputs.Item) (answer func())) *refusal {
	tooLarge := &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the file is over the limit of %d MB: use tutti classify", s.maxUploadBytes>>20)}
	switch {
	case r.ContentLength > s.maxUploadBytes:
		return tooLarge
	case archive.Is(nameOf(r)):
		return &refusal{http.StatusUnsupportedMediaType, "this is an archive: unpack it first, or use tutti classify"}
	case strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/"):
		return &refusal{http.StatusUnsupportedMediaType, "this is a form: send the file alone as the body, as curl --data-binary does"}
	}
	connection := http.NewResponseController(w)
	// Deadlines fail only on a closed connection, and so will what follows.
	setDeadline := func(at time.Time) { _, _ = connection.SetReadDeadline(at), connection.SetWriteDeadline(at) }
	setDeadline(time.Time{}) // one that passed in the queue could not be extended
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	case <-r.Context().Done():
		return nil
	}
	setDeadline(time.Now().Add(uploadTime))
	item, remove, err := store(nameOf(r), http.MaxBytesReader(w, r.Body, s.maxUploadBytes))
	defer remove()
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge
	} else if err != nil {
		return &refusal{http.StatusBadRequest, "the upload failed: " + err.Error()}
	}
	setDeadline(time.Time{})
	answer := work(item)
	setDeadline(time.Now().Add(uploadTime))
	answer()
	return nil
}

// store keeps an upload in memory if it is small, and otherwise alone in a private folder.
func store(name string, body io.Reader) (item inputs.Item, remove func(), err error) {
	remove = func() {}
	buffered := bufio.NewReaderSize(body, memoryBytes)
	head, err := buffered.Peek(memoryBytes)
	if item = inputs.Bytes(name, head); errors.Is(err, io.EOF) {
		return item, remove, nil
	} else if err != nil {
		return item, remove, err
	}
	folder, err := os.MkdirTemp("", "tutti-upload-")
	if err != nil {
		return item, remove, err
	}
	remove = func() { _ = os.RemoveAll(folder) }
	file, err := os.Create(filepath.Join(folder, "upload"))
	if err != nil {
		return item, remove, err
	}
	_, err = buffered.WriteTo(file)
	err = errors.Join(err, file.Close())
	stored := inputs.File(file.Name())
	stored.Name, stored.Medium = name, item.Medium
	return stored, remove, err
}
