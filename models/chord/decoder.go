package chord

import (
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// A file is named so many steps at a time, with a look at so many more.
const (
	windowSteps = 192
	aheadSteps  = 24
)

// What a change of name must gain: in worth, and in probability of the bass, times seconds.
const chordCost, bassCost = 0.25, 0.15

// workspace is the memory that a window needs, which pieces share in turn.
type workspace struct {
	network        *network
	chords, basses []int
}

// decoder turns a file's steps into chords, a window at a time.
type decoder struct {
	*keyTracker
	ear        *ear
	state      state
	slot, bass int  // the last choices, or -1
	span       Span // the chord that is not yet told
}

func newDecoder(e *ear, keys *keyTracker) *decoder {
	return &decoder{keyTracker: keys, ear: e, slot: -1, bass: -1}
}

// advance names a window if the sheet has gone past one. Its last step may still be open.
func (d *decoder) advance(s *sheet) {
	if len(s.steps) > windowSteps+aheadSteps {
		d.name(s, windowSteps, windowSteps+aheadSteps, s.last().time)
	}
}

// finish names the rest of a piece that ends at a time.
func (d *decoder) finish(s *sheet, end float64) {
	if len(s.steps) > 0 {
		d.name(s, len(s.steps), len(s.steps), end)
	}
	d.flush()
}

// name settles the first steps of a window that ends at a time, and drops them.
func (d *decoder) name(s *sheet, settled, window int, end float64) {
	w := <-d.ear.spare
	defer func() { d.ear.spare <- w }()
	if w.network == nil {
		w.network = d.ear.build()
	}
	if d.state.Data == nil {
		d.state = w.network.newState()
	}
	endOf := func(t int) float64 {
		if t+1 < window {
			return s.steps[t+1].time
		}
		return end
	}
	opinions := w.network.read(s.classes.Slice(0, window), s.cues.Slice(0, window), settled, d.state)
	opinions.normalise()
	for t := range window {
		seconds, chords, bass := float32(weightOf(endOf(t)-s.steps[t].time)), opinions.chords.Row(t), opinions.bass.Row(t)
		credit(chords, d.ear.doubt)
		kernel.Affine(chords, seconds, chords, 0)
		kernel.Affine(bass, seconds, bass, 0)
	}
	w.chords = bestPath(w.chords, opinions.chords, d.slot, chordCost)
	w.basses = bestPath(w.basses, opinions.bass, d.bass, bassCost)
	d.slot, d.bass = w.chords[settled-1], w.basses[settled-1]

	for t, step := range s.steps[:settled] {
		span := Span{Start: step.time, End: endOf(t), Chord: chordAt(w.chords[t]), Pitches: step.struck}
		if bass := music.PitchClass(w.basses[t]); d.ear.notes && span.Chord.Classes().Has(bass) {
			span.Chord = span.Chord.Over(bass)
		}
		if step.exact.Quality != music.NoChord {
			span.Chord = step.exact
		}
		if step.silence > 0 && span.End-step.silence > restSeconds {
			span.End = step.silence
		}
		d.extend(span, opinions.keys.Row(t))
	}
	s.drop(settled)
}

// extend joins a step to the chord before it, or begins another.
func (d *decoder) extend(span Span, keys []float32) {
	if span.Chord != d.span.Chord || span.Start > d.span.End {
		d.flush()
		d.span = span
	}
	d.span.End, d.span.Pitches = span.End, d.span.Pitches.Union(span.Pitches)
	if span.Chord.Quality != music.NoChord {
		d.add(keys, span.Chord, weightOf(span.End-span.Start))
	}
}

func (d *decoder) flush() {
	span := d.span
	d.span = Span{}
	if span.Chord.Quality == music.NoChord || span.End <= span.Start || !d.enough() && span.Chord.Quality != music.Power {
		return
	}
	d.tell(span.Start, d.present)
	span.Key, span.Pitches = d.present.Best(), tones(span.Pitches, span.Chord)
	if !d.ear.notes {
		span.Pitches = middleVoicing(span.Chord)
	}
	d.audience.Chord(span)
}

// bestPath picks a column for each row of gains, for the greatest sum less a cost
// for each change. The path continues from a column, or -1. The gains are overwritten.
func bestPath(path []int, gains nn.Matrix, from int, cost float32) []int {
	if from >= 0 {
		gains.Data[from] += cost
	}
	// Each row becomes the most that a path to each column can have, less that of the best, plus the cost.
	var carried [chordSlots]float32
	carry := carried[:gains.Cols]
	for t := range gains.Rows {
		row := gains.Row(t)
		kernel.Add(row, row, carry)
		kernel.Affine(row, 1, row, cost-kernel.Max(row))
		kernel.ReLU(carry, row)
	}
	path = append(path[:0], make([]int, gains.Rows)...)
	column := -1
	for t := gains.Rows - 1; t >= 0; t-- {
		if row := gains.Row(t); column < 0 || row[column] <= 0 {
			column = best(row)
		}
		path[t] = column
	}
	return path
}
