package web

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

// What a drawing holds at most, however long the piece.
const (
	maxNotes         = 200_000
	maxPredictions   = 5000 // of each output
	maxDetails       = 200  // of each output that is hinted as a detail
	leastProbability = 0.005
)

// drawing is a piece as the page draws and plays it.
type drawing struct {
	Duration float64      `json:"duration"`
	Notes    [][4]float64 `json:"notes"` // start, end, pitch, velocity; no drums
	Pedal    [][2]float64 `json:"pedal"` // time, and the sustain pedal's value
	Timeline [][]byte     `json:"-"`
	Thinned  bool         `json:"thinned"` // notes, or predictions other than details, were left out

	Chart *offeredChart `json:"chart,omitempty"`
}

// write streams the drawing as JSON, which spares two copies of its timeline.
func (d *drawing) write(to io.Writer) error {
	w, fields := bufio.NewWriter(to), jsontext.Append(nil, d)
	fmt.Fprintf(w, `%s,"timeline":[`, fields[:len(fields)-1])
	for i, prediction := range d.Timeline {
		if i > 0 {
			_ = w.WriteByte(',') // the error is sticky
		}
		_, _ = w.Write(prediction)
	}
	fmt.Fprint(w, "]}\n")
	return w.Flush()
}

// draw classifies an item with its timeline. The drawing is nil if there is nothing to draw.
func draw(
	ctx context.Context, run report.Run, item inputs.Item, sinks ...engine.TimelineSink,
) ([]report.Result, *drawing) {
	item = rereadable(item)
	d := &drawing{Notes: [][4]float64{}, Pedal: [][2]float64{}}
	if item.Medium == features.MIDI {
		if file, err := item.MIDI(); err == nil { // the result has the error
			d.addNotes(file, run.FirstNotes)
			file.Recycle()
		}
	}
	if !run.Timeline {
		run.Timeline, sinks = true, nil
	}
	run.Chart = true
	thinned := newThinner(run.Engine)
	results := run.Classify(ctx, item, append(sinks, thinned)...)
	thinned.addTo(d)
	if source := results[0].Chart; source != nil {
		d.addChart(ctx, source, item.Name)
		results[0].Chart = nil // it is large
	}
	if len(d.Notes) == 0 && len(d.Timeline) == 0 {
		return results, nil
	}
	return results, d
}

// rereadable brings MIDI from a stream into memory, since its notes are read twice.
func rereadable(item inputs.Item) inputs.Item {
	if item.Path != "" || item.Medium != features.MIDI {
		return item
	}
	stream, err := item.Open()
	if err != nil {
		return item
	}
	defer stream.Close()
	data, err := io.ReadAll(io.LimitReader(stream, midifile.MaxBytes+1))
	item = inputs.Bytes(item.Name, data)
	item.Err = err
	return item
}

func (d *drawing) addNotes(file *midifile.File, first int) {
	for _, note := range file.Notes {
		if d.Thinned = len(d.Notes) == maxNotes; d.Thinned || first > 0 && len(d.Notes) == first {
			break
		}
		if !note.Drum {
			d.Notes = append(d.Notes, [4]float64{
				toMillisecond(note.Start), toMillisecond(note.End), float64(note.Pitch), float64(note.Velocity),
			})
			d.Duration = max(d.Duration, toMillisecond(note.End))
		}
	}
	down := false
	for _, e := range file.Controls {
		moves := e.Kind == music.Control && e.Number == music.Sustain && (e.Value >= music.PedalDown) != down
		if moves && e.Time < d.Duration && len(d.Pedal) < maxNotes {
			down = !down
			d.Pedal = append(d.Pedal, [2]float64{toMillisecond(e.Time), float64(e.Value)})
		}
	}
}

func toMillisecond(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }
