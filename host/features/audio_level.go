package features

import "math"

// Level is a recording's loudness and dynamics.
const Level ID = "level@1"

// The columns of [Level] that say how much sound there is, and how loud.
const (
	LevelSeconds = 0
	LevelMean    = 2
)

var levelFeature = Feature{
	ID:     Level,
	Medium: Audio,
	Doc: "The seconds of sound above -70 dB, and their share of the time. For that sound, in decibels: its mean " +
		"power relative to a full-scale sine, the peak's height above that, the standard deviation, and the mean " +
		"rise and fall in 20 ms. Last, the share of it that is over 10 dB below the mean.",
	Columns:      []string{"seconds", "sounding", "mean", "crest", "spread", "rise", "fall", "quiet"},
	needs:        []*Feature{&bandsFeature},
	audioMeasure: func() audioMeasure { return &levelMeasure{previous: soundingLevel} },
}

type levelMeasure struct {
	rows, power, peak float64
	levels            moments
	changes           [2]moments
	histogram         [-soundingLevel + 10]int32 // of levels, by the decibel
	previous          float32
}

func (m *levelMeasure) push(values []float32) {
	row := bandsRow(values)
	level := max(row.level(), soundingLevel)
	change := level - m.previous
	m.rows, m.previous = m.rows+1, level
	if row.weight() == 0 {
		return
	}
	m.power, m.peak = m.power+row.weight()*row.weight(), max(m.peak, row.weight())
	m.levels.add(float64(level))
	const limit = 20 // so that a start from digital silence counts as any sharp attack does
	addEach(m.changes[:], 1, min(max(change, 0), limit), min(max(-change, 0), limit))
	m.histogram[min(int(level-soundingLevel), len(m.histogram)-1)]++
}

func (m *levelMeasure) read(row []float32) {
	count := m.levels.count
	if count == 0 {
		row[LevelMean] = MelSilence
		return
	}
	mean, quiet := 10*math.Log10(m.power/count), 0.0
	for i, rows := range m.histogram {
		quiet += float64(rows) * min(max(mean-10-float64(i+soundingLevel), 0), 1)
	}
	copy(row, []float32{
		float32(count / MelRate), share(count, m.rows), float32(mean), float32(20*math.Log10(m.peak) - mean),
		m.levels.stdDev(), m.changes[0].mean(), m.changes[1].mean(), share(quiet, count),
	})
}

func (m *levelMeasure) reset() { *m = levelMeasure{previous: m.previous} }
