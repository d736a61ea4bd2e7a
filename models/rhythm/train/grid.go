package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
)

// How often the examples misstate a true grid. These set the priors of a reading that departs from the file.
const (
	noMetreShare    = 0.08
	commonTimeShare = 0.12 // 4/4 in place of the true metre
	otherMetreShare = 0.005
	upbeatShare     = 0.03 // the first bar is short, and the file does not say so
	falseGridShare  = 0.35
)

// fitGrid fits the choice among a grid's readings, and then the decision to follow the grid, on the openings of
// pieces whose grids are left true or made false.
func (f *fitter) fitGrid() (reading, follow decode.Linear) {
	type example struct {
		check   *decode.GridCheck
		follows bool
	}
	var examples []example
	var readings []choice
	for range f.count(2500) {
		piece := f.valid.piece(f.rng)
		onsets := int(rhythm.FewestOnsets * math.Pow(100, math.Sqrt(f.rng.Float64())))
		s := piece.cut(0, onsets)
		if f.rng.Float64() < 0.2 {
			s.dropParts(f.rng)
		}
		grid, isTrue := piece.grid, !piece.listed || piece.Item.Get("grid") == "true"
		if isTrue && piece.listed && len(grid.Tempos) == 1 && onsets > 60 && f.rng.Float64() < 0.15 {
			s.makeTriple(4)
			if metre := mainMetre(s.beats); metre.Beats == 3 {
				grid = &music.Grid{Tempos: grid.Tempos, Metres: []music.Metre{metre}}
			}
		}
		switch {
		case isTrue && f.rng.Float64() < falseGridShare:
			grid, isTrue = f.falseGrid(s), false
		case isTrue:
			grid = f.misstate(s, grid)
		case !piece.performed() && piece.Item.Get("grid") == "":
			continue
		}
		t := &trial{passage: s, onsets: s.onsets()}
		times := inputs.Times(t.onsets)
		check := decode.CheckGrid(grid, times, func(first, end int) []decode.Activation {
			return f.net.Run(t.onsets[first:end])
		})
		right := t.rightReading(check)
		if isTrue && right >= 0 && len(check.Readings) > 1 {
			readings = append(readings, choice{check.ReadingFeatures(), right})
		}
		if isTrue || right < 0 {
			examples = append(examples, example{check, isTrue})
		}
	}
	reading = fitLogit(readings)
	var decisions []choice
	for _, e := range examples {
		best := floats.MaxIdx(reading.Softmax(e.check.ReadingFeatures()))
		decisions = append(decisions, yesOrNo(e.check.Features(&e.check.Readings[best]), e.follows))
	}
	return reading, fitLogit(decisions)
}

// rightReading returns the reading that gives the true beats and bars, or -1.
func (t *trial) rightReading(check *decode.GridCheck) int {
	right, best, truth := -1, 1.8, mainMetre(t.beats)
	trueBeats, _ := truth.Pulse()
	for i := range check.Readings {
		r := &check.Readings[i]
		if beats, _ := r.Metre.Pulse(); beats != trueBeats || isCompound(r.Metre) != isCompound(truth) {
			continue
		}
		s := t.score(check.Beats(r, t.onsets[0].Time-0.04, t.onsets[len(t.onsets)-1].Time+0.04))
		score := s.beats + s.downbeats
		if r.Metre == check.Section.Metre {
			score += 0.01
		}
		if score > best {
			right, best = i, score
		}
	}
	return right
}

// misstate sometimes gives a true grid the wrong metre or bar lines, or has the passage played loosely to its click.
func (f *fitter) misstate(s *passage, grid *music.Grid) *music.Grid {
	stated := &music.Grid{Tempos: slices.Clone(grid.Tempos), Metres: slices.Clone(grid.Metres)}
	if len(stated.Metres) == 1 {
		switch draw := f.rng.Float64(); {
		case draw < noMetreShare:
			stated.Metres = nil
		case draw < noMetreShare+commonTimeShare:
			stated.Metres[0] = music.Metre{Beats: 4, Unit: 4}
		case draw < noMetreShare+commonTimeShare+otherMetreShare:
			stated.Metres[0] = decode.Metres[f.rng.IntN(len(decode.Metres))]
		}
	}
	if f.rng.Float64() < upbeatShare || s.notes[0].Start > 0.1 && !s.startsOnBarLine() && f.rng.Float64() < 0.25 {
		s.cutLeadIn(stated)
	}
	if f.rng.Float64() < 0.2 {
		augment.Timing{Jitter: augment.Uniform(f.rng, 0.003, 0.025)}.Apply(s.notes, f.rng)
		slices.SortStableFunc(s.notes, byStart)
	}
	return stated
}

func (s *passage) startsOnBarLine() bool {
	return len(s.beats) > 0 && s.beats[0].position == 1 && math.Abs(s.beats[0].time-s.notes[0].Start) < onBeat
}

// cutLeadIn makes a passage begin at time 0 with an upbeat: its own, or else the last beat of its first bar.
func (s *passage) cutLeadIn(grid *music.Grid) {
	from := s.notes[0].Start
	if s.startsOnBarLine() && s.beats[0].beats > 1 && len(s.beats) > 2*s.beats[0].beats {
		from = s.beats[s.beats[0].beats-1].time
	}
	quarter := math.Round(4*grid.QuarterAt(from)) / 4
	tempo := grid.TempoAt(from)
	from = tempo.Time + (quarter-tempo.Quarter)*tempo.QuarterSeconds
	first := slices.IndexFunc(s.notes, func(n music.Note) bool { return n.Start > from-onBeat })
	if first < 0 || len(s.notes)-first < rhythm.FewestOnsets {
		return
	}
	s.notes, s.pedal = s.notes[first:], nil
	for i, n := range s.notes {
		s.notes[i].Start, s.notes[i].End = max(n.Start-from, 0), max(n.End-from, 0)
	}
	s.moveMarks(func(time float64) float64 { return time - from })
	for i, t := range grid.Tempos {
		grid.Tempos[i].Time, grid.Tempos[i].Quarter = t.Time-from, t.Quarter-quarter
	}
	for i, m := range grid.Metres {
		grid.Metres[i].Time, grid.Metres[i].Quarter = max(m.Time-from, 0), max(m.Quarter-quarter, 0)
	}
}

// falseGrid takes a passage off its grid, and returns the grid that a recording of it would state. The passage may be
// in free time, or played by a person, or exact at another tempo, which may be in a simple ratio to the grid's.
func (f *fitter) falseGrid(s *passage) *music.Grid {
	quarter := 0.5
	if f.rng.Float64() < 0.25 {
		quarter = augment.Uniform(f.rng, 0.4, 0.9)
	}
	switch draw := f.rng.Float64(); {
	case draw < 0.2:
		s.unmeasure(f.rng)
	case draw < 0.35 && len(s.beats) > 1:
		ratio := [...]float64{2. / 3, 3. / 4, 4. / 3, 6. / 5, 4. / 5}[f.rng.IntN(5)]
		s.retime(augment.Timing{Stretch: ratio * quarter / (s.beats[1].time - s.beats[0].time)}, nil)
	default:
		s.retime(augment.Timing{Stretch: math.Exp(augment.Uniform(f.rng, -0.35, 0.35))}, nil)
		s.humanise(max(augment.Uniform(f.rng, -0.5, 1), 0), f.rng)
	}
	return &music.Grid{Tempos: []music.Tempo{{QuarterSeconds: quarter}}, Metres: []music.Metre{{Beats: 4, Unit: 4}}}
}
