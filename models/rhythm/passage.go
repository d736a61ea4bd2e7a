package rhythm

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
	"github.com/tutti-midi/tutti/models/rhythm/internal/network"
)

// A passage is a whole file, or a part of a very long one.
type passage struct {
	onsets    []inputs.Onset
	end       float64
	grid      *music.Grid
	given     []decode.Beat // from outside
	everyBeat bool          // the beats are wanted, and not only a sample of them
	solo      bool          // it is the sound of one voice or instrument

	network    *network.Network
	parameters *decode.Parameters
}

// An analysis is the answer for a passage. It is empty if the model abstains.
type analysis struct {
	beats  []decode.Beat
	sample []decode.Beat // those that the tempo is summed up from
	metres Metres
	remark string
	clear  bool // see decode.Summary.Clarity
}

// analyse takes the beats from outside if there are any, else from the grid if the notes follow it, else from the
// notes.
func (b *branch) analyse(p *passage) analysis {
	p.network, p.parameters = b.networks.Get().(*network.Network), &b.Decoder
	defer b.networks.Put(p.network)
	switch {
	case len(p.given) > 0:
		return p.followGiven()
	case len(p.onsets) < FewestOnsets:
		return analysis{}
	case len(p.grid.Tempos) == 0:
		return p.infer()
	}
	if a := p.followGrid(); len(a.beats) > 1 {
		return a
	}
	a := p.infer()
	a.remark = "from the notes, which do not follow the file's own beats"
	return a
}

func (p *passage) followGiven() analysis {
	var summary decode.Summary
	mode, activations := &p.parameters.File, p.network.Run(p.onsets)
	summary.AddOnsets(activations)
	summary.AddBeats(p.given, activations)
	metres := inferredMetres(mode, &summary)
	mode.PlaceInBars(p.given, activations, metres.Likeliest())
	return analysis{beats: p.given, sample: p.given, metres: metres}
}

// A long passage is summed up from evenly spaced excerpts, so that a summary alone takes little time. Those in free
// time are left out, so a cadenza does not silence a piece.
const excerpts, excerptOnsets = 4, 200

func (p *passage) infer() (a analysis) {
	var summary decode.Summary
	var activations []decode.Activation
	mode, whole := &p.parameters.File, len(p.onsets) <= excerpts*excerptOnsets
	samples := [][]inputs.Onset{p.onsets}
	if !whole {
		samples = nil
		for i := range excerpts {
			samples = append(samples, p.onsets[(2*i+1)*len(p.onsets)/(2*excerpts)-excerptOnsets/2:][:excerptOnsets])
		}
	}
	for _, onsets := range samples {
		var part decode.Summary
		activations = p.network.Run(onsets)
		beats := mode.Track(activations, &part)
		if len(beats) > 1 && mode.PulseLogit(&part, p.solo) > 0 {
			a.sample = append(a.sample, beats...)
			summary.Merge(&part)
		}
	}
	if len(a.sample) == 0 {
		return a
	}
	a.metres, a.clear = inferredMetres(mode, &summary), summary.Clarity() > 0
	if !p.everyBeat {
		return a
	}
	a.beats = a.sample
	if !whole {
		activations = p.network.Run(p.onsets)
		a.beats = mode.Track(activations, new(decode.Summary))
	}
	mode.PlaceInBars(a.beats, activations, a.metres.Likeliest())
	return a
}

// followGrid returns the beats of the grid's likeliest reading, or none if the notes do not follow it.
func (p *passage) followGrid() (a analysis) {
	times := inputs.Times(p.onsets)
	check := decode.CheckGrid(p.grid, times, func(first, end int) []decode.Activation {
		return p.network.Run(p.onsets[first:end])
	})
	probabilities := p.parameters.Reading.Softmax(check.ReadingFeatures())
	for i, reading := range check.Readings {
		a.metres.add(reading.Metre, probabilities[i])
	}
	metre := a.metres.Likeliest()
	for i, reading := range check.Readings {
		if reading.Metre != metre {
			probabilities[i] = 0
		}
	}
	best := &check.Readings[floats.MaxIdx(probabilities)]
	if p.parameters.Grid.Logit(check.Features(best)) <= 0 {
		return analysis{}
	}

	// The first note may be a little late. The beats go on under the last chord, but not to the bar line at its end.
	const slack, lastChord = 0.04, 10 // seconds
	last := times[len(times)-1]
	until := min(max(last+slack/4, p.end-slack/2), last+lastChord)
	a.beats = slices.DeleteFunc(check.Beats(best, max(times[0]-slack, 0), until), func(b decode.Beat) bool {
		next, _ := slices.BinarySearch(times, b.Time)
		return next > 0 && next < len(times) && times[next]-times[next-1] > decode.LongestSilence &&
			min(times[next]-b.Time, b.Time-times[next-1]) > slack
	})
	a.sample = a.beats
	if stated := check.Section.Metre; stated.Beats > 0 && stated != metre {
		a.remark = fmt.Sprintf("the file states %d/%d", stated.Beats, stated.Unit)
	}
	return a
}
