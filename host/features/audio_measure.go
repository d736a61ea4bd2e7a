package features

import (
	"cmp"
	"math"
)

// An audioMeasure accumulates statistics of the rows of the one stream that its Feature needs.
type audioMeasure interface {
	push(row []float32)
	// read fills a zeroed row. It must not alter later values.
	read(row []float32)
	// reset starts a new window. The latest rows carry over, for changes and periods that reach back into them.
	reset()
}

// audioSampler reads an audio measure on a cadence. A row includes the sound up to its own time.
type audioSampler struct {
	cadence Cadence
	measure audioMeasure
	ticks   int // timed rows given so far
}

func newAudioSampler(cadence Cadence, measure audioMeasure) *audioSampler {
	if !cadence.AtEnd {
		cadence.Every = cmp.Or(cadence.Every, 0.1)
	}
	return &audioSampler{cadence: cadence, measure: measure}
}

func (s *audioSampler) extract(block *Block, needs []*Series, out *Series) {
	const rounding = 1e-9 // of the multiples of a cadence
	for time, row := range needs[0].Rows() {
		s.tickUntil(time-rounding, out)
		s.measure.push(row)
	}
	s.tickUntil(block.Time, out)
	if block.End && (!s.cadence.Window || s.ticks == 0 || block.Time > float64(s.ticks)*s.cadence.Every) {
		s.measure.read(out.grow(block.Time))
	}
}

func (s *audioSampler) tickUntil(time float64, out *Series) {
	for s.cadence.Every > 0 && float64(s.ticks+1)*s.cadence.Every <= time {
		s.ticks++
		s.measure.read(out.grow(float64(s.ticks) * s.cadence.Every))
		if s.cadence.Window {
			s.measure.reset()
		}
	}
}

const (
	measuredBands = 56  // of Mel: up to about 7 kHz, which the usual codecs and sample rates keep
	bandRange     = 60  // decibels kept below a row's strongest band
	soundingLevel = -70 // a row that is no louder is silent
)

// bandsFeature prepares the rows of Mel for the measures. See [bandsRow].
var bandsFeature = Feature{
	ID:      "bands",
	Columns: make([]string, 2+3*measuredBands),
	needs:   []*Feature{&melFeature},
	stream:  func(Settings) extractor { return &bandsExtractor{} },
}

// bandsRow is a row of bandsFeature.
type bandsRow []float32

// level is in decibels relative to a full-scale sine.
func (r bandsRow) level() float32 { return r[0] }

// weight is the amplitude, or 0 in silence. Means are weighted by it, so that rests and a room's noise hardly count.
func (r bandsRow) weight() float64 { return float64(r[1]) }

// decibels is each band's power density, within bandRange of the strongest.
func (r bandsRow) decibels() []float32 { return r[2:][:measuredBands] }

// amplitudes is each band's amplitude density, or 0 below that range.
func (r bandsRow) amplitudes() []float32 { return r[2+measuredBands:][:measuredBands] }

// rises is each band's gain in decibels since the row before, or 0 where it fell.
func (r bandsRow) rises() []float32 { return r[2+2*measuredBands:] }

// bandCentres and bandWidths are in hertz.
var bandCentres, bandWidths = func() (centres, widths [measuredBands]float32) {
	for band := range centres {
		centres[band], widths[band] = float32(MelFrequency(band)), float32(MelFrequency(band+1)-MelFrequency(band-1))/2
	}
	return centres, widths
}()

type bandsExtractor struct {
	previous [measuredBands]float32
	started  bool
}

func (e *bandsExtractor) extract(_ *Block, needs []*Series, out *Series) {
	const fullScale = melWindow * melWindow * 3 / 32 // a sine's power over all bins, by Parseval's theorem
	for time, mel := range needs[0].Rows() {
		row, strongest := bandsRow(out.grow(time)), float32(MelSilence)
		for _, value := range mel[:measuredBands] {
			strongest = max(strongest, value)
		}
		floor, power := strongest-bandRange, float32(0)
		for band, value := range mel[:measuredBands] {
			amplitude := flag(value > floor) * float32(math.Exp(float64(value)*(math.Ln10/20)))
			row.decibels()[band], row.amplitudes()[band] = max(value, floor), amplitude
			power += amplitude * amplitude * bandWidths[band]
		}
		row[0] = decibels(power / fullScale)
		if row.level() > soundingLevel {
			row[1] = float32(math.Sqrt(float64(power / fullScale)))
			for band, value := range row.decibels() {
				row.rises()[band] = flag(e.started) * max(value-max(e.previous[band], floor), 0)
			}
		}
		e.previous, e.started = [measuredBands]float32(row.decibels()), true
	}
}

// withSpreads names the columns that putSpreads fills.
func withSpreads(names ...string) []string {
	columns := names[:len(names):len(names)]
	for _, name := range names {
		columns = append(columns, name+"_spread")
	}
	return columns
}

// putMeans writes each mean, and returns the rest of the row.
func putMeans(row []float32, all []moments) []float32 {
	for i := range all {
		row[i] = all[i].mean()
	}
	return row[len(all):]
}

// putSpreads writes each mean and then each standard deviation, and returns the rest of the row.
func putSpreads(row []float32, all []moments) []float32 {
	row = putMeans(row, all)
	for i := range all {
		row[i] = all[i].stdDev()
	}
	return row[len(all):]
}

// addEach adds a value to each of the moments.
func addEach(all []moments, weight float64, values ...float32) {
	for i, value := range values {
		all[i].addWeighted(float64(value), weight)
	}
}

func meanOf(values []float32) (mean float32) {
	for _, value := range values {
		mean += value
	}
	return mean / float32(len(values))
}
