package ukulele

import (
	"sync"

	"github.com/tutti-midi/tutti/host/music"
)

const (
	moveEffort      = 0.4 // each fret that a string's note moves between two shapes
	followerChoices = 8   // how many of a chord's easiest shapes a Follower weighs
)

// Instrument is a tuning that remembers its searches. It is safe for concurrent use.
type Instrument struct {
	Tuning Tuning
	found  [music.QualityCount][12]struct {
		once   sync.Once
		shapes []Shape
	}
}

func (in *Instrument) easiest(chord music.Chord) []Shape {
	found := &in.found[chord.Quality][chord.Root]
	found.once.Do(func() {
		shapes := in.Tuning.Find(chord)
		found.shapes = append(found.shapes, shapes[:min(len(shapes), followerChoices)]...)
	})
	return found.shapes
}

// Follower picks fingerings for a run of chords, each near the one before.
type Follower struct {
	Instrument *Instrument
	last       *Shape
}

// Next returns the shape for a chord that is easiest to reach and hold, or nil
// if it has none. A chord that repeats, with any bass, keeps its shape. Next
// allocates only when the Instrument first meets a chord.
func (f *Follower) Next(chord music.Chord) *Shape {
	if chord.Bass = 0; f.last != nil && f.last.Chord == chord {
		return f.last
	}
	var best *Shape
	shapes := f.Instrument.easiest(chord)
	for i := range shapes {
		if best == nil || f.effort(&shapes[i]) < f.effort(best) {
			best = &shapes[i]
		}
	}
	if best != nil {
		f.last = best
	}
	return best
}

func (f *Follower) effort(next *Shape) float64 {
	if f.last == nil {
		return next.Effort
	}
	return next.Effort + moveEffort*float64(f.last.Frets.distance(next.Frets))
}

func (f Fingering) distance(to Fingering) (frets int) {
	for s := range f {
		frets += max(f[s]-to[s], to[s]-f[s])
	}
	return frets
}
