package chord

import (
	"math"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// The histograms hold the seconds of each pitch class as a note, and as the root of a major and of a minor chord.
const (
	noteHistogram = iota
	majorHistogram
	minorHistogram
	histogramCount
)

// closingSeconds is the time constant of the key in which a piece closes.
const closingSeconds = 12

// KeyStatistics are sums over a whole piece, of which the network sees only a passage at a time.
type KeyStatistics struct {
	histograms   [histogramCount][12]float32
	keys         [music.KeyCount]float32 // the network's probabilities, times seconds
	closing      [music.KeyCount]float32 // the same, decaying over closingSeconds
	seconds      float64
	finderLogits [music.KeyCount]float32 // for the chords so far
}

func (s *KeyStatistics) addStep(keys []float32, chord music.Chord, seconds float64) {
	switch chord.Quality.Third() {
	case music.Major:
		s.histograms[majorHistogram][chord.Root] += float32(seconds)
	case music.Minor:
		s.histograms[minorHistogram][chord.Root] += float32(seconds)
	}
	kernel.Affine(s.closing[:], float32(1-seconds/closingSeconds), s.closing[:], 0)
	kernel.AddScaled(s.closing[:], float32(seconds), keys)
	s.seconds += seconds
	kernel.AddScaled(s.keys[:], float32(seconds), keys)
}

func (s *KeyStatistics) hasNotes() bool { return kernel.Sum(s.histograms[noteHistogram][:]) > 0 }

// ramp rises from 0 to 1 over a piece's first minute.
func (s *KeyStatistics) ramp() float32 { return float32(min(s.seconds/60, 1)) }

// Features returns the normalised histograms, with a row that is rotated to each tonic. It reports false if there
// are no notes, as in audio.
func (s *KeyStatistics) Features() (nn.Matrix, bool) {
	if !s.hasNotes() {
		return nn.Matrix{}, false
	}
	h := &s.histograms
	chords := kernel.Sum(h[majorHistogram][:]) + kernel.Sum(h[minorHistogram][:]) + 1e-6
	// These scales give the three histograms a similar variance.
	scales := [histogramCount]float32{5 / kernel.Sum(h[noteHistogram][:]), 3 / chords, 3 / chords}
	x := nn.NewMatrix(12, 12*histogramCount)
	for tonic := range 12 {
		for i := range x.Cols {
			x.Row(tonic)[i] = scales[i/12] * h[i/12][(tonic+i)%12]
		}
	}
	return x, true
}

// A KeyClassifier predicts the main key. It is an ensemble of the network, a logistic regression on the
// histograms, the key finder for chord sequences, and the closing key. Sound has no histogram of notes, and so no
// regression.
type KeyClassifier struct {
	Weights [2][12 * histogramCount]float32 `json:"weights"` // the regression's, for major and minor on any tonic
	// FinderWidth is the number of the key finder's hidden units, or 0 if the model has none.
	FinderWidth int `json:"finder_width"`
	// Members weights the members' logits, in the order of [KeyLogits].
	Members      [keyMembers]float32 `json:"members"`
	AudioMembers [keyMembers]float32 `json:"audio_members"`
	Temperature  float32             `json:"temperature"` // calibrates the ensemble
	// LocalFinder is the weight of the key finder's logits in the local key, beside the network's.
	LocalFinder float32 `json:"local_finder"`
	// LocalSeconds is the time constant of the local key's exponential moving average, in notes.
	LocalSeconds float64 `json:"local_seconds"`
}

const keyMembers, finderMember = 4, 2

// KeyLogits are the logits of the ensemble's members: the regression, which counts in full after a minute; the
// logarithm of the network's mean probabilities; the key finder; and the closing key, which likewise counts in full
// after a minute. A sonata spends much of its time in other keys, but it comes home.
type KeyLogits [keyMembers][music.KeyCount]float32

// Regression returns the logistic regression's logits for [KeyStatistics.Features].
func (c *KeyClassifier) Regression(x nn.Matrix) (logits [music.KeyCount]float32) {
	for i := range logits {
		logits[i] = kernel.Dot(c.Weights[i/12][:], x.Row(i%12))
	}
	return logits
}

// MemberLogits returns what each member of the ensemble makes of a piece.
func (c *KeyClassifier) MemberLogits(s *KeyStatistics) (logits KeyLogits) {
	if x, ok := s.Features(); ok {
		logits[0] = c.Regression(x)
	}
	for i, sum := range s.keys {
		logits[0][i] *= s.ramp()
		logits[1][i] = logProbability(float32(float64(sum) / s.seconds))
	}
	logits[finderMember] = s.finderLogits
	const closingScale = 4 // gives it the others' spread
	kernel.Affine(logits[3][:], closingScale*s.ramp()/kernel.Sum(s.closing[:]), s.closing[:], 0)
	return logits
}

func logProbability(p float32) float32 { return float32(math.Log(float64(p) + 1e-4)) }

// Sum returns the ensemble's logits for some weights of its members, before temperature scaling.
func (l *KeyLogits) Sum(weights [keyMembers]float32) (logits [music.KeyCount]float32) {
	for i, weight := range weights {
		kernel.AddScaled(logits[:], weight, l[i][:])
	}
	return logits
}

// A TimedChord is a chord and how long it lasts, in any unit.
type TimedChord struct {
	Chord  music.Chord
	Length float64
}

// KeyOfChords predicts the main key of a chord sequence. It reports false if there are no chords, or if the model
// has no key finder.
func (m *Model) KeyOfChords(chords []TimedChord) (keys KeyProbabilities, found bool) {
	var progression inputs.Progression
	for _, c := range chords {
		progression.Add(c.Chord, c.Length)
	}
	finder := m.newKeyFinder()
	if finder == nil || progression.Empty() {
		return keys, false
	}
	nn.Softmax(keys[:], finder.Forward(&progression).Data, 1)
	return keys, true
}

// HasKeyFinder reports whether the model has learnt the keys of chord sequences.
func (m *Model) HasKeyFinder() bool { return m.Config.Key.FinderWidth != 0 }

// newKeyFinder returns nil if the model has none.
func (m *Model) newKeyFinder() *network.KeyFinder {
	if !m.HasKeyFinder() {
		return nil
	}
	return network.NewKeyFinder(m.params.Share(), m.Config.Key.FinderWidth)
}
