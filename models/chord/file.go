package chord

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

const (
	aloneSeconds = 1.0 // a block chord that stands alone this long keeps its exact name, even among melodies
	doubtSeconds = 8.0 // how far back a melody casts doubt on other exact names
)

// noteFile names the chords of notes, with look-ahead.
type noteFile struct {
	*decoder
	stepper *stepper
	hands   *hands
	since   float64 // when the chord of the last step began to be played
}

func (f *noteFile) Hear(notes *features.Series, until float64, end bool) {
	instants(notes, f.pass, f.review, f.hear)
	if end {
		f.backdate()
		f.stepper.finish()
		f.finish(&f.stepper.sheet, until)
	}
}

func (f *noteFile) pass(time float64) {
	if f.hands.due < time {
		f.hands.settle()
		if time-f.stepper.last().time > aloneSeconds || f.hands.calm() {
			f.mark()
		}
	}
}

func (f *noteFile) hear(change features.NoteChange) {
	f.note(change)
	if change.Kind == features.Struck {
		f.backdate()
	}
	before := f.hands.melodyAt
	if f.hands.hear(change); f.hands.melodyAt != before {
		f.unmark(max(before, change.Time-doubtSeconds))
	}
	if f.stepper.hear(change) {
		f.advance(&f.stepper.sheet)
	}
}

func (f *noteFile) review(time float64) {
	f.hands.review(time)
	if len(f.stepper.steps) > 0 && f.hands.trusted() && time-f.hands.strike.last <= overlapSeconds {
		f.mark()
	}
}

// mark gives the exact name to the steps of the latest strike.
func (f *noteFile) mark() {
	steps := f.stepper.steps
	for i := len(steps) - 1; i >= 0 && (i == len(steps)-1 || steps[i].time >= f.hands.strike.first); i-- {
		steps[i].exact = f.hands.chord
	}
	f.since = f.hands.since
}

// backdate gives the last step's exact name, which is final, to the steps that built up its chord.
func (f *noteFile) backdate() {
	steps := f.stepper.steps
	if len(steps) == 0 {
		return
	}
	chord := steps[len(steps)-1].exact
	for i := len(steps) - 2; i >= 0 && chord.Quality != music.NoChord && steps[i].time >= f.since-stepSeconds; i-- {
		if steps[i].struck.Classes()&^chord.Classes().With(chord.BassClass()) != 0 ||
			steps[i].exact.Quality != music.NoChord && steps[i+1].time-steps[i].time > dwellSeconds {
			break
		}
		steps[i].exact = chord
	}
}

// unmark leaves the steps from a time onwards to the network, since a melody has come.
func (f *noteFile) unmark(from float64) {
	steps := f.stepper.steps
	for i := len(steps) - 1; i >= 0 && steps[i].time >= from; i-- {
		if i+1 == len(steps) || steps[i+1].time-steps[i].time < aloneSeconds || !isChord(steps[i].struck) {
			steps[i].exact = music.Chord{}
		}
	}
}
