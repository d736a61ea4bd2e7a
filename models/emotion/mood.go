package emotion

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/sdk"
)

// Mood is a valence, from negative to positive, and an arousal, from calm to energetic. Both run from -1 to 1.
type Mood [2]float64

// The axes of a Mood.
const (
	Valence = iota
	Arousal
)

// Axes names the axes of a Mood.
var Axes = [2]string{"valence", "arousal"}

// ways has a word for down and for up on each axis.
var ways = [2][2]string{Valence: {"darker", "brighter"}, Arousal: {"calmer", "livelier"}}

// Quadrants run anticlockwise from positive and energetic, and Words has a word for each.
var (
	Quadrants = []string{"Q1", "Q2", "Q3", "Q4"}
	Words     = []string{"happy", "tense", "sad", "calm"}
)

// typical holds a usual mood for each quadrant.
var typical = []Mood{{0.4, 0.4}, {-0.4, 0.4}, {-0.4, -0.4}, {0.4, -0.4}}

var synonyms = map[string]string{"joyful": "happy", "excited": "happy", "angry": "tense", "relaxed": "calm", "peaceful": "calm", "tender": "calm"}

// Quadrant returns the index of the mood's quadrant. Zero counts as positive.
func (m Mood) Quadrant() int {
	return slices.IndexFunc(typical, func(t Mood) bool {
		return (t[Valence] < 0) == (m[Valence] < 0) && (t[Arousal] < 0) == (m[Arousal] < 0)
	})
}

// Distance returns how far apart two moods lie in the plane.
func (m Mood) Distance(other Mood) float64 { return math.Hypot(m[0]-other[0], m[1]-other[1]) }

func (m Mood) String() string { return fmt.Sprintf("(%+.2f, %+.2f)", m[Valence], m[Arousal]) }

func (m Mood) plus(scale float64, other Mood) Mood {
	return Mood{m[0] + scale*other[0], m[1] + scale*other[1]}
}

// ParseMood reads a quadrant, a word for one, or a point such as "-0.3,0.5".
func ParseMood(text string) (Mood, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	if i := max(slices.Index(Words, word), slices.Index(Words, synonyms[word]), slices.Index(Quadrants, strings.ToUpper(word))); i >= 0 {
		return typical[i], nil
	}
	fields := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(",; ()", r) })
	if len(fields) == 2 {
		valence, err1 := strconv.ParseFloat(fields[0], 64)
		arousal, err2 := strconv.ParseFloat(fields[1], 64)
		if err1 == nil && err2 == nil && math.Abs(valence) <= 1 && math.Abs(arousal) <= 1 {
			return Mood{valence, arousal}, nil
		}
	}
	return Mood{}, fmt.Errorf("%q is not %s, Q1 to Q4, or a valence and an arousal from -1 to 1, such as -0.3,0.5", text, strings.Join(Words, ", "))
}

// meanMood is a weighted mean.
type meanMood struct {
	sum    Mood
	weight float64
}

func (m *meanMood) add(mood Mood, weight float64) {
	m.sum, m.weight = m.sum.plus(weight, mood), m.weight+weight
}

func (m *meanMood) mean() Mood { return Mood{}.plus(1/m.weight, m.sum) }

// Answer is a mood at a moment or for a whole piece, or the reason why there is none.
type Answer struct {
	Time      float64
	Mood      Mood
	Quadrants [4]float32     // the probability of each
	Evidence  []sdk.Evidence // only for notes, and valid until the next answer
	Abstain   string
	Level     float64 // of a moment of sound, in decibels below full scale
}

// The reasons to abstain.
const (
	Silence  = "silence"
	tooFew   = "too few notes"
	tooShort = "less than half a second of sound"
)

// A head is one kind of rating. A network gives a valence and an arousal for each.
const (
	momentHead = iota // given while listening
	wholeHead         // given afterwards
	heads
	outputs = 2 * heads
)

func moodOf(row []float32, head int) Mood { return Mood{float64(row[2*head]), float64(row[2*head+1])} }

// scale turns a head's output into an answer.
type scale struct {
	Stretch, Shift Mood
	Softness       Mood // a value of this size has the right sign at odds of e to 1
}

func (s *scale) answer(time float64, raw Mood) Answer {
	a := Answer{Time: time}
	var positive Mood
	for axis := range raw {
		a.Mood[axis] = min(max(raw[axis]*s.Stretch[axis]+s.Shift[axis], -1), 1)
		positive[axis] = logistic(a.Mood[axis] / s.Softness[axis])
	}
	v, e := float32(positive[Valence]), float32(positive[Arousal])
	a.Quadrants = [4]float32{v * e, (1 - v) * e, (1 - v) * (1 - e), v * (1 - e)}
	return a
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
