package melody

import (
	"slices"

	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	binsPerSecond = 20
	periodBins    = 2048
)

// A periodicity holds histograms over the lag in seconds: of notes with the same
// pitch, of any notes, and of notes with the same gap. They find the bar and the
// repeat, however many notes a variation has added.
type periodicity struct {
	bins [4][periodBins]float32
	used int
}

var periodDecays = [4]float32{0.8, 0.98, 0.95, 0.9}

// compare reads the histograms at each lag into the memory, and adds the latest note to them.
func (p *periodicity) compare(m *memory) {
	size := m.size
	ages, pitchMatches, gapMatches := m.ages[1:][:size], m.row(samePitch)[:size], m.row(nearGap)[:size]
	out0, out1, out2, out3 := m.row(pitchesLately)[:size], m.row(pitchesOverall)[:size], m.row(onsets)[:size], m.row(gapsLately)[:size]
	for i, age := range ages {
		place := age * binsPerSecond
		bin := int(place)
		if uint(bin) >= periodBins-1 {
			out0[i], out1[i], out2[i], out3[i] = 0, 0, 0, 0
			continue
		}
		high := place - float32(bin)
		low := 1 - high
		exchange := func(bins *[periodBins]float32, weight float32) float32 {
			a, b := bins[bin], bins[bin+1]
			bins[bin], bins[bin+1] = a+weight*low, b+weight*high
			return a*low + b*high
		}
		out0[i] = exchange(&p.bins[0], 0.3*pitchMatches[i])
		out1[i] = exchange(&p.bins[1], 0.05*pitchMatches[i])
		out2[i] = exchange(&p.bins[2], 0.08)
		out3[i] = exchange(&p.bins[3], 0.15*gapMatches[i])
	}
	p.used = min(max(p.used, int(m.ages[size]*binsPerSecond)/lanes*lanes+2*lanes), periodBins)
	p.markUnder(m, underLately, 0)
	p.markUnder(m, underOverall, 1)
	for i, decay := range periodDecays {
		kernel.Affine(p.bins[i][:p.used], decay, p.bins[i][:], trace)
	}
}

// markUnder gives a histogram's peak to the note that was sounding so long ago.
func (p *periodicity) markUnder(m *memory, feature, histogram int) {
	row, bins := m.row(feature), p.bins[histogram][:p.used]
	clear(row)
	bin, peak := greatest(bins[lanes:])
	period := float32(lanes+bin) / binsPerSecond
	if i, _ := slices.BinarySearch(m.ages[1:][:m.size], period-0.06); i < m.size {
		row[i] = peak
	}
}
