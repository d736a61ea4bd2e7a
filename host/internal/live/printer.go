package live

import (
	"context"
	"io"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/backlog"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// ReportHealth tells the user of a plugin's warnings, failure or return.
func ReportHealth(u *engine.Update) {
	for _, warning := range u.Warnings {
		command.Warn("%s", warning)
	}
	if u.Err != nil {
		command.Report(u.Err)
	}
	if u.Recovered {
		command.Say("plugin %s is back", u.Plugin.Name)
	}
}

type printer struct {
	Discard
	queue *backlog.Queue[engine.Update]
	err   error
}

// NewPrinter returns a sink that writes predictions as lines of JSON or of text, and calls stop if it cannot.
func NewPrinter(ctx context.Context, w io.Writer, json, lossless bool, stop func()) Sink {
	encode := new(report.Lines).Append
	if json {
		encode = func(text []byte, p *engine.Prediction) []byte {
			return append(jsontext.AppendPrediction(text, p), '\n')
		}
	}
	var p printer
	var text []byte
	p.queue = backlog.New(ctx, lossless, func(updates []engine.Update, lost int) {
		if lost > 0 {
			command.Warn("the output was not being read, so %d batches of predictions were dropped", lost)
		}
		for _, u := range updates {
			text = text[:0]
			for i := range u.Timeline {
				text = encode(text, &u.Timeline[i])
			}
			if len(text) > 0 && p.err == nil {
				if _, p.err = w.Write(text); p.err != nil {
					stop()
				}
			}
			ReportHealth(&u)
		}
	})
	return &p
}

func (p *printer) Update(u engine.Update) {
	if len(u.Timeline)+len(u.Warnings) > 0 || u.Err != nil || u.Recovered {
		p.queue.Put(u)
	}
}

func (p *printer) Close(float64) error {
	if !p.queue.Close() || command.IsClosedPipe(p.err) {
		return nil
	}
	return p.err
}
