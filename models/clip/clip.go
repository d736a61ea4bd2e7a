// Package clip describes some seconds of sound by the host's audio measures, and learns from such descriptions.
//
// The measures come for each half second, as a [Window]. [Describe] pools some windows into one vector, and a
// [Regressor] maps that to labels or ratings. Stored weights depend on the order of the vector's elements.
package clip

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// WindowSeconds is the length of a window.
const WindowSeconds = 0.5

// Length is the most windows that are described together.
const Length = 20

// A plugin asks for these measures on this cadence.
var (
	Measures = []features.ID{
		features.Level, features.MFCC, features.Spectrum, features.Onsets,
		features.Modulation, features.Tonality, features.Harmony, features.Contour,
	}
	Cadence = features.Cadence{Every: WindowSeconds, Window: true}
)

// columns names the values of a window as "measure.column", and sources says where each lies in its measure's rows.
// The window's length is left out, and so is whatever only says which key the music is in.
var columns, sources = func() (names []string, sources [][]int) {
	for _, id := range Measures {
		feature, _ := features.Lookup(id) // it exists
		var kept []int
		for i, column := range feature.Columns {
			if column != "seconds" && column != "tonic" && column[:1] != strings.ToUpper(column[:1]) {
				names, kept = append(names, id.Name()+"."+column), append(kept, i)
			}
		}
		sources = append(sources, kept)
	}
	return names, sources
}()

// Width is the size of a description: the mean of each value over the windows, and then its standard deviation.
var Width = 2 * len(columns)

// Level is the place in a description of the only element that depends on the gain. It is in decibels.
var Level = column("level.mean")

func column(name string) int {
	i := slices.Index(columns, name)
	if i < 0 {
		panic("clip: there is no column " + name)
	}
	return i
}

// A Window holds the measures of half a second, or of what is left at the end of a piece.
type Window struct {
	Time    float64 // of its end
	Seconds float32 // of sound, which is 0 in silence
	Values  []float32
}

// Windows yields the rows of a frame, given the function that finds its features.
func Windows(find func(features.ID) *features.Series) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		levels := find(features.Level)
		for i, time := range levels.Times {
			w := Window{time, levels.Row(i)[features.LevelSeconds], make([]float32, 0, len(columns))}
			for k, id := range Measures {
				row := find(id).Row(i)
				for _, source := range sources[k] {
					w.Values = append(w.Values, row[source])
				}
			}
			if !yield(w) {
				return
			}
		}
	}
}

// Extract computes the measures of a whole recording, and any other features. It returns the function that finds them.
func Extract(samples []float32, others ...features.ID) func(features.ID) *features.Series {
	pipeline, all := features.NewPipeline(features.Settings{}), map[features.ID]*features.Series{}
	for _, id := range slices.Concat(Measures, others) {
		all[id], _ = pipeline.Request(id, Cadence) // one that does not exist is nil
	}
	pipeline.Feed(&features.Block{Samples: samples, Time: float64(len(samples)) / music.SampleRate, End: true})
	return func(id features.ID) *features.Series { return all[id] }
}

// Seconds returns the length of the sound in some windows.
func Seconds(windows []Window) (seconds float32) {
	for _, w := range windows {
		seconds += w.Seconds
	}
	return seconds
}

// Describe pools some windows, which must not all be silent. Each counts by its length of sound and its amplitude.
func Describe(windows []Window) []float32 {
	description, difference := make([]float32, Width), make([]float32, len(columns))
	mean, spread := description[:len(columns)], description[len(columns):]
	weights := make([]float32, len(windows))
	for i, w := range windows {
		weights[i] = w.Seconds * float32(math.Pow(10, float64(w.Values[Level])/20))
	}
	kernel.Affine(weights, 1/kernel.Sum(weights), weights, 0)
	for i, w := range windows {
		kernel.AddScaled(mean, weights[i], w.Values)
	}
	for i, w := range windows {
		copy(difference, w.Values)
		kernel.AddScaled(difference, -1, mean)
		kernel.Mul(difference, difference, difference)
		kernel.AddScaled(spread, weights[i], difference)
	}
	kernel.Sqrt(spread, spread)
	return description
}

// Segments cuts a recording into runs of [Length] windows as they come. The last run is longer, so that none is short.
type Segments struct{ waiting []Window }

// Add takes the next window. It returns a segment if one is complete and has sound, and otherwise nil.
func (s *Segments) Add(w Window) []Window {
	if w.Seconds > 0 || len(s.waiting) > 0 {
		s.waiting = append(s.waiting, w)
	}
	if len(s.waiting) < Length*3/2 {
		return nil
	}
	segment := s.waiting[:Length]
	s.waiting = s.waiting[Length:]
	return sounding(segment)
}

// Rest returns the last segment so far, or nil if it has no sound.
func (s *Segments) Rest() []Window { return sounding(s.waiting) }

// Split returns the segments of a whole recording.
func Split(windows []Window) (all [][]Window) {
	var s Segments
	for _, w := range windows {
		all = append(all, s.Add(w))
	}
	return slices.DeleteFunc(append(all, s.Rest()), func(segment []Window) bool { return segment == nil })
}

func sounding(windows []Window) []Window {
	if Seconds(windows) == 0 {
		return nil
	}
	return windows
}

// Recent holds the latest windows since the last silence of a second and a half.
type Recent struct {
	Windows []Window
	silent  int
}

// Add takes the next window, and keeps at most so many.
func (r *Recent) Add(w Window, most int) {
	const resetWindows = 3
	r.silent++
	if w.Seconds > 0 {
		r.silent = 0
	}
	r.Windows = append(r.Windows[max(len(r.Windows)+1-most, 0):], w)
	if r.silent >= min(resetWindows, len(r.Windows)) {
		r.Windows = nil
	}
}

// SameTimbre reports whether two descriptions have the same spectral envelope, within what lossy coding changes.
func SameTimbre(a, b []float32) bool {
	const coefficients, maxChange = 12, 1
	var change float32
	for i := firstCoefficient; i < firstCoefficient+coefficients; i++ {
		change += max(a[i]-b[i], b[i]-a[i])
	}
	return change/coefficients < maxChange
}

var firstCoefficient = column("mfcc.c1")
