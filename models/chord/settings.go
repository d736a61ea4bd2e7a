package chord

import (
	"math"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// DecoderSettings say how a network's outputs become names.
type DecoderSettings struct {
	// The Viterbi penalties for a change in a file: of chord in expected utility, and of bass in probability, both
	// times seconds.
	ChordPenalty float32 `json:"chord_penalty"`
	BassPenalty  float32 `json:"bass_penalty"`
	// The hysteresis of live notes: for the chord in expected utility, and for the bass in probability. Just after a
	// key, while more of a chord may come, the chord's margin is DebounceMargin.
	ChordMargin    float32 `json:"chord_margin"`
	BassMargin     float32 `json:"bass_margin"`
	DebounceMargin float32 `json:"debounce_margin"`
	// The shares of the penalties and of the margins that are waived where the network is sure of a change.
	PenaltyDiscount float32 `json:"penalty_discount"`
	MarginDiscount  float32 `json:"margin_discount"`

	// The rules' name stands if the probability of the held texture is at least MinHeld, or less for a chord
	// that is plainly meant ([inputs.Intent]). It also stands if that probability, times those of the name's root and
	// bass, is at least MinAgreement.
	MinHeld       float32 `json:"min_held"`
	MinHeldPlain  float32 `json:"min_held_plain"`
	MinHeldMarked float32 `json:"min_held_marked"`
	MinAgreement  float32 `json:"min_agreement"`
	// MaxArranged is the probability of the arranged texture under which voicings add their tensions to a name.
	MaxArranged float32 `json:"max_arranged"`

	// MinGuess is the least probability at which a chord is named live from its bass alone, where bass and
	// chords alternate with no melody.
	MinGuess float32 `json:"min_guess"`

	// No chord has an expected utility of NoChordFloor, which is a rejection threshold, plus a reward times its
	// probability: one in a file, and another live.
	NoChordFloor      float32 `json:"no_chord_floor"`
	NoChordReward     float32 `json:"no_chord_reward"`
	LiveNoChordReward float32 `json:"live_no_chord_reward"`
	// RootBonus is added in a file to the probability that the root is the bass.
	RootBonus float32 `json:"root_bonus"`

	Inversions bool `json:"inversions"`  // a chord is named with its bass
	Intervals  bool `json:"intervals"`   // two notes alone are named
	OtherNames bool `json:"other_names"` // a chord comes with other likely names
}

// The settings for notes and for audio, if a weights file gives none.
var (
	defaultDecoder = DecoderSettings{
		ChordPenalty: 0.25, BassPenalty: 0.15, ChordMargin: 0.7, BassMargin: 0.6, DebounceMargin: 2.2, Inversions: true,
	}
	defaultAudioDecoder = DecoderSettings{ChordPenalty: 0.25, ChordMargin: 0.4, NoChordFloor: 0.5}
)

// A stepContext is what the network says of a step beside its chord and key. A network that has no such outputs
// expects no change, and no voicings.
type stepContext struct {
	change float32 // the square root of the probability that the chord changes
	voiced bool    // there is no melody, so the notes of a voicing belong to the chord
}

func (s *DecoderSettings) contextAt(out network.Outputs, t int) stepContext {
	if out.Textures.Rows == 0 {
		return stepContext{}
	}
	return stepContext{
		change: float32(math.Sqrt(float64(out.Changes.Row(t)[1]))),
		voiced: out.Textures.Row(t)[network.Arranged] < s.MaxArranged,
	}
}

// held reports whether the notes that are held at a step are the chord. A network that predicts no texture leaves
// that to the rules.
func (s *DecoderSettings) held(out network.Outputs, t int, intent inputs.Intent) bool {
	if out.Textures.Rows == 0 || intent == inputs.Certain {
		return true
	}
	p := out.Textures.Row(t)[network.Held]
	return p >= s.MinHeld || intent == inputs.Plain && p >= s.MinHeldPlain ||
		intent == inputs.Marked && p >= s.MinHeldMarked
}

// accepts reports whether a name that the rules give stands, by a step's probabilities.
func (s *DecoderSettings) accepts(chord music.Chord, intent inputs.Intent, out network.Outputs, t int) bool {
	if chord.Quality == music.NoChord || s.held(out, t, intent) {
		return chord.Quality != music.NoChord
	}
	width := out.Chords.Cols / 12
	root, bass := kernel.Sum(out.Chords.Row(t)[int(chord.Root)*width:][:width]), out.Bass.Row(t)[chord.BassClass()]
	return out.Textures.Row(t)[network.Held]*root*bass >= s.MinAgreement
}

// keepClearBass rules out, but for the root, the pitch classes that cannot be the bass at a step. So a ukulele's chords
// get no slash names.
func keepClearBass(scores []float32, root music.PitchClass, step *inputs.Step) {
	for class := range (step.NotBass &^ music.Classes(root)).All() {
		scores[class] = 0
	}
}
