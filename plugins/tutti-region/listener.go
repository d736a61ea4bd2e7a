package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/region"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/coder"
)

const (
	// The seconds between the predictions of a timeline.
	liveStep, fileStep = 0.125, 4
	// recentSeconds is the sliding window that each of those predictions covers.
	recentSeconds = 60
	// maxSongs can be classified well within the host's deadline for a frame.
	maxSongs = 30_000
)

// noteListener classifies MIDI.
type noteListener struct {
	piece   *region.Session
	session sdk.Session
	due     float64 // the time of the next prediction; 0 if no rows have come since the last
}

func (l *noteListener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	if l.session.Timeline {
		l.addTimeline(frame, answers)
	} else {
		l.piece.Add(frame.Features)
	}
	if frame.End {
		answers.Summarise(l.piece.Predict(coder.Whole))
	}
	return nil
}

// addTimeline predicts at the end of each step that has rows, if there is something new. The steps are fixed in time,
// so the size of the frames changes nothing.
func (l *noteListener) addTimeline(frame *sdk.Frame, answers *sdk.Answers) {
	step := float64(fileStep)
	if l.session.Live {
		step = liveStep
	}
	rest := make([]features.Series, len(frame.Features))
	for i, series := range frame.Features {
		rest[i] = *series
	}
	for {
		if l.due == 0 {
			next := firstTime(rest)
			if math.IsInf(next, 1) {
				return
			}
			l.due = max(math.Ceil(next/step), 1) * step
		}
		l.piece.Add(takeUntil(rest, l.due))
		if l.due > frame.Time && !frame.End {
			return
		}
		if l.session.Live {
			l.piece.Trim(recentSeconds)
		}
		if prediction, changed := l.piece.Update(recentSeconds); changed {
			prediction.Time = min(l.due, frame.Time)
			answers.Add(prediction)
		}
		l.due = 0
	}
}

func firstTime(all []features.Series) float64 {
	first := math.Inf(1)
	for _, series := range all {
		if series.Len() > 0 {
			first = min(first, series.Times[0])
		}
	}
	return first
}

// takeUntil removes and returns each series' rows up to and including a time.
func takeUntil(all []features.Series, time float64) (taken []*features.Series) {
	for i := range all {
		s := &all[i]
		rows := sort.Search(s.Len(), func(row int) bool { return s.Times[row] > time })
		taken = append(taken, &features.Series{
			ID: s.ID, Width: s.Width, Times: s.Times[:rows], Values: s.Values[:rows*s.Width],
		})
		s.Times, s.Values = s.Times[rows:], s.Values[rows*s.Width:]
	}
	return taken
}

// tableListener answers at the end of a table, since any row may show what its numbers mean.
type tableListener struct {
	model   *region.Model
	numbers canto.Numbers
	rows    []sdk.Row
}

func (l *tableListener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	for _, row := range frame.Rows {
		l.rows = append(l.rows, sdk.Row{Line: row.Line, Cells: slices.Clone(row.Cells)})
	}
	if !frame.End {
		return nil
	}
	table, err := canto.Read(l.rows, l.numbers)
	switch {
	case errors.Is(err, canto.ErrAmbiguous):
		return fmt.Errorf("%w; pass --set region.numbers=states or --set region.numbers=masks", err)
	case err != nil:
		return err
	case len(table.Songs) > maxSongs:
		return fmt.Errorf("the table has over %d songs: divide it among several files", maxSongs)
	}
	answers.Warnings = table.Warnings
	for _, song := range table.Songs {
		record := sdk.Record{ID: song.ID}
		if song.Err != nil {
			record.Error = song.Err.Error()
		} else {
			record.Summary = []sdk.Prediction{l.model.Predict(song.Coding)}
		}
		answers.Records = append(answers.Records, record)
	}
	return nil
}
