package tokenizer

import "iter"

// A Token is one value of one field. Tokens count from 0 to Vocabulary.
type Token = int32

// A field is a categorical feature, with a run of tokens for its values. Most are the cross product of two or three
// factors, of which the last varies fastest.
type field struct {
	first      Token
	size, last int // the number of values, and the size of the last factor
}

// The fields, with their factors separated by semicolons. Stored weights depend on this order.
var (
	// Expression, only with Tokenizer.Expression.
	loudness       = newField(16, 1)
	loudnessChange = newField(9, 1)
	topBalance     = newField(9, 1) // the top's velocity minus the bass's
	absolutePitch  = newField(32, 1)
	tempo          = newField(17, 1) // the IOI, in half doublings about a quarter of a second
	spread         = newField(7, 1)  // of a chord's notes in time, in doublings about 12 ms
	rubato         = newField(7, 1)  // how far two similar IOIs differ, in doublings about 3%

	// Form.
	warmUp        = newField(6, 1)  // the first 16 onsets' count, while the key and the mean IOI are rough
	repetition    = newField(12, 2) // onsets since the last three occurred, note for note; that is a power of two
	repetitionRun = newField(12, 1) // how long the repetition has lasted
	phrase        = newField(12, 3) // on a long IOI: onsets since the last; phrase lengths' ratio is 1, 2 or other

	// Harmony.
	chordNow      = newField(setTypeCount, 1)       // the Tn-type of the sonority
	chordOfThree  = newField(setTypeCount, 1)       // the same for the last 3 onsets together
	scaleOfEight  = newField(setTypeCount, 1)       // and for the last 8
	classesOf16   = newField(12, 1)                 // the number of pitch classes in the last 16
	chordInKey    = newField(24, len(qualities))    // a new chord's degree in the key; its quality
	chordPosition = newField(len(qualities), 4)     // its quality; its inversion
	progression   = newField(12, families*families) // the root's interval; the families before and after
	chordLength   = newField(12, 1)                 // onsets since the chord changed
	cadence       = newField(24, 3)                 // on a long IOI: the bass's degree; the top is its octave or third

	// Key.
	keyFit     = newField(10, 2)   // how well its template fits; minor
	keyAway    = newField(12, 2*2) // its tonic above the home key's; minor; home is minor
	keyChanges = newField(12, 2*2) // the same for a new key against the one before

	// Register.
	compass    = newField(24, 1) // of the last 32 onsets, in minor thirds
	lowRhythm  = newField(9, 7)  // onsets since the last low note; the ratio of the low notes' last two IOIs
	lowGroups  = newField(8, 8)  // the last two such counts
	highRhythm = newField(9, 9)  // the last two ratios of IOIs between high notes

	// Rhythm.
	ioiRatio     = newField(19, 1) // the IOI over the one before, in thirds of a doubling
	ioiRatios    = newField(7, 7)  // the last two such ratios, in doublings
	ioiToMean    = newField(13, 3) // the IOI over the mean IOI, in half doublings; notes struck
	noteLengths  = newField(15, 1) // of each note that ended, over the mean IOI
	articulation = newField(5, 3)  // the share of the IOI that sounded; the IOI over the mean
	evenRun      = newField(8, 3)  // how many equal IOIs came in a row; this one is shorter, equal or longer

	// Texture.
	density     = newField(7, 5)   // notes struck; notes held
	densities   = newField(5*5, 2) // notes struck before; and now; the bass is new
	span        = newField(22, 1)  // from bass to top, in minor thirds
	doublings   = newField(4, 3)   // notes that double another's pitch class; octaves struck together
	heldAbove   = newField(12, 2)  // each held pitch class above the bass; the bass is new
	outerMotion = newField(10, 10) // how the top moved; how the bass moved
	outerInKey  = newField(24, 12) // the bass's degree; the top above it
	topSteps    = newField(15, 15) // the top's last two intervals
	topLeap     = newField(49, 1)  // its last interval, in semitones
	bassSteps   = newField(15, 15)
	bassLeap    = newField(49, 1)
	parallels   = newField(12, 2) // the outer interval when both voices move the same way; it is unchanged

	// Voices, for each note that is struck.
	aboveBass   = newField(50, 1)
	aboveLower  = newField(25, 2)   // the interval to the next sounding note below; that note is held
	height      = newField(25, 1)   // above the moving average of pitch, in minor thirds
	degreeRole  = newField(24, 2*2) // its degree; it is the top; it is the bass
	recency     = newField(12, 6)   // onsets since this pitch; since its pitch class
	voiceSteps  = newField(15, 15)  // its voice's last two intervals
	stepInKey   = newField(24, 9)   // its degree; the interval to it
	voiceRhythm = newField(7, 9)    // the ratio of its voice's last two IOIs; the interval
	resolution  = newField(3, 9)    // the note before was consonant, dissonant or suspended; the interval
	motif       = newField(6, 6)    // how its last four intervals are transposed from their last occurrence; its age
	entry       = newField(1, 1)    // no voice leads to it

	// Bars, only with Tokenizer.Beats. A model has weights only up to the last group that it hears.
	metreNow    = newField(barLengths, 2)             // the beats in a bar; they are compound
	barPosition = newField(barLengths*2*4, phases)    // that metre; the beat; the phase within it
	beatRhythm  = newField(phases, phases+1)          // the phase; the IOI in twelfths of a beat, up to a whole one
	barRhythm   = newField(barLengths*2*strengths, 9) // the metre; the strength; the IOI in beats, in half doublings
	barAccent   = newField(2*3, strengths)            // the bass is new; notes struck; the strength

	// Arrangement, only with Tokenizer.Arrangement.
	homeDegree = newField(24, 1) // of each pitch class that is struck, in the key of the piece
	// which of tune, inner parts and bass were struck, in the last three onsets
	layers      = newField(8*8, 8)
	layerRhythm = newField(8*8, 3) // the same for two; the IOI is shorter than the last, equal or longer
	// which sixth, sevenths, tritone, thirds and ninth sounded over a bass note
	chordOverBass   = newField(128, 1)
	tuneOverBass    = newField(12, 3)  // the interval; the IOI over the mean
	intervalClasses = newField(64, 1)  // which of the six the sonority holds
	rhythmFigure    = newField(7*7, 7) // the last three ratios of IOIs
	grooveAge       = newField(12, 1)  // onsets since the last eight occurred, in rhythm and density
	// onsets since the last four occurred, in doublings; that is a multiple of 8
	loopAge     = newField(10, 2)
	loopRun     = newField(12, 1)           // how long that repetition has lasted
	tuneContour = newField(5*5, 5)          // the tune's last three contourBins
	tuneRhythm  = newField(7*7, 7)          // its last three IOIs, in tatums
	tuneDegree  = newField(24, 3)           // a note's degree in the key of the piece; its length
	tuneScale   = newField(setTypeCount, 1) // the Tn-type of its last 12 notes
	tuneFields  = newStrandFields()
	bassFields  = newStrandFields()
)

var (
	fields  []field
	fieldOf []uint8 // the number of each token's field
)

func newField(first, last int) field {
	f := field{Token(len(fieldOf)), first * last, last}
	for range f.size {
		fieldOf = append(fieldOf, uint8(len(fields)))
	}
	fields = append(fields, f)
	return f
}

// Vocabulary returns the number of tokens up to the last of the optional groups that are wanted.
func Vocabulary(bars, arrangement bool) int {
	switch {
	case arrangement:
		return len(fieldOf)
	case bars:
		return int(homeDegree.first)
	}
	return int(metreNow.first)
}

// FieldOf returns the number of a token's field.
func FieldOf(token Token) int { return int(fieldOf[token]) }

// Fields yields where the tokens of each field begin and end.
func Fields() iter.Seq2[int, int] {
	return func(yield func(first, end int) bool) {
		for _, f := range fields {
			if !yield(int(f.first), int(f.first)+f.size) {
				return
			}
		}
	}
}
