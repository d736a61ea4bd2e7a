package features

import (
	"fmt"
	"math"
	"slices"
)

// The measures of a recording's timbre.
const (
	MFCC     ID = "mfcc@1"
	Spectrum ID = "spectrum@1"
)

const (
	coefficients = 19
	groupBands   = 8
	bandGroups   = measuredBands / groupBands
)

var mfccFeature = Feature{
	ID:     MFCC,
	Medium: Audio,
	Doc: "Mel-frequency cepstral coefficients 1 to 19, their means and then their standard deviations: the " +
		"orthonormal DCT-II of the 56 lowest bands of mel, each kept within 60 dB of the strongest.",
	Columns:      withSpreads(numbered("c%d", coefficients, func(i int) int { return i + 1 })...),
	needs:        []*Feature{&bandsFeature},
	audioMeasure: func() audioMeasure { return &mfccMeasure{} },
}

var spectrumFeature = Feature{
	ID:     Spectrum,
	Medium: Audio,
	Doc: "The spectrum up to 7 kHz: its centroid, bandwidth and 85% roll-off in hertz, and its flatness and flux " +
		"in decibels, with their standard deviations. Then, for seven ranges that are named by their centres, the " +
		"flux, the contrast between neighbouring bands, and the standard deviation of the level, in decibels.",
	Columns: slices.Concat(withSpreads("centroid", "bandwidth", "rolloff", "flatness", "flux"),
		groupColumns("flux"), groupColumns("contrast"), groupColumns("spread")),
	needs:        []*Feature{&bandsFeature},
	audioMeasure: func() audioMeasure { return &spectrumMeasure{} },
}

func numbered(format string, count int, number func(i int) int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf(format, number(i)))
	}
	return names
}

func groupColumns(name string) []string {
	return numbered(name+"_%dHz", bandGroups, func(group int) int {
		return 100 * int(meanOf(bandCentres[group*groupBands:][:groupBands])/100+0.5)
	})
}

var cosines = func() (basis [coefficients][measuredBands]float32) {
	for k := range basis {
		for band := range basis[k] {
			angle := math.Pi * float64(k+1) * (float64(band) + 0.5) / measuredBands
			basis[k][band] = float32(math.Sqrt(2.0/measuredBands) * math.Cos(angle))
		}
	}
	return basis
}()

type mfccMeasure [coefficients]moments

func (m *mfccMeasure) push(values []float32) {
	row := bandsRow(values)
	for k := range m {
		var sum float32
		for band, value := range row.decibels() {
			sum += value * cosines[k][band]
		}
		m[k].addWeighted(float64(sum), row.weight())
	}
}

func (m *mfccMeasure) read(row []float32) { putSpreads(row, m[:]) }
func (m *mfccMeasure) reset()             { *m = mfccMeasure{} }

type spectrumMeasure struct {
	shape                  [5]moments
	flux, contrast, levels [bandGroups]moments
}

func (m *spectrumMeasure) push(values []float32) {
	row := bandsRow(values)
	weight := row.weight()
	if weight == 0 {
		return
	}
	var hertz moments
	var power float32
	for band, amplitude := range row.amplitudes() {
		hertz.addWeighted(float64(bandCentres[band]), float64(amplitude*bandWidths[band]))
		power += amplitude * amplitude / measuredBands
	}
	rolloff, rest := 0, 0.85*float32(hertz.count)
	for ; rolloff < measuredBands-1 && rest > row.amplitudes()[rolloff]*bandWidths[rolloff]; rolloff++ {
		rest -= row.amplitudes()[rolloff] * bandWidths[rolloff]
	}
	addEach(m.shape[:], weight, hertz.mean(), hertz.stdDev(), bandCentres[rolloff],
		meanOf(row.decibels())-decibels(power), meanOf(row.rises()))
	for group := range bandGroups {
		bands, contrast := row.decibels()[group*groupBands:][:groupBands], float32(0)
		for i := range groupBands - 1 {
			contrast += abs(bands[i+1]-bands[i]) / (groupBands - 1)
		}
		m.flux[group].addWeighted(float64(meanOf(row.rises()[group*groupBands:][:groupBands])), weight)
		m.contrast[group].addWeighted(float64(contrast), weight)
		m.levels[group].addWeighted(float64(meanOf(bands)), weight)
	}
}

func (m *spectrumMeasure) read(row []float32) {
	row = putMeans(putMeans(putSpreads(row, m.shape[:]), m.flux[:]), m.contrast[:])
	for group := range row {
		row[group] = m.levels[group].stdDev()
	}
}

func (m *spectrumMeasure) reset() { *m = spectrumMeasure{} }
