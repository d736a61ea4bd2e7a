// Package coder codes MIDI, by rules, on the Cantometric lines that notes can show. The melody stands for the singer,
// and other parts for further singers unless they move as an accompaniment does. A line that the music cannot show
// stays uncoded.
package coder

import (
	"math"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/features"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// Features lists what [Coder.Add] needs, in order. A model may list earlier versions of the melody and its phrases.
var Features = []features.ID{features.Events, features.Melody2, features.Phrases2, features.Beat, features.Grid}

// TuneFeatures are the first of [Features], which are enough for [TuneLines].
var TuneFeatures = Features[:3]

// TuneLines are the lines that a tune shows whatever its tempo, octave, loudness and accompaniment.
var TuneLines = []canto.Line{
	canto.MelodicShape, canto.MelodicForm, canto.PhraseCount, canto.FinalTone, canto.Range, canto.IntervalSize,
}

const (
	// MinNotes is the shortest melody that is coded at all.
	MinNotes = 8
	// Whole is the span of a whole piece.
	Whole = math.MaxFloat64

	epsilon = 1e-3 // the tolerance when times are compared, in seconds
	// idleSeconds is how long after the last onset beats are still kept, since a MIDI clock ticks on in silence.
	idleSeconds = 5
)

// Coder accumulates the features of one piece. Its zero value is ready for use.
type Coder struct {
	passage
	tracker onsetTracker
}

// passage is a stretch of music.
type passage struct {
	onsets       []Onset
	melody       []features.LineNote
	phrases      []features.Phrase
	trackedBeats []features.Pulse
	grid         []features.GridBeat
}

// Add takes the next rows of [Features], or of [TuneFeatures].
func (c *Coder) Add(series []*features.Series) {
	events, melody, phrases := series[0], series[1], series[2]
	c.onsets, c.melody = slices.Grow(c.onsets, events.Len()/2), slices.Grow(c.melody, melody.Len())
	for i := range events.Len() {
		c.onsets = c.tracker.add(c.onsets, features.EventAt(events, i))
	}
	c.melody = features.Line(c.melody, melody)
	for i := range phrases.Len() {
		c.phrases = append(c.phrases, features.PhraseAt(phrases, i))
	}
	if len(series) == len(Features) {
		c.addBeats(series[3], series[4])
	}
}

func (c *Coder) addBeats(beats, grid *features.Series) {
	c.trackedBeats, c.grid = slices.Grow(c.trackedBeats, beats.Len()), slices.Grow(c.grid, grid.Len())
	for i := range beats.Len() {
		if pulse := features.BeatAt(beats, i); c.isPlayingAt(pulse.Time) {
			c.trackedBeats = append(c.trackedBeats, pulse)
		}
	}
	for i := range grid.Len() {
		if beat := features.GridAt(grid, i); c.isPlayingAt(beat.Time) {
			c.grid = append(c.grid, beat)
		}
	}
}

func (c *Coder) isPlayingAt(time float64) bool {
	next := sort.Search(len(c.onsets), func(i int) bool { return c.onsets[i].Time > time })
	return next > 0 && time-c.onsets[next-1].Time < idleSeconds
}

// Trim drops all but the latest seconds of playing.
func (c *Coder) Trim(seconds float64) { c.passage = c.latest(seconds) }

// latest returns the given number of seconds up to the last onset, so that silence does not empty the window.
func (p passage) latest(seconds float64) passage {
	if len(p.onsets) == 0 {
		return p
	}
	start := p.onsets[len(p.onsets)-1].Time - seconds
	return passage{
		onsets:       since(p.onsets, start, onsetTime),
		melody:       since(p.melody, start, noteTime),
		phrases:      since(p.phrases, start, func(p *features.Phrase) float64 { return p.Start }),
		trackedBeats: since(p.trackedBeats, start, func(p *features.Pulse) float64 { return p.Time }),
		grid:         since(p.grid, start, func(b *features.GridBeat) float64 { return b.Time }),
	}
}

func onsetTime(o *Onset) float64 { return o.Time }

func noteTime(note *features.LineNote) float64 { return note.Time }

// since returns the items from a time on. They must be in order of time.
func since[T any](items []T, start float64, time func(*T) float64) []T {
	return items[sort.Search(len(items), func(i int) bool { return time(&items[i]) >= start }):]
}

// Notes returns the melody and the onsets of the latest seconds of playing, or of the [Whole].
func (c *Coder) Notes(seconds float64) ([]features.LineNote, []Onset) {
	p := c.latest(seconds)
	return p.melody, p.onsets
}

// Code codes the latest seconds of playing, or the [Whole].
func (c *Coder) Code(seconds float64) (sheet Sheet) {
	for line := range canto.Lines {
		sheet[line] = uncoded("notes cannot show it")
	}
	p := c.latest(seconds)
	if len(p.melody) < MinNotes {
		for _, line := range canto.NoteLines {
			sheet[line] = uncoded("too few notes")
		}
		return sheet
	}
	phrases := p.codeTune(&sheet)
	beat := p.beat()
	ornaments, noteRate := p.ornaments()

	sheet[canto.Texture], sheet[canto.PolyphonicType] = p.texture()
	sheet[canto.Rubato] = beat.rubato()
	sheet[canto.Rhythm] = p.rhythm(beat)
	sheet[canto.Tempo] = beat.tempo(noteRate)
	sheet[canto.PhraseLength] = phraseLength(phrases)
	sheet[canto.Embellishment] = embellishment(ornaments, beat.score)
	sheet[canto.Volume], sheet[canto.Accent] = dynamics(p.melody)
	sheet[canto.Glissando] = glissando(p.onsets)
	sheet[canto.Register] = register(p.melody)
	return sheet
}

// CodeTune is [Coder.Code] for [TuneLines] alone.
func (c *Coder) CodeTune(seconds float64) canto.Coding {
	var sheet Sheet
	if p := c.latest(seconds); len(p.melody) >= MinNotes {
		p.codeTune(&sheet)
	}
	return sheet.Coding()
}

// codeTune codes [TuneLines], and returns the phrases that it found.
func (p *passage) codeTune(sheet *Sheet) []phrase {
	low, high := pitchRange(p.melody)
	phrases := p.phraseContours()
	period, similarity := findPeriod(phrases)
	sheet[canto.MelodicShape] = melodicShape(phrases, period)
	sheet[canto.MelodicForm] = melodicForm(phrases, period, similarity)
	sheet[canto.PhraseCount] = phraseCount(phrases, period)
	sheet[canto.FinalTone] = finalTone(p.melody, low, high)
	sheet[canto.Range] = melodicRange(low, high)
	sheet[canto.IntervalSize] = intervalSize(p.melody)
	return phrases
}

// ascendingState quantises a measurement to the states of a line that rise with it. Each limit is where the next state
// begins.
func ascendingState(line canto.Line, value float64, limits ...float64) int {
	return nthState(line, bin(value, limits))
}

// descendingState is ascendingState for a line whose states fall as the measurement rises.
func descendingState(line canto.Line, value float64, limits ...float64) int {
	return nthState(line, len(limits)-bin(value, limits))
}

// bin returns how many of the ascending limits a value reaches.
func bin(value float64, limits []float64) int {
	return sort.Search(len(limits), func(i int) bool { return value < limits[i] })
}

func nthState(line canto.Line, n int) int { return slices.Collect(line.States().All())[n] }

// percent returns 0 if the whole is 0.
func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// indicator is 1 if the condition holds, and otherwise 0.
func indicator(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func abs(n int) int { return max(n, -n) }
