package train

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/coder"
	"github.com/tutti-midi/tutti/models/region/internal/descriptor"
	"github.com/tutti-midi/tutti/models/region/internal/variant"
)

const (
	// openingNotes is the length of the opening that is scored beside the whole piece.
	openingNotes = 64

	minExcerpt, maxExcerpt = descriptor.MinNotes, 400 // notes
	maxNotes               = 1600                     // of a whole piece
	tuneVariants           = 16
	otherVariants          = 6
)

// A treatment is what was done to a piece to make an excerpt.
type treatment int

const (
	whole treatment = iota
	opening
	played
	sung
	accompanied
	reduced     // to its melody
	thinned     // to its outer parts
	chordsAlone // of an accompaniment, with no tune
	shuffled
	looped
)

// isExercise reports whether nothing is left of the tune.
func (t treatment) isExercise() bool { return t >= chordsAlone }

// An excerpt is the inputs that some notes give.
type excerpt struct {
	treatment treatment
	values    []float32
	coding    canto.Coding
	coded     []float32 // the coding's log probabilities, once they are known
	inParts   bool      // there is more than a melody
}

// measure appends the excerpt that some events give, unless their melody is too short.
func measure(excerpts []excerpt, t treatment, events []music.Event, asFile bool) []excerpt {
	if len(events) == 0 {
		return excerpts
	}
	block := features.Block{Time: events[len(events)-1].Time, End: true, Events: events}
	if asFile {
		block.Arrangement = features.NewArrangement(events, nil)
	}
	series, err := features.Extract(block, coder.TuneFeatures...)
	if err != nil {
		panic(err) // the features are constants
	}
	var c coder.Coder
	c.Add(series)
	melody, onsets := c.Notes(coder.Whole)
	if len(melody) < descriptor.MinNotes {
		return excerpts
	}
	struck := 0
	for _, onset := range onsets {
		struck += onset.Struck.Len()
	}
	values, _ := descriptor.Measure(melody, onsets)
	return append(excerpts, excerpt{
		treatment: t, values: values, coding: c.CodeTune(coder.Whole), inParts: 10*struck > 11*len(melody),
	})
}

// fileExcerpts returns a file as it is, its opening, and some random variants. A lone line may be sung or
// accompanied, and music in parts may be reduced to its melody, so that no piece is known by its texture alone.
func fileExcerpts(file *midifile.File, isTune bool, rng *rand.Rand) []excerpt {
	events := engine.FirstNotes(file.Events(), maxNotes)
	excerpts := measure(nil, whole, events, true)
	excerpts = measure(excerpts, opening, engine.FirstNotes(events, openingNotes), true)
	notes := slices.DeleteFunc(slices.Clone(file.Notes), func(note music.Note) bool { return note.Drum })
	variants := otherVariants
	if isTune {
		variants = tuneVariants
	}
	isLine := variant.IsLine(notes)
	for i := range variants {
		t, part := vary(notes, isLine, isTune, i, rng)
		excerpts = measure(excerpts, t, music.Events(part, nil), rng.IntN(3) == 0)
	}
	return excerpts
}

// vary returns the i-th variant of a piece.
func vary(notes []music.Note, isLine, isTune bool, i int, rng *rand.Rand) (treatment, []music.Note) {
	least := minExcerpt
	if !isLine {
		least *= 3
	}
	t, part := played, variant.Excerpt(notes, least, maxExcerpt, rng)
	switch {
	case isLine && i%3 == 1:
		return sung, variant.Sung(part, rng)
	case isLine && i%3 == 2:
		t, part = accompanied, variant.Accompanied(part, rng)
	case isLine && i == 0:
		t, part = chordsAlone, variant.Chords(notes[:min(len(notes), maxExcerpt)], rng)
	case isLine && i == 3:
		t, part = shuffled, variant.Shuffled(part, rng)
	case isLine && i == 6:
		t, part = looped, variant.Looped(part, rng)
	case !isLine && !isTune && i%3 == 1:
		t, part = thinned, variant.OuterParts(part)
	case !isLine && i%3 == 2:
		t, part = reduced, augment.MelodyOnly(music.Events(part, nil), 0.95, 2)
		switch rng.IntN(4) {
		case 0:
			return reduced, variant.Sung(part, rng)
		case 1:
			t, part = accompanied, variant.Accompanied(part, rng)
		}
	}
	if t == played || rng.IntN(3) > 0 {
		part = variant.Played(part, rng)
	}
	return t, part
}

// fileRandom returns a source that depends on a seed and a path alone, and so not on the order of the work.
func fileRandom(seed uint64, path string) *rand.Rand {
	return rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(path)))))
}
