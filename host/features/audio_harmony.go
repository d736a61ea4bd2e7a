package features

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
)

// The measures of a recording's pitches.
const (
	Tonality ID = "tonality@1"
	Harmony  ID = "harmony@1"
	Contour  ID = "contour@1"
)

var tonalityFeature = Feature{
	ID:     Tonality,
	Medium: Audio,
	Doc: "The key whose Krumhansl-Kessler profile correlates best with the pitch classes: its tonic (0 is C), 1 if " +
		"it is minor, and the correlation. Then the best major key's lead over the best minor key, and each pitch " +
		"class's share of the steady partials.",
	Columns:      slices.Concat([]string{"tonic", "minor", "fit", "major_lead"}, classColumns),
	needs:        []*Feature{&semitonesFeature},
	audioMeasure: func() audioMeasure { return &tonalityMeasure{} },
}

// partialFinder tells steady partials from noise: they stand above the neighbouring pitches, and they last.
type partialFinder struct{ previous, steady [SemitoneCount]float32 }

// find returns the pitch classes of the steady partials in a row of [Semitones], and their sum.
func (f *partialFinder) find(amplitudes []float32) (classes [12]float32, sum float32) {
	for i, amplitude := range amplitudes {
		peak := amplitude - (amplitudes[max(i-1, 0)]+amplitudes[min(i+1, SemitoneCount-1)])/2
		f.steady[i] = min(max(peak, 0), 2*f.previous[i])
		classes[(SemitoneLowest+i)%12] += f.steady[i]
		sum += f.steady[i]
	}
	copy(f.previous[:], amplitudes)
	return classes, sum * flag(sum > 1e-4)
}

type tonalityMeasure struct {
	partials partialFinder
	classes  [12]float64
}

func (m *tonalityMeasure) push(row []float32) {
	classes, sum := m.partials.find(row)
	for class, amplitude := range classes {
		m.classes[class] += float64(amplitude * flag(sum > 0))
	}
}

var probeToneTemplates = music.KrumhanslKessler.Standardised().Templates()

func (m *tonalityMeasure) read(row []float32) {
	fits := probeToneTemplates.Correlations(m.classes)
	major, minor := slices.Max(fits[:12]), slices.Max(fits[12:])
	key := music.KeyAt(slices.Index(fits[:], max(major, minor)))
	copy(row, []float32{float32(key.Tonic), flag(key.Minor), float32(fits[key.Index()]), float32(major - minor)})
	putNormalised(row[4:], m.classes[:])
}

func (m *tonalityMeasure) reset() { clear(m.classes[:]) }

var harmonyFeature = Feature{
	ID:     Harmony,
	Medium: Audio,
	Doc: "The share of the spectrum's peaks that are steady partials, their effective number, their mean pitch and " +
		"its width in semitones, the change of their pitch classes in 0.2 s (a cosine distance), and the share in " +
		"the best triad, with standard deviations. Then how far that triad is clearly major or minor, the roughness " +
		"of peaks one and two semitones apart, and the share of each interval among pairs of pitch classes.",
	Columns: append(withSpreads("steady", "partials", "pitch", "width", "change", "triad"), "major", "minor",
		"roughness_1", "roughness_2", "semitones", "tones", "minor_3rds", "major_3rds", "fifths", "tritones"),
	needs:        []*Feature{&semitonesFeature},
	audioMeasure: func() audioMeasure { return &harmonyMeasure{} },
}

type harmonyMeasure struct {
	partials  partialFinder
	recent    [SemitoneRate / 5][12]float32 // pitch classes' shares, the newest first
	shape     [6]moments
	colour    [4]moments
	intervals [6]float64
}

func (m *harmonyMeasure) push(row []float32) {
	classes, steady := m.partials.find(row)
	normalise(classes[:])
	earlier := m.recent[len(m.recent)-1]
	copy(m.recent[1:], m.recent[:])
	m.recent[0] = classes
	if steady == 0 {
		return
	}
	var pitches moments
	var sum float32
	for i, amplitude := range row {
		sum += amplitude
		pitches.addWeighted(float64(SemitoneLowest+i), float64(m.partials.steady[i]))
	}
	const lowestRough = 51 - SemitoneLowest // lower partials are not resolved
	power, partials := dotOf(row, row), m.partials.steady[:]
	weight := math.Sqrt(float64(power))
	triad, third := bestTriad(&classes)
	addEach(m.shape[:], weight, steady/sum, steady*steady/dotOf(partials, partials), pitches.mean(), pitches.stdDev(),
		cosineDistance(classes[:], earlier[:]), triad)
	addEach(m.colour[:], weight, max(third, 0), max(-third, 0),
		dotOf(row[lowestRough+1:], row[lowestRough:])/power, dotOf(row[lowestRough+2:], row[lowestRough:])/power)
	for low := range classes {
		for high := range low {
			m.intervals[min(low-high, 12-low+high)-1] += weight * float64(classes[low]*classes[high])
		}
	}
}

// bestTriad returns the largest share in a triad, and how clear its third is: from -1, minor, to 1, major.
func bestTriad(classes *[12]float32) (best, third float32) {
	for root, amount := range classes {
		major, minor := classes[(root+4)%12], classes[(root+3)%12]
		if fit := amount + max(major, minor) + classes[(root+7)%12]; fit > best {
			best, third = fit, clamp(8*(major-minor), 1)
		}
	}
	return best, third
}

// dotOf takes as much of y as x is long.
func dotOf(x, y []float32) (sum float32) {
	for i, value := range x {
		sum += value * y[i]
	}
	return sum
}

// cosineDistance is 1 if either vector is 0.
func cosineDistance(x, y []float32) float32 {
	return max(1-share(float64(dotOf(x, y)), math.Sqrt(float64(dotOf(x, x)*dotOf(y, y)))), 0)
}

func (m *harmonyMeasure) read(row []float32) {
	putNormalised(putMeans(putSpreads(row, m.shape[:]), m.colour[:]), m.intervals[:])
}

func (m *harmonyMeasure) reset() { *m = harmonyMeasure{partials: m.partials, recent: m.recent} }

var contourFeature = Feature{
	ID:     Contour,
	Medium: Audio,
	Doc: "From f0: the share of the sound that is voiced, and its periodicity; the pitch of the voiced sound; each " +
		"with its standard deviation. Then the shares of voiced sound whose pitch, over 50 ms, is held (within " +
		"0.15 semitones), wavers (within 0.5), rises, falls, or leaps (over 3).",
	Columns: []string{"voiced", "periodicity", "periodicity_spread", "pitch", "pitch_spread",
		"held", "wavering", "rising", "falling", "leaping"},
	needs:        []*Feature{&f0Feature},
	audioMeasure: func() audioMeasure { return &contourMeasure{} },
}

type contourMeasure struct {
	recent                     [F0Rate / 20]F0Row // the newest first
	voiced, periodicity, pitch [1]moments
	moves                      [5]moments
}

func (m *contourMeasure) push(values []float32) {
	row, earlier := F0At(&Series{Width: len(values), Values: values}, 0), m.recent[len(m.recent)-1]
	copy(m.recent[1:], m.recent[:])
	m.recent[0] = row
	weight := float64(amplitudeOf(row.Level))
	addEach(m.voiced[:], weight, flag(row.Voiced))
	addEach(m.periodicity[:], weight, row.Periodicity)
	if !row.Voiced {
		return
	}
	addEach(m.pitch[:], weight, row.Pitch)
	if earlier.Voiced {
		move := row.Pitch - earlier.Pitch
		size := abs(move)
		glides := size >= 0.5 && size <= 3
		addEach(m.moves[:], weight, flag(size < 0.15), flag(size >= 0.15 && size < 0.5),
			flag(glides && move > 0), flag(glides && move < 0), flag(size > 3))
	}
}

func (m *contourMeasure) read(row []float32) {
	putMeans(putSpreads(putSpreads(putMeans(row, m.voiced[:]), m.periodicity[:]), m.pitch[:]), m.moves[:])
}

func (m *contourMeasure) reset() { *m = contourMeasure{recent: m.recent} }
