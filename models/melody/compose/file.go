package compose

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/melody"
)

// A Page is the MIDI file on which a tune is written.
type Page struct {
	Metre   Metre
	Opening *Opening // nil if the page is blank

	file        midifile.File
	voice       music.Note // has the new notes' velocity, channel and track
	barLine     float64
	stepSeconds float64
}

// Blank returns an empty page, with a tempo in quarter notes a minute.
func Blank(metre Metre, bpm float64) *Page {
	grid := music.Grid{
		Tempos: []music.Tempo{{QuarterSeconds: 60 / bpm}},
		Metres: []music.Metre{{Beats: metre.Beats, Unit: metre.Unit}},
	}
	return &Page{Metre: metre, file: midifile.File{Grid: grid}, voice: music.Note{Velocity: 80}, stepSeconds: 15 / bpm}
}

// After returns a page that holds a file, for new notes after its melody. They keep
// to its bars if its own notes do. A zero metre or tempo stands for the file's.
func After(file *midifile.File, metre Metre, bpm float64) (*Page, error) {
	line, err := melody.Line(file)
	if err != nil {
		return nil, err
	}
	if len(line) == 0 {
		return nil, errors.New("it has no melody to continue")
	}
	series, err := features.Extract(features.Block{Events: file.Events(), Grid: &file.Grid}, features.Grid, features.Beat)
	if err != nil {
		return nil, err
	}
	last := line[len(line)-1]
	p := &Page{file: *file, voice: music.Note{Start: last.Time, End: last.Time, Velocity: 80}}
	if i := slices.IndexFunc(file.Notes, func(n music.Note) bool { return n.Start == last.Time && n.Pitch == last.Pitch }); i >= 0 {
		p.voice = file.Notes[i]
	}
	gridded, beats := series[0].Len() > 0 || len(line) < 8, series[1]
	if !gridded && bpm == 0 && beats.Len() > 0 {
		bpm = features.BeatAt(beats, beats.Len()-1).BPM
	}
	pickup := p.rule(metre, bpm, gridded)
	p.Opening = &Opening{Notes: line, StepSeconds: p.stepSeconds, BarLine: p.barLine, Pickup: pickup}
	return p, nil
}

// rule lays out the bars after the last note, and returns the steps left before the first.
func (p *Page) rule(metre Metre, bpm float64, gridded bool) (pickup int) {
	grid := &p.file.Grid
	grid.Tempos = slices.DeleteFunc(slices.Clone(grid.Tempos), func(t music.Tempo) bool { return t.Time > p.voice.Start })
	grid.Metres = slices.DeleteFunc(slices.Clone(grid.Metres), func(m music.Metre) bool { return m.Time > p.voice.Start })
	tempo, written := grid.Tempos[len(grid.Tempos)-1], music.Metre{Beats: 4, Unit: 4}
	if n := len(grid.Metres); n > 0 && (Metre{grid.Metres[n-1].Beats, grid.Metres[n-1].Unit}).valid() {
		written = grid.Metres[n-1]
	}
	old := Metre{written.Beats, written.Unit}
	p.Metre, p.stepSeconds = cmp.Or(metre, old), tempo.QuarterSeconds/4

	stepAt := func(time float64) float64 {
		return 4*(tempo.Quarter-written.Quarter) + (time-tempo.Time)/p.stepSeconds
	}
	start := max(int(math.Ceil(stepAt(p.voice.End)-0.25)), int(math.Round(stepAt(p.voice.Start)))+1)
	if length := start - int(math.Round(stepAt(p.voice.Start))); length > 2 && start%2 != 0 {
		start++ // a note is often released a little early
	}
	pickup = (old.Steps() - start%old.Steps()) % old.Steps()
	quarter := written.Quarter + float64(start+pickup)/4
	p.barLine = tempo.Time + (quarter-tempo.Quarter)*tempo.QuarterSeconds
	if !gridded { // the file's bars mean nothing, so one is stretched to end with the note
		quarter, pickup = max(quarter, tempo.Quarter+1), 0
		p.barLine = max(p.voice.End, p.voice.Start+p.stepSeconds)
		grid.Tempos[len(grid.Tempos)-1].QuarterSeconds = (p.barLine - tempo.Time) / (quarter - tempo.Quarter)
	}
	if bpm > 0 || p.Metre != old {
		pickup, p.stepSeconds = 0, 15/cmp.Or(bpm, 60/tempo.QuarterSeconds)
	}
	grid.Tempos = append(grid.Tempos, music.Tempo{Time: p.barLine, Quarter: quarter, QuarterSeconds: 4 * p.stepSeconds})
	grid.Metres = append(grid.Metres, music.Metre{Time: p.barLine, Quarter: quarter, Beats: p.Metre.Beats, Unit: p.Metre.Unit})
	return pickup
}

// Write writes the page with the tune on it, and the plan's chords on a track of their own.
func (p *Page) Write(w io.Writer, plan *Plan, tune []Note) error {
	notes := slices.Clone(p.file.Notes)
	add := func(voice music.Note, n Note) {
		voice.Start = p.barLine + float64(n.Start)*p.stepSeconds
		voice.End, voice.Pitch = voice.Start+float64(n.Length)*p.stepSeconds, n.Pitch
		notes = append(notes, voice)
	}
	for _, note := range tune {
		add(p.voice, note)
	}
	backing := music.Note{Velocity: max(p.voice.Velocity/4*3, 1), Track: p.voice.Track + 1, Channel: (p.voice.Channel + 1) % 9}
	lowest := max(int(plan.Low)-13, 0)
	for step := 0; step < plan.Bars*plan.Metre.Steps() && len(plan.Chords) > 0; {
		chord, end := plan.ChordAt(step)
		for class := range chord.Classes().All() {
			add(backing, Note{step, end - step, music.Pitch(lowest + class.Above(music.Pitch(lowest).Class()))})
		}
		step = end
	}
	return midifile.Write(w, music.Events(notes, p.file.Controls), &p.file.Grid)
}
