package decode

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
)

const (
	perQuarter = 48             // the resolution of places in a grid
	sixteenth  = perQuarter / 4 // the step between the bar lines that are tried
	longestBar = 16             // quarter notes; a longer one is taken as stated
)

var commonTime = music.Metre{Beats: 4, Unit: 4}

// A Section is a stretch of a grid under one time signature.
type Section struct {
	Metre      music.Metre // with no beats if the file states none
	Start, End float64     // in quarter notes; the last section never ends
}

// sections divides a grid at its time signatures. One that only repeats the last on a bar line divides nothing.
func sections(grid *music.Grid) []Section {
	sections := []Section{{End: math.Inf(1)}}
	for _, m := range grid.Metres {
		last := &sections[len(sections)-1]
		quarter := math.Round(m.Quarter*perQuarter) / perQuarter
		metre := music.Metre{Beats: m.Beats, Unit: m.Unit}
		switch {
		case quarter <= last.Start:
			last.Metre = metre
		case metre != last.Metre || !isWhole((quarter-last.Start)/barQuarters(metre)):
			last.End = quarter
			sections = append(sections, Section{Metre: metre, Start: quarter, End: math.Inf(1)})
		}
	}
	return sections
}

func isWhole(x float64) bool { return math.Abs(x-math.Round(x)) < 1e-3 }

func barQuarters(m music.Metre) float64 { return 4 * float64(m.Beats) / float64(m.Unit) }

// A GridCheck holds what the notes say of a grid.
type GridCheck struct {
	Section  Section // the one with the most onsets, which alone is checked
	Readings []Reading
	grid     *music.Grid
	times    []float64
}

// excerpt is the length in onsets of each of the two passages that a long section is judged by.
const excerpt = 128

// CheckGrid compares a grid with the times of some onsets. It calls activate for those from first up to end.
func CheckGrid(grid *music.Grid, times []float64, activate func(first, end int) []Activation) *GridCheck {
	check, first, end := &GridCheck{grid: grid, times: times}, 0, 0
	for _, s := range sections(grid) {
		from, _ := slices.BinarySearch(times, timeAt(grid, s.Start)-early)
		until, _ := slices.BinarySearch(times, timeAt(grid, s.End)-early)
		if until-from > end-first {
			check.Section, first, end = s, from, until
		}
	}
	var activations []Activation
	if middle := (first + end) / 2; end-first > 2*excerpt {
		activations = append(activations, activate(first, first+excerpt)...)
		activations = append(activations, activate(middle, middle+excerpt)...)
	} else {
		activations = activate(first, end)
	}
	check.Readings = readings(grid, check.Section, activations)
	return check
}

// ReadingFeatures returns the Features of each reading.
func (c *GridCheck) ReadingFeatures() [][]float64 {
	features := make([][]float64, len(c.Readings))
	for i := range features {
		features[i] = c.Readings[i].Features
	}
	return features
}

// A Reading is a way to divide a section into bars.
type Reading struct {
	Metre  music.Metre
	Upbeat float64 // quarter notes before the first bar line

	// Features are the inputs of the conditional logit model that weighs a section's readings: how well the
	// activations agree with this one, and how far it departs from the file.
	Features []float64
	phase    float64 // the mean log-likelihood ratio of the onsets' phases
}

// readings lists the ways to read a section, given the activations of some of its onsets. They are the stated metre
// and the usual ones, each with its first bar line on any sixteenth.
func readings(grid *music.Grid, section Section, activations []Activation) (readings []Reading) {
	stated, metres := section.Metre, Metres[:]
	if stated.Beats == 1 && stated.Unit == 4 { // some sequencers write it where no bars were set
		stated = music.Metre{}
	}
	switch beats, _ := stated.Pulse(); {
	case beats == 0:
	case barQuarters(stated) > longestBar, barQuarters(stated) < 0.25,
		!isWhole(barQuarters(stated) * perQuarter / float64(beats)):
		return []Reading{{Metre: stated}}
	case beats < 2 || beats > 4:
		metres = []music.Metre{stated}
	case !slices.Contains(metres, stated):
		metres = append(slices.Clone(metres), stated)
	}
	if stated == commonTime { // halving its bars would mend nothing
		metres = slices.DeleteFunc(slices.Clone(metres), func(m music.Metre) bool { return m.Beats == 2 })
	}
	places, downbeats := make([]int, len(activations)), make([]float64, len(activations))
	quartersHeard := 0.0
	for i := range activations {
		places[i] = max(int(math.Round(perQuarter*(grid.QuarterAt(activations[i].Time)-section.Start))), 0)
		downbeats[i] = float64(activations[i].downbeat())
		quartersHeard += indicator(i == 0 || places[i]/perQuarter != places[i-1]/perQuarter)
	}
	count := float64(len(activations))
	weight, sure := math.Sqrt(count)/10, count/(count+8)
	for _, metre := range metres {
		table := tabulate(metre, places, activations)
		onBarLine := make([]float64, len(table.places)/sixteenth+1) // evidence of downbeats, for each quarter heard
		for i, place := range places {
			onBarLine[(place+sixteenth/2)%len(table.places)/sixteenth] += downbeats[i] / quartersHeard
		}
		beats, quarters := metre.Pulse()
		for upbeat := 0; upbeat < len(table.places); upbeat += sixteenth {
			r := Reading{Metre: metre, Upbeat: float64(upbeat) / perQuarter}
			phase, bar := table.score(upbeat, beats)
			r.phase = phase
			asStated := metre == stated
			r.Features = []float64{
				weight * phase, weight * bar, sure * phase, sure * bar, sure * table.compound,
				4 * weight * onBarLine[upbeat/sixteenth], 4 * sure * onBarLine[upbeat/sixteenth],
				indicator(asStated), indicator(asStated && stated != commonTime), indicator(metre == commonTime),
				indicator(upbeat == 0), indicator(upbeat == 0 && asStated), indicator(isWhole(r.Upbeat / quarters)),
				indicator(isWhole((section.End - section.Start - r.Upbeat) / barQuarters(metre))),
				indicator(upbeat > 0 && upbeat == places[0]%len(table.places)),
				indicator(upbeat > 0 && r.Upbeat <= quarters),
			}
			readings = append(readings, r)
		}
	}
	return readings
}

// A barTable holds mean activations by place in a bar, so that any bar line can be scored without the onsets.
type barTable struct {
	places   []*placeSums // nil where there is no onset
	compound float64      // the mean log-probability of the way that the metre divides its beats
}

type placeSums struct {
	phase [Ticks]float32
	beat  [4]float32 // by position or, in a bar of another length, for a downbeat and for any other
}

func tabulate(metre music.Metre, places []int, activations []Activation) barTable {
	table := barTable{places: make([]*placeSums, int(math.Round(perQuarter*barQuarters(metre))))}
	beats, _ := metre.Pulse()
	share := 1 / float32(len(activations))
	for i, place := range places {
		a, sums := &activations[i], &table.places[place%len(table.places)]
		if *sums == nil {
			*sums = new(placeSums)
		}
		for tick, logP := range a.Phase {
			(*sums).phase[tick] += share * (max(logP, -6) + logTicks)
		}
		logPs := []float32{max(a.Bar[0], a.Bar[2], a.Bar[5]), max(a.Bar[1], a.Bar[3], a.Bar[4], a.Bar[6], a.Bar[8])}
		if beats >= 2 && beats <= 4 {
			logPs = a.Bar[BarState(1, beats):][:beats]
		}
		for position, logP := range logPs {
			(*sums).beat[position] += share * max(logP, -6)
		}
		table.compound += float64(share * max(a.Compound[int(indicator(beats != metre.Beats))], -6))
	}
	return table
}

// score returns the mean log-likelihoods of the onsets' phases and of their beats, with a bar line at a place.
func (t *barTable) score(barLine, beats int) (phase, bar float64) {
	size := len(t.places)
	for place, sums := range t.places {
		if sums == nil {
			continue
		}
		tick := (((place-barLine+size)%size*beats*Ticks*2 + size) / (2 * size)) % (beats * Ticks)
		position := tick / Ticks
		if beats > 4 {
			position = min(position, 1)
		}
		phase, bar = phase+float64(sums.phase[tick%Ticks]), bar+float64(sums.beat[position])
	}
	return phase, bar
}

// Features are the inputs of the logistic regression that says whether onsets follow a grid: how they cluster on
// its divisions of a quarter note, and how well the network agrees with its likeliest reading.
func (c *GridCheck) Features(best *Reading) []float64 {
	grid, times := c.grid, c.times
	var histogram [2 * perQuarter]float64
	written, count := 0.0, float64(len(times))
	for _, time := range times {
		place := grid.QuarterAt(time) * float64(len(histogram))
		histogram[int(place+0.5)%len(histogram)]++
		if math.Abs(place/4-math.Round(place/4)) < 0.03 {
			written++
		}
	}
	clustering := func(parts ...int) (most float64) {
		for _, n := range parts {
			sum := 0.0
			for i, onsets := range histogram {
				sum += onsets * cosines[n*i%len(cosines)]
			}
			most = max(most, sum/count)
		}
		return most
	}
	sure, coarse := (count-1)/(count+3), clustering(1, 2, 4)
	return []float64{
		1, sure, sure * coarse, sure * math.Sqrt(coarse), sure * clustering(3, 6), sure * written / count,
		sure * best.phase, sure * min(best.phase, 0), indicator(!isDefault(grid)), sure * mapped(grid),
	}
}

var cosines = func() (table [2 * perQuarter]float64) {
	for i := range table {
		table[i] = math.Cos(2 * math.Pi * float64(i) / float64(len(table)))
	}
	return table
}()

// mapped measures how far a grid was drawn to fit the playing, by how many of its changes of tempo fall on its own
// eighth notes. Those of a scanned piano roll, for instance, do not.
func mapped(grid *music.Grid) float64 {
	onBeats := 0.0
	for _, tempo := range grid.Tempos[1:] {
		onBeats += indicator(math.Abs(2*tempo.Quarter-math.Round(2*tempo.Quarter)) < 0.01)
	}
	return min(math.Log1p(onBeats), 4) * onBeats / float64(len(grid.Tempos))
}

// isDefault reports whether a grid has only the tempo that MIDI assumes when none is stated.
func isDefault(grid *music.Grid) bool {
	return len(grid.Tempos) == 1 && math.Abs(grid.Tempos[0].QuarterSeconds-0.5) < 1e-4
}

// Beats returns the grid's beats from one time to another. The checked section has the given reading, and the others
// their stated metres. A first section that is shorter than the bars after it is an upbeat to them.
func (c *GridCheck) Beats(reading *Reading, from, until float64) (all []Beat) {
	grid, sections := c.grid, sections(c.grid)
	for i, s := range sections {
		metre, barLine := s.Metre, s.Start
		switch {
		case s == c.Section:
			metre, barLine = reading.Metre, s.Start+reading.Upbeat
		case i == 0 && len(sections) > 1 && (metre.Beats == 0 || s.End < barQuarters(sections[1].Metre)):
			metre, barLine = sections[1].Metre, s.End
		}
		beats, length := metre.Pulse()
		first := max(s.Start, grid.QuarterAt(from))
		for n := int(math.Ceil((first-barLine)/length - 1e-3)); barLine+float64(n)*length < s.End-1e-3; n++ {
			quarter := barLine + float64(n)*length
			beat := Beat{Time: timeAt(grid, quarter), Position: (n%beats+beats)%beats + 1, Beats: beats, Metre: metre}
			if beat.Time > until {
				return all
			}
			beat.Seconds = timeAt(grid, quarter+length) - beat.Time
			if beat.Seconds < shortestStatedBeat {
				return nil
			}
			all = append(all, beat)
		}
	}
	return all
}

// shortestStatedBeat is in seconds. A grid with a shorter beat is of no use.
const shortestStatedBeat = 0.03

func timeAt(grid *music.Grid, quarter float64) float64 {
	after, _ := slices.BinarySearchFunc(grid.Tempos, quarter, func(t music.Tempo, quarter float64) int {
		return 2*int(indicator(t.Quarter > quarter)) - 1
	})
	tempo := grid.Tempos[max(after-1, 0)]
	return tempo.Time + (quarter-tempo.Quarter)*tempo.QuarterSeconds
}
