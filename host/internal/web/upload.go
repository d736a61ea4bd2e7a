package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/internal/spool"
)

const (
	maxUploadBytes = 1 << 30
	uploadTime     = 10 * time.Minute
)

// refusal is why an upload was not taken.
type refusal struct {
	status int
	reason string
}

// stopping is no fault of the file's, so it has no result.
var stopping = &refusal{http.StatusServiceUnavailable, "the server is stopping"}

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
	if format == "json" {
		s.classifyInBoth(w, r, run)
		return
	}
	contentType, chosen := "application/jsonl", report.Format(run.JSONLines())
	if format == "csv" {
		contentType, chosen = "text/csv; charset=utf-8", run.CSV()
	}
	text := run.NewText(chosen, nameOf(r))
	defer text.Close()
	refused := s.receive(w, r, func(item inputs.Item) func() {
		text.Results = run.Classify(r.Context(), item, text)
		return func() {
			w.Header().Set("Content-Type", contentType)
			_, _ = w.Write(chosen.Header()) // the client may have gone
			sendText(w, text)
		}
	})
	if refused != nil {
		refuse(w, refused.status, refused.reason)
	}
}

// classifyInBoth gives a refused file a result too, so that it keeps its row in a table.
func (s *server) classifyInBoth(w http.ResponseWriter, r *http.Request, run report.Run) {
	both := newBothFormats(run, nameOf(r))
	defer both.lines.Close()
	defer both.rows.Close()
	refused := s.receive(w, r, func(item inputs.Item) func() {
		results := run.Classify(r.Context(), item, both.lines, both.rows)
		return func() { both.send(w, http.StatusOK, "", results) }
	})
	if refused == stopping {
		refuse(w, refused.status, refused.reason)
	} else if refused != nil {
		results := []report.Result{{File: nameOf(r), Err: errors.New(refused.reason)}}
		both.send(w, refused.status, refused.reason, results)
	}
}

// piece answers with what the page draws and plays of a file.
func (s *server) piece(w http.ResponseWriter, r *http.Request) {
	refused := s.receive(w, r, func(item inputs.Item) func() {
		results, drawn := draw(r.Context(), report.Run{Engine: s.Engine}, item)
		if drawn == nil {
			reason := cmp.Or(results[0].Err, errors.New("it has no timeline"))
			return func() { refuse(w, http.StatusUnprocessableEntity, reason.Error()) }
		}
		return func() {
			w.Header().Set("Content-Type", "application/json")
			_ = drawn.write(w) // the client may have gone
		}
	})
	if refused != nil {
		refuse(w, refused.status, refused.reason)
	}
}

// nameOf returns the name that the client gives, which says what kind of file it is, and is never opened.
func nameOf(r *http.Request) string { return cmp.Or(r.URL.Query().Get("name"), "upload") }

// receive hands the request's body to work, which returns the way to answer. A refusal is the caller's to send.
func (s *server) receive(w http.ResponseWriter, r *http.Request, work func(inputs.Item) (answer func())) *refusal {
	tooLarge := &refusal{http.StatusRequestEntityTooLarge,
		fmt.Sprintf("the file is over the limit of %d MB: use tutti classify", s.maxUploadBytes>>20)}
	size, _ := strconv.ParseInt(r.URL.Query().Get("size"), 10, 64) // it is optional
	switch {
	case max(r.ContentLength, size) > s.maxUploadBytes:
		return tooLarge
	case archive.Is(nameOf(r)):
		return &refusal{http.StatusUnsupportedMediaType, "this is an archive: unpack it first, or use tutti classify"}
	case strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/"):
		return &refusal{http.StatusUnsupportedMediaType,
			"this is a form: send the file alone as the body, as curl --data-binary does"}
	}
	connection := http.NewResponseController(w)
	// Deadlines fail only on a closed connection, and so will what follows.
	setDeadline := func(at time.Time) { _, _ = connection.SetReadDeadline(at), connection.SetWriteDeadline(at) }
	setDeadline(time.Time{}) // one that passed in the queue could not be extended
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	case <-r.Context().Done():
		return stopping
	}
	setDeadline(time.Now().Add(uploadTime))
	var body spool.Buffer
	defer body.Close()
	_, err := io.Copy(&body, http.MaxBytesReader(w, r.Body, s.maxUploadBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge
	} else if err != nil {
		return &refusal{http.StatusBadRequest, "the upload failed: " + err.Error()}
	}
	setDeadline(time.Time{})
	answer := work(inputs.Section(nameOf(r), body.Reader()))
	setDeadline(time.Now().Add(uploadTime))
	if r.Context().Err() != nil {
		return stopping
	}
	answer()
	return nil
}
