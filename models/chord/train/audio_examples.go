package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// kindShares is how often each kind of clip is drawn. Single chords and noises are short.
var kindShares = [clipKinds]float64{
	songClip: 26, guitarClip: 11, strumClip: 9, exerciseClip: 5, singleClip: 11, noHarmonyClip: 3,
	recordedClip: 25, noiseClip: 9, voiceClip: 2,
}

const exampleRows = 20 * features.SemitoneRate

// A clipSet draws clips of each kind in proportion to their length.
type clipSet struct {
	clips      [clipKinds][]*clip
	cumulative [clipKinds][]float64
}

func newClipSet(clips []*clip) *clipSet {
	s := &clipSet{}
	var sums [clipKinds]float64
	for _, c := range clips {
		if c.spectra.Len() >= 2*inputs.RowsPerStep {
			sums[c.kind] += max(c.seconds(), singleSeconds)
			s.clips[c.kind] = append(s.clips[c.kind], c)
			s.cumulative[c.kind] = append(s.cumulative[c.kind], sums[c.kind])
		}
	}
	return s
}

// of returns a clip of a kind, or nil if there is none.
func (s *clipSet) of(kind clipKind, rng *rand.Rand) *clip {
	sums := s.cumulative[kind]
	if len(sums) == 0 {
		return nil
	}
	return s.clips[kind][sort.SearchFloat64s(sums, rng.Float64()*sums[len(sums)-1])]
}

func (s *clipSet) draw(rng *rand.Rand) *clip {
	for {
		kind := clipKind(rng.IntN(int(clipKinds)))
		if rng.Float64()*slices.Max(kindShares[:]) < kindShares[kind] && len(s.clips[kind]) > 0 {
			return s.of(kind, rng)
		}
	}
}

// A spectrumReader reads a clip's rows from some place, at another pace and pitch, and through a random filter.
type spectrumReader struct {
	*clip
	first, pace float64
	shift       int
	gains       [features.SemitoneCount]float32
}

func newSpectrumReader(c *clip, rng *rand.Rand) *spectrumReader {
	r := &spectrumReader{clip: c, pace: pick(rng, 1, augment.LogUniform(rng, 0.75, 1.3)), shift: rng.IntN(7) - 3}
	if spare := float64(c.spectra.Len()) - exampleRows*r.pace; spare > 0 {
		r.first = min(max(augment.Uniform(rng, -0.2, 1.2)*spare, 0), spare)
	}
	tilt, ripple, resonance := augment.Uniform(rng, -10, 10), augment.Uniform(rng, 0, 5), augment.Uniform(rng, 0, 3)
	phase, period := augment.Uniform(rng, 0, 2*math.Pi), augment.Uniform(rng, 2, 12)
	for i := range r.gains {
		decibels := tilt*(float64(i)/features.SemitoneCount-0.5) + ripple*math.Sin(phase+float64(i)/period)
		r.gains[i] = float32(math.Pow(10, (decibels+resonance*rng.NormFloat64())/20))
	}
	return r
}

func (r *spectrumReader) place(row int) int { return int(r.first + float64(row)*r.pace) }

// read writes a row. The clip is looped.
func (r *spectrumReader) read(dst []float32, row int) {
	clear(dst)
	copy(dst[max(r.shift, 0):], r.spectra.Row(r.place(row) % r.spectra.Len())[max(-r.shift, 0):])
	kernel.Mul(dst, dst, r.gains[:])
}

// level is the root mean square of some of its rows.
func (r *spectrumReader) level() float64 {
	const every = 5
	var row [features.SemitoneCount]float32
	sum := 1e-12
	for i := 0; i < exampleRows; i += every {
		r.read(row[:], i)
		sum += float64(kernel.Dot(row[:], row[:]))
	}
	return math.Sqrt(sum * every / exampleRows)
}

// interference returns a singer in any key or a noise to add to a clip, or nil.
func (s *clipSet) interference(to *spectrumReader, rng *rand.Rand) *spectrumReader {
	kind, decibels := noiseClip, augment.Uniform(rng, -30, -6)
	if rng.IntN(2) == 0 && to.kind != singleClip {
		kind, decibels = voiceClip, augment.Uniform(rng, -15, 3)
	}
	c := s.of(kind, rng)
	if c == nil || rng.IntN(3) > 0 {
		return nil
	}
	r := newSpectrumReader(c, rng)
	kernel.Affine(r.gains[:], float32(math.Pow(10, decibels/20)*to.level()/r.level()), r.gains[:], 0)
	return r
}

// examples returns two examples of sound.
func (s *clipSet) examples(lookAhead bool, rng *rand.Rand) []*example {
	return []*example{s.example(s.draw(rng), lookAhead, rng), s.example(s.draw(rng), lookAhead, rng)}
}

func (s *clipSet) example(c *clip, lookAhead bool, rng *rand.Rand) *example {
	r, extractor, e := newSpectrumReader(c, rng), inputs.NewAudioExtractor(lookAhead), &example{}
	other := s.interference(r, rng)
	var row, added [features.SemitoneCount]float32
	for i := 0; i < exampleRows && r.place(i) < c.spectra.Len(); i++ {
		r.read(row[:], i)
		if other != nil { // powers add
			other.read(added[:], i)
			kernel.Mul(row[:], row[:], row[:])
			kernel.Mul(added[:], added[:], added[:])
			kernel.Add(row[:], row[:], added[:])
			kernel.Sqrt(row[:], row[:])
		}
		if !extractor.Add(c.spectra.Times[r.place(i)], row[:]) {
			continue
		}
		time := extractor.Last().Time + inputs.AudioStepSeconds/2
		e.addClipTargets(c, c.labelTime(time), c.semitones+r.shift)
	}
	e.Sequence = extractor.Sequence
	for t, family := range e.families {
		if family != nil {
			e.chords[t] = nn.Ignore
		}
	}
	return e
}

// singleWeight makes up for the few steps of a single chord.
const singleWeight = 2

func (e *example) addClipTargets(c *clip, time float64, semitones int) {
	chord, bass, key := c.targets(time, semitones, audioVocabulary)
	var family []int
	if _, rest := c.rests.at(time); rest {
		chord, bass, key = audioVocabulary.ClassOf(music.Chord{}), nn.Ignore, nn.Ignore
	} else if c.triadsOnly && chord != nn.Ignore {
		triad := audioVocabulary.ChordAt(chord)
		if triad.Quality == music.Major || triad.Quality == music.Minor {
			bass, family = nn.Ignore, audioVocabulary.Family(triad)
		}
	}
	weight := 1.0
	if c.kind == singleClip {
		weight = singleWeight
	}
	e.addTargets(chord, bass, key, weight)
	e.addChange()
	e.textures, e.families = append(e.textures, nn.Ignore), append(e.families, family)
}
