package chord

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// A file is named so many steps at a time, with a look at so many more.
const (
	windowSteps = 192
	aheadSteps  = 24
)

// workspace is the memory that a window needs, which pieces share in turn.
type workspace struct {
	network        *network
	chords, basses []int
}

// file names chords with look-ahead.
type file struct {
	model    *Model
	state    state
	stepper  *stepper
	hands    *hands
	timeline timeline
	slot     int // the network's last choices
	bass     int
}

// File returns a recogniser of [features.Notes] that looks ahead, and so answers late.
func (m *Model) File(audience Audience) Recogniser {
	return &file{model: m, stepper: newStepper(true), hands: newHands(), timeline: timeline{audience: audience}, slot: -1, bass: -1}
}

func (f *file) Hear(notes *features.Series, until float64, end bool) {
	instants(notes, f.pass, f.review, f.hear)
	if end && len(f.stepper.steps) > 0 {
		f.stepper.finish()
		f.name(len(f.stepper.steps), len(f.stepper.steps), until)
		f.timeline.flush()
	}
}

func (f *file) Key() (Keys, bool) { return f.timeline.keys.main(f.model.meta.KeyTemperature) }

func (f *file) pass(time float64) {
	if f.hands.due < time {
		f.hands.settle()
		if time-f.stepper.last().time > tune("filedwell", 1) || f.hands.calm() {
			f.mark()
		}
	}
}

func (f *file) hear(change features.NoteChange) {
	f.hands.hear(change)
	if f.stepper.hear(change) && len(f.stepper.steps) > windowSteps+aheadSteps {
		f.name(windowSteps, windowSteps+aheadSteps, change.Time)
	}
}

func (f *file) review(time float64) {
	f.hands.review(time)
	if len(f.stepper.steps) > 0 && f.hands.calm() && time-f.hands.struckAt <= overlapSeconds {
		f.mark()
	}
}

// mark gives the exact name to the last step, and to those before it that built up the same chord.
func (f *file) mark() {
	chord, steps := f.hands.chord, f.stepper.steps
	steps[len(steps)-1].exact = chord
	for i := len(steps) - 2; i >= 0 && chord.Quality != music.NoChord && steps[i].time >= f.hands.since-stepSeconds; i-- {
		if steps[i].struck.Classes()&^chord.Classes().With(chord.BassClass()) != 0 ||
			steps[i].exact.Quality != music.NoChord && steps[i+1].time-steps[i].time > dwellSeconds {
			break
		}
		steps[i].exact = chord
	}
}

// name settles the first steps of a window that ends at a time.
func (f *file) name(settled, window int, end float64) {
	w, _ := f.model.spare.Get().(*workspace)
	if w == nil {
		w = &workspace{network: f.model.network()}
	}
	defer f.model.spare.Put(w)
	if f.state.Data == nil {
		f.state = w.network.newState()
	}
	steps := f.stepper.steps[:window]
	endOf := func(t int) float64 {
		if t+1 < window {
			return steps[t+1].time
		}
		return end
	}
	opinions := w.network.forward(f.stepper.classes.Slice(0, window), f.stepper.cues.Slice(0, window), true, f.state)
	w.network.remember(f.state, settled-1)
	opinions.normalise()
	for t := range steps {
		seconds, chords, bass := float32(weightOf(endOf(t)-steps[t].time)), opinions.chords.Row(t), opinions.bass.Row(t)
		credit(chords)
		kernel.Affine(chords, seconds, chords, 0)
		kernel.Affine(bass, seconds, bass, 0)
	}
	w.chords = bestPath(w.chords, opinions.chords, f.slot, float32(tune("cost", 0.1)))
	w.basses = bestPath(w.basses, opinions.bass, f.bass, float32(tune("basscost", 0.1)))
	f.slot, f.bass = w.chords[settled-1], w.basses[settled-1]

	for t, step := range steps[:settled] {
		chord := chordAt(w.chords[t])
		if bass := music.PitchClass(w.basses[t]); chord.Classes().Has(bass) {
			chord = chord.Over(bass)
		}
		if step.exact.Quality != music.NoChord {
			chord = step.exact
		}
		span := Span{Start: step.time, End: endOf(t), Chord: chord, Pitches: step.struck}
		if step.silence > 0 && (span.End-step.silence > restSeconds || t+1 == window) {
			span.End = step.silence
		}
		f.timeline.add(span, opinions.keys.Row(t))
	}
	f.stepper.drop(settled)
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

// timeline joins a file's steps into chords.
type timeline struct {
	audience Audience
	keys     keyTracker
	span     Span
}

func (t *timeline) add(span Span, keys []float32) {
	if span.Chord != t.span.Chord || span.Start > t.span.End {
		t.flush()
		t.span = span
	}
	t.span.End, t.span.Pitches = span.End, union(t.span.Pitches, span.Pitches)
	t.keys.add(keys, weightOf(span.End-span.Start))
}

func (t *timeline) flush() {
	span := t.span
	t.span = Span{}
	t.keys.classes |= span.Pitches.Classes()
	if span.Chord.Quality == music.NoChord || span.End <= span.Start {
		return
	}
	t.keys.tell(t.audience, span.Start, &t.keys.present)
	span.Key, span.Pitches = t.keys.present.Best(), tones(span.Pitches, span.Chord)
	t.audience.Chord(span)
}
