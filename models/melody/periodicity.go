package melody

import (
	"slices"

	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	binsPerSecond = 20
	periodBins    = 2048
	shortestPeak  = 16 // the first bin that can be a peak
)

// A periodicity holds histograms over the lag in seconds: of notes with the same
// pitch, of any notes, and of notes with the same gap. They find the bar and the
// repeat, however many notes a variation has added.
//
// A histogram fades by its scale, not bin by bin. Its bins only grow, so a new
// peak is among those just added to.
type periodicity struct {
	bins   [periodBins][4]float32
	scales [4]float32
	peaks  [2]int // the highest bins of the first two
}

var periodDecays = [4]float32{0.8, 0.98, 0.95, 0.9}

// leastScale is the scale at which it is folded into the bins, long before they could overflow.
const leastScale = 1e-12

func (p *periodicity) prepare() {
	p.scales, p.peaks = [4]float32{1, 1, 1, 1}, [2]int{shortestPeak, shortestPeak}
}

// compare reads the histograms at each lag into the memory, and adds the latest note to them.
func (p *periodicity) compare(m *memory) {
	weigh := func(histogram int, weight float32, feature int) {
		kernel.Affine(m.row(pitchesLately + histogram)[:m.size], weight/p.scales[histogram], m.row(feature), 0)
	}
	weigh(0, 0.3, samePitch)
	weigh(1, 0.05, samePitch)
	weigh(2, 0.08, constant)
	weigh(3, 0.15, nearGap)

	places, rows := m.spare[:m.size], m.rows[pitchesLately*lagStride:]
	kernel.Affine(places, binsPerSecond, m.ages[1:], 0)
	near, _ := slices.BinarySearch(places, shortestPeak)
	kernel.Exchange(p.bins[:], places[:near], rows, lagStride, p.scales)
	busiest := kernel.Exchange(p.bins[:], places[near:], rows[near:], lagStride, p.scales)
	for histogram := range p.peaks {
		p.movePeak(histogram, max(int(busiest[histogram]), shortestPeak))
		p.markUnder(m, histogram)
	}
	p.fade()
}

// movePeak finds the first highest bin, given the lower of the highest two just added to.
func (p *periodicity) movePeak(histogram, busiest int) {
	peak := &p.peaks[histogram]
	for _, bin := range [...]int{shortestPeak, busiest, busiest + 1} {
		if height, top := p.bins[bin][histogram], p.bins[*peak][histogram]; height > top || height == top && bin < *peak {
			*peak = bin
		}
	}
}

// markUnder gives a histogram's peak to the note that was sounding so long ago.
func (p *periodicity) markUnder(m *memory, histogram int) {
	row, peak := m.row(underLately+histogram), p.peaks[histogram]
	clear(row)
	if i, _ := slices.BinarySearch(m.ages[1:][:m.size], float32(peak)/binsPerSecond-0.06); i < m.size {
		row[i] = p.scales[histogram] * p.bins[peak][histogram]
	}
}

func (p *periodicity) fade() {
	for histogram, decay := range periodDecays {
		scale := &p.scales[histogram]
		if *scale *= decay; *scale < leastScale {
			for bin := range p.bins {
				p.bins[bin][histogram] = p.bins[bin][histogram]**scale + trace
			}
			*scale = 1
		}
	}
}
