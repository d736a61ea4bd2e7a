package coder

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tutti-midi/tutti/host/features"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

const (
	minBeats = 8
	// The beat tracker finds beats in anything. The rhythm is free if its confidence is this low and its tempo
	// varies this much.
	freeMaxConfidence, freeMinSpread = 0.45, 18
	// extremeSpread is extreme rubato in a written tempo. In a tracked one it may be tracking errors.
	extremeSpread = 20
	onBeatSeconds = 0.07
)

// beat is a passage's pulse: the file's own if the notes follow it, or else the beat tracker's.
type beat struct {
	times        []float64
	bpm          float64
	spread       float64 // the percentage of the median tempo that most of the passage keeps within
	written      bool
	free         bool // there is playing, but no beat in it
	score        bool // the timing is notation's, not a performer's
	defaultTempo bool // it is a score at the tempo that MIDI assumes when none is given
}

func (p *passage) beat() (b beat) {
	seconds := p.onsets[len(p.onsets)-1].Time - p.onsets[0].Time
	b.written = len(p.grid) >= minBeats/2 && p.grid[len(p.grid)-1].Time-p.grid[0].Time >= seconds/2
	if b.written {
		for _, g := range p.grid {
			b.times = append(b.times, g.Time)
		}
		b.bpm, b.spread = tempoStatistics(len(p.grid), func(i int) float64 { return p.grid[i].BPM })
		b.score = p.isScore()
		b.defaultTempo = b.score && p.hasDefaultTempo()
		return b
	}
	if len(p.trackedBeats) < minBeats {
		return b
	}
	confidence := 0.0
	for _, pulse := range p.trackedBeats {
		b.times, confidence = append(b.times, pulse.Time), confidence+pulse.Confidence
	}
	overTwoBeats := func(i int) float64 { return 120 / (b.times[i+2] - b.times[i]) }
	b.bpm, b.spread = tempoStatistics(len(b.times)-2, overTwoBeats)
	b.free = confidence < freeMaxConfidence*float64(len(p.trackedBeats)) && b.spread >= freeMinSpread
	return b
}

// isScore reports whether the tempo seldom changes and the onsets fall exactly on divisions of the beat.
func (p *passage) isScore() bool {
	const divisions, exactSeconds = 48, 0.0012 // a typical tick; a player is this near one time in four
	var changes, onsets, exact int
	rest := since(p.onsets, p.grid[0].Time-epsilon, onsetTime)
	for i, g := range p.grid[:len(p.grid)-1] {
		next := p.grid[i+1]
		changes += indicator(next.BPM != g.BPM)
		for ; len(rest) > 0 && rest[0].Time < next.Time; rest = rest[1:] {
			onsets++
			exact += indicator(math.Abs(math.Remainder(rest[0].Time-g.Time, 60/g.BPM/divisions)) < exactSeconds)
		}
	}
	return percent(changes, len(p.grid)) < 10 && percent(exact, onsets) >= 85
}

func (p *passage) hasDefaultTempo() bool {
	const quarterSeconds = 0.5
	first, last := p.grid[0], p.grid[len(p.grid)-1]
	return math.Abs(last.Time-first.Time-quarterSeconds*(last.Quarter-first.Quarter)) < epsilon
}

// tempoStatistics returns the median of some tempos, and the upper quartile of their deviations from it, in per cent.
// Doubling or halving the tempo counts as no deviation.
func tempoStatistics(count int, bpm func(i int) float64) (centre, spread float64) {
	values := make([]float64, count)
	for i := range values {
		values[i] = bpm(i)
	}
	centre = median(values)
	for i, value := range values {
		ratio, _ := math.Frexp(value / centre) // from 0.5 to 1
		values[i] = min(2*ratio, 1/ratio) - 1
	}
	slices.Sort(values)
	return centre, 100 * values[count*3/4]
}

func (b beat) rubato() Finding {
	switch {
	case b.score:
		return uncoded("a score does not show how strictly a singer keeps time")
	case b.free:
		return coded(1, "there is no steady beat")
	case b.times == nil:
		return uncoded("too few beats")
	case !b.written && b.spread >= extremeSpread:
		return coded(5, "there is a beat, but the tempo strays by %.0f%%", b.spread)
	}
	state := descendingState(canto.Rubato, b.spread, 3, 8, extremeSpread)
	return coded(state, "the tempo mostly keeps within %.0f%%", b.spread)
}

// tempo codes the geometric mean of the beats and the notes in a minute, since both make music seem fast.
func (b beat) tempo(noteRate float64) Finding {
	if b.defaultTempo {
		return uncoded("a score at MIDI's default of 120 may state no tempo")
	}
	grade := func(speed float64) int { return ascendingState(canto.Tempo, speed, 45, 70, 95, 165, 240) }
	if b.free || b.times == nil {
		return coded(grade(noteRate), "%.0f notes a minute", noteRate)
	}
	return coded(grade(math.Sqrt(b.bpm*noteRate)), "%.0f beats and %.0f notes a minute", b.bpm, noteRate)
}

func (p *passage) rhythm(b beat) Finding {
	switch {
	case b.free:
		return coded(13, "there is no steady beat")
	case b.written && p.grid[len(p.grid)/2].Beats > 0:
		return p.writtenMetre()
	case b.times == nil:
		return uncoded("too few beats")
	case b.spread >= extremeSpread:
		return uncoded("the beat is too unsteady to show a metre")
	}
	return trackedMetre(p.accents(b.times))
}

func metreState(beats int) int {
	if beats <= 4 || beats%6 == 0 || beats%8 == 0 {
		return 6
	}
	return 9
}

func (p *passage) writtenMetre() Finding {
	counts, beats := map[int]int{}, 0
	for _, g := range p.grid {
		counts[g.Beats]++
		if counts[g.Beats] > counts[beats] {
			beats = g.Beats
		}
	}
	if share := percent(counts[beats], len(p.grid)); share < 90 {
		return coded(11, "only %.0f%% is written in bars of %d beats", share, beats)
	}
	if beats == 3 && p.isAksak() {
		return coded(9, "it is written in nine, and moves as 2+2+2+3")
	}
	return coded(metreState(beats), "it is written in bars of %d beats", beats)
}

// isAksak reports whether bars of nine quavers move as 2+2+2+3: they have more notes on the fifth quaver than on the
// fourth, where the second beat of 3+3+3 falls.
func (p *passage) isAksak() bool {
	lead := 0
	for _, g := range p.grid {
		if g.Position == 2 {
			lead += indicator(p.noteAt(g.Time+20/g.BPM, 2/g.BPM) != nil) - indicator(p.noteAt(g.Time, 2/g.BPM) != nil)
		}
	}
	return lead > 0
}

// noteAt returns the melody from its note at about a time, or nil if there is none.
func (p *passage) noteAt(time, within float64) []features.LineNote {
	if rest := since(p.melody, time-within, noteTime); len(rest) > 0 && rest[0].Time <= time+within {
		return rest
	}
	return nil
}

// accents weighs the melody's note on each beat by its length, in beats, and its velocity.
func (p *passage) accents(times []float64) []float64 {
	const velocityPerBeat = 20
	weights := make([]float64, 0, len(times))
	for i := range len(times) - 1 {
		switch rest := p.noteAt(times[i], onBeatSeconds); len(rest) {
		case 0:
			weights = append(weights, 0)
		case 1:
			return weights
		default:
			length := min((rest[1].Time-rest[0].Time)/(times[i+1]-times[i]), 2)
			weights = append(weights, length+float64(rest[0].Velocity)/velocityPerBeat)
		}
	}
	return weights
}

// trackedMetre finds the number of beats in a bar from the autocorrelation of the accents.
func trackedMetre(accents []float64) Finding {
	const even, strong, absent, margin = 0.15, 0.3, 0.15, 0.1
	if len(accents) < 2*minBeats {
		return uncoded("too few beats")
	}
	if stat.StdDev(accents, nil) < even {
		return coded(3, "every beat has a note of the same length and stress")
	}
	beats, best := 0, 0.0
	for _, lag := range []int{2, 3, 4, 6, 8, 5, 7} {
		if r := stat.Correlation(accents[lag:], accents[:len(accents)-lag], nil); r > best+margin {
			beats, best = lag, r
		}
	}
	switch {
	case best >= max(strong, 2/math.Sqrt(float64(len(accents)))): // beyond chance
		return coded(metreState(beats), "accents recur every %d beats (correlation %.2f)", beats, best)
	case best < absent && len(accents) >= 4*minBeats:
		return coded(11, "there is a beat, but its accents do not recur")
	}
	return uncoded("the accents leave the metre in doubt")
}
