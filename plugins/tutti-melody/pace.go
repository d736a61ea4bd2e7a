package main

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	leastConfidence = 0.3 // of a tracked beat that is worth following
	gridLapse       = 4   // seconds without a row after which a file's grid no longer holds
)

// A pace knows the length of a sixteenth note: from the file's grid, or else from the beat.
type pace struct {
	grid, beats        *features.Series // of the frame
	nextGrid, nextBeat int

	last             features.GridBeat
	written, counted float64 // 0 while unknown
}

func (p *pace) open(frame *sdk.Frame) {
	p.grid, p.beats, p.nextGrid, p.nextBeat = frame.Feature(features.Grid), frame.Feature(features.Beat), 0, 0
}

// at reads the frame's rows up to a time, and returns the seconds of a sixteenth, or 0.
func (p *pace) at(time float64) float64 {
	for ; p.nextGrid < p.grid.Len() && p.grid.Times[p.nextGrid] <= time; p.nextGrid++ {
		beat := features.GridAt(p.grid, p.nextGrid)
		if p.last.BPM > 0 && beat.Quarter > p.last.Quarter {
			p.written = (beat.Time - p.last.Time) / (beat.Quarter - p.last.Quarter) / 4
		}
		p.last = beat
	}
	for ; p.nextBeat < p.beats.Len() && p.beats.Times[p.nextBeat] <= time; p.nextBeat++ {
		if beat := features.BeatAt(p.beats, p.nextBeat); beat.Confidence >= leastConfidence {
			p.counted = 15 / beat.BPM
		}
	}
	if p.written > 0 && time-p.last.Time < gridLapse {
		return p.written
	}
	return p.counted
}
