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

// classify answers as tutti classify does.
func (s *server) classify(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	timeline, err := strconv.ParseBool(cmp.Or(query.Get("timeline"), "false"))
	if err != nil {
		refuse(w, http.StatusBadRequest, "timeline must be true or false")
		return
	}
	run := report.Run{Engine: s.Engine, Timeline: timeline}
	var send func([]report.Result)
	switch cmp.Or(query.Get("format"), "jsonl") {
	case "jsonl":
		send = func(results []report.Result) { sendText(w, "application/jsonl", run.JSONLines(), results) }
	case "csv":
		send = func(results []report.Result) { sendText(w, "text/csv; charset=utf-8", run.CSV(), results) }
	case "json":
		send = func(results []report.Result) { sendBoth(w, run, results) }
	default:
		refuse(w, http.StatusBadRequest, "the format must be jsonl, csv or json")
		return
	}
	s.receive(w, r, func(item inputs.Item) func() {
		results := run.Classify(r.Context(), item)
		return func() { send(results) }
	})
}

func sendText(w http.ResponseWriter, contentType string, format report.Format, results []report.Result) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(appendAll(format.Header(), format, results)) // the client may have gone
}

// sendBoth gives the CSV beside the results, so that the page can offer either after one upload.
func sendBoth(w http.ResponseWriter, run report.Run, results []report.Result) {
	csv, lines := run.CSV(), run.JSONLines()
	answer := struct {
		Results []json.RawMessage `json:"results"`
		Header  string            `json:"csv_header"`
		Rows    string            `json:"csv_rows"`
	}{Header: string(csv.Header()), Rows: string(appendAll(nil, csv, results))}
	for i := range results {
		answer.Results = append(answer.Results, lines.Append(nil, &results[i]))
	}
	reply(w, http.StatusOK, answer)
}

func appendAll(text []byte, format report.Format, results []report.Result) []byte {
	for i := range results {
		text = format.Append(text, &results[i])
	}
	return text
}

// piece answers with what the page draws and plays of a file.
func (s *server) piece(w http.ResponseWriter, r *http.Request) {
	s.receive(w, r, func(item inputs.Item) func() {
		results, drawn := sketch(r.Context(), report.Run{Engine: s.Engine}, item)
		if drawn == nil {
			reason := cmp.Or(results[0].Err, errors.New("it has no timeline"))
			return func() { refuse(w, http.StatusUnprocessableEntity, reason.Error()) }
		}
		return func() { reply(w, http.StatusOK, drawn) }
	})
}

// receive hands the request's body to work, which returns the way to answer. The
// name that the client gives says what kind of file it is, and is never opened.
func (s *server) receive(w http.ResponseWriter, r *http.Request, work func(inputs.Item) (answer func())) {
	name := cmp.Or(r.URL.Query().Get("name"), "upload")
	tooLarge := fmt.Sprintf("the file is over the limit of %d MB: use tutti classify", s.maxUploadBytes>>20)
	if r.ContentLength > s.maxUploadBytes {
		refuse(w, http.StatusRequestEntityTooLarge, tooLarge)
		return
	} else if archive.Is(name) {
		refuse(w, http.StatusUnsupportedMediaType, "this is an archive: unpack it first, or use tutti classify")
		return
	}
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	case <-r.Context().Done():
		return
	}
	// Deadlines fail only on a closed connection, and so will what follows.
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(uploadTime))
	_ = connection.SetWriteDeadline(time.Now().Add(uploadTime))
	item, remove, err := store(name, http.MaxBytesReader(w, r.Body, s.maxUploadBytes))
	defer remove()
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		refuse(w, http.StatusRequestEntityTooLarge, tooLarge)
		return
	} else if err != nil {
		refuse(w, http.StatusBadRequest, "the upload failed: "+err.Error())
		return
	}
	_ = connection.SetReadDeadline(time.Time{})
	answer := work(item)
	_ = connection.SetWriteDeadline(time.Now().Add(uploadTime))
	answer()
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
