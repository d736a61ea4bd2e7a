package features

import (
	"math"
	"slices"
)

// The measures of a recording's rhythm.
const (
	Onsets     ID = "onsets@1"
	Modulation ID = "modulation@1"
)

var onsetsFeature = Feature{
	ID:     Onsets,
	Medium: Audio,
	Doc: "Onsets a second, which are peaks of the spectral flux, and their mean height in decibels. Then the tempo " +
		"in beats a minute, from the flux's autocorrelation, or 0 if nothing repeats; that autocorrelation at the " +
		"tempo and at twice the tempo; and its highest value in four ranges of period.",
	Columns: []string{"onsets_per_second", "onset_strength", "bpm", "clarity", "subdivision",
		"period_to_250ms", "period_to_500ms", "period_to_1s", "period_to_2s"},
	needs:        []*Feature{&bandsFeature},
	audioMeasure: func() audioMeasure { return &onsetsMeasure{} },
}

const fluxLags = 4 * MelRate

type onsetsMeasure struct {
	fluxHistory
	correlation [fluxLags]float64
	rows        float64
	onsets      moments
}

// fluxHistory is what outlasts a window.
type fluxHistory struct {
	flux       [fluxLags]float32 // smoothed, and less its moving average; the newest first
	raw        [3]float32        // the latest flux, the newest first
	mean, mass float32           // of the moving average
	peak       float32           // the recent level's height above silence
	sinceOnset int
}

func (m *onsetsMeasure) push(values []float32) {
	const (
		minHeight, minRatio = 1, 1.5 // of an onset over the average flux, in decibels and as a factor
		minGap              = 3      // rows between onsets
		peakRange, peakFall = 30, 0.05
	)
	row := bandsRow(values)
	height := row.level() - soundingLevel
	m.peak = max(m.peak-peakFall, height)
	flux := meanOf(row.rises()) * flag(height > m.peak-peakRange)
	m.rows, m.sinceOnset = m.rows+1, m.sinceOnset+1
	m.raw = [...]float32{flux, m.raw[0], m.raw[1]}
	if top := m.raw[1]; top > flux && top >= m.raw[2] && top > max(m.mean+minHeight, minRatio*m.mean) &&
		m.sinceOnset >= minGap {
		m.onsets.add(float64(top))
		m.sinceOnset = 0
	}
	m.mass = m.mass*(1-1.0/MelRate) + 1
	m.mean += (flux - m.mean) / m.mass
	m.mean *= flag(m.mean > 1e-6) // so that it does not become denormal
	copy(m.flux[1:], m.flux[:])
	m.flux[0] = (m.raw[0]+2*m.raw[1]+m.raw[2])/4 - m.mean
	for lag, earlier := range m.flux {
		m.correlation[lag] += float64(m.flux[0] * earlier)
	}
}

// at interpolates the normalised autocorrelation. The offset makes that of a steady sound 0.
func (m *onsetsMeasure) at(lag float64) float64 {
	whole, part := math.Modf(lag)
	i := int(whole)
	return ((1-part)*m.correlation[i] + part*m.correlation[i+1]) / (m.correlation[0] + 0.01*m.rows + 1e-9)
}

func (m *onsetsMeasure) read(row []float32) {
	row[0], row[1] = share(m.onsets.count*MelRate, m.rows), m.onsets.mean()
	if bpm := m.tempo(); bpm > 0 {
		period := 60 * MelRate / bpm
		row[2], row[3], row[4] = float32(bpm), float32(min(m.at(period), 1)), float32(min(m.at(period/2), 1))
	}
	for i, last := 0, MelRate/4.0; i < 4; i, last = i+1, 2*last {
		for lag := int(last / 2); lag <= int(last); lag++ {
			row[5+i] = max(row[5+i], float32(min(m.at(float64(lag)), 1)))
		}
	}
}

// tempo scores each tempo by the autocorrelation at up to four multiples of its period and at half of it, under a
// log-normal prior around 120 beats a minute.
func (m *onsetsMeasure) tempo() (bpm float64) {
	const slowest, fastest, minScore = 40, 240, 0.08
	best := minScore
	for candidate := float64(slowest); candidate <= fastest; candidate += 0.5 {
		period := 60 * MelRate / candidate
		sum, count := m.at(period/2), 1.0
		for ; count <= 4 && count*period < fluxLags-1; count++ {
			sum += m.at(count * period)
		}
		octaves := math.Log2(candidate / 120)
		if score := sum / count * math.Exp(-octaves*octaves/2); score > best && m.at(period) > 0 {
			best, bpm = score, candidate
		}
	}
	return bpm
}

func (m *onsetsMeasure) reset() { *m = onsetsMeasure{fluxHistory: m.fluxHistory} }

var modulationFeature = Feature{
	ID:     Modulation,
	Medium: Audio,
	Doc: "How much the level of the bass (to 200 Hz), the middle (to 1.8 kHz) and the treble wavers at about 1, 2, " +
		"4, 8 and 16 Hz: the root mean square, in decibels, of the difference between two moving averages.",
	Columns:      slices.Concat(rateColumns("bass"), rateColumns("middle"), rateColumns("treble")),
	needs:        []*Feature{&bandsFeature},
	audioMeasure: func() audioMeasure { return &modulationMeasure{} },
}

const modulationRates = 5

func rateColumns(register string) []string {
	return numbered(register+"_%dHz", modulationRates, func(i int) int { return 1 << i })
}

// registerEdges are the bands at which the registers begin and end.
var registerEdges = [...]int{0, 4, 32, measuredBands}

// modulationSteps are those of exponential moving averages whose cut-offs lie an octave apart.
var modulationSteps = func() (steps [modulationRates + 1]float32) {
	for i := range steps {
		steps[i] = float32(1 - math.Exp(-2*math.Pi*math.Exp2(float64(i))/MelRate))
	}
	return steps
}()

type modulationMeasure struct {
	averages [len(registerEdges) - 1][modulationRates + 1][2]float32 // each is applied twice, for a steeper slope
	started  bool
	squares  [(len(registerEdges) - 1) * modulationRates]moments
}

func (m *modulationMeasure) push(values []float32) {
	row := bandsRow(values)
	if row.weight() == 0 {
		return
	}
	for register := range m.averages {
		level := meanOf(row.decibels()[registerEdges[register]:registerEdges[register+1]])
		averages := &m.averages[register]
		for i, step := range modulationSteps {
			step = max(step, flag(!m.started))
			averages[i][0] += step * (level - averages[i][0])
			averages[i][1] += step * (averages[i][0] - averages[i][1])
		}
		for i := range modulationRates {
			difference := float64(averages[i+1][1] - averages[i][1])
			m.squares[register*modulationRates+i].addWeighted(difference*difference, row.weight())
		}
	}
	m.started = true
}

func (m *modulationMeasure) read(row []float32) {
	for i := range row {
		row[i] = float32(math.Sqrt(float64(m.squares[i].mean())))
	}
}

func (m *modulationMeasure) reset() { clear(m.squares[:]) }
