package train

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
	"github.com/tutti-midi/tutti/models/rhythm/internal/network"
)

// initialMode is where the search for the decoder's constants starts.
var initialMode = decode.Mode{
	Regimes: [2]decode.Regime{
		{Jitter: 0.012, Drift: 0.008, Rubato: 0.006, Gain: 1.5}, {Jitter: 0.025, Drift: 0.07, Rubato: 0.08, Gain: 1.5},
	},
	PhaseWeight: 1.2, TempoWeight: 0.5, Outlier: 4.5, Restart: 20, Switch: 8, Crowding: 0.4,
	BarWeight: 0.3, DownbeatWeight: 1, UsualBar: 0.08, MetreChange: 10, BarJump: 8,
}

// A trial is a passage with the network's activations, on which the decoder can be run again and again.
type trial struct {
	*passage
	onsets      []inputs.Onset
	activations []decode.Activation
	live        bool
}

func newTrial(net *network.Network, s *passage, live bool) *trial {
	t := &trial{passage: s, onsets: s.onsets(), live: live}
	if !live {
		t.activations = slices.Clone(net.Run(t.onsets))
		return t
	}
	var state network.State
	t.activations = make([]decode.Activation, len(t.onsets))
	for i := range t.onsets {
		net.Step(&state, &t.onsets[i], &t.activations[i])
	}
	return t
}

// decode finds the passage's beats, and never abstains.
func (t *trial) decode(mode *decode.Mode) ([]decode.Beat, *decode.Summary) {
	if !t.live {
		summary := new(decode.Summary)
		beats := mode.Track(t.activations, summary)
		_, metre := mode.Metre(summary)
		mode.PlaceInBars(beats, t.activations, metre)
		return beats, summary
	}
	var beats []decode.Beat
	filter := mode.NewFilter()
	for i := range t.activations {
		now := t.onsets[i].First + music.ChordSeconds
		if t.sounds != nil {
			now = t.onsets[i].Time + inputs.Latency
		}
		for filter.Due() <= now {
			beats = append(beats, filter.Next())
		}
		filter.Push(&t.activations[i], now)
	}
	return beats, &filter.Summary
}

// score compares beats with the true ones that the passage's onsets span.
func (t *trial) score(beats []decode.Beat) scores {
	found := make([]label, len(beats))
	for i, b := range beats {
		found[i] = label{time: b.Time, position: b.Position}
	}
	from, until := t.onsets[0].Time-tolerance, t.onsets[len(t.onsets)-1].Time+tolerance
	return compare(t.beats[beatAt(t.beats, from)+1:beatAt(t.beats, until)+1], found)
}

// scoreAll decodes the trials on all cores.
func scoreAll(trials []*trial, mode *decode.Mode) (total means) {
	all := make([]scores, len(trials))
	var work sync.WaitGroup
	for i, t := range trials {
		work.Go(func() {
			beats, _ := t.decode(mode)
			all[i] = t.score(beats)
		})
	}
	work.Wait()
	for _, s := range all {
		total.add(s)
	}
	return total
}

// A fitter fits the decoder to a trained network.
type fitter struct {
	net          *network.Network
	train, valid *sampler
	rng          *rand.Rand
	monitor      monitor.Monitor
	size         float64 // multiplies the numbers of passages
	recipe       recipe
}

func (f *fitter) count(passages float64) int { return int(math.Ceil(f.size * passages)) }

func (f *fitter) fitModes(ctx context.Context) (p decode.Parameters, err error) {
	if p.File, err = f.fitMode(ctx, false); err != nil {
		return p, err
	}
	p.Live, err = f.fitMode(ctx, true)
	return p, err
}

// fitMode climbs the sum of the F-measures of beats and downbeats on the split train, by coordinate ascent. The
// models that give probabilities are then fitted on valid, where the network is no surer than it will be in use.
func (f *fitter) fitMode(ctx context.Context, live bool) (decode.Mode, error) {
	const onsets = 400
	trials := make([]*trial, f.count(220))
	for i := range trials {
		piece := f.train.piece(f.rng)
		for piece.free {
			piece = f.train.piece(f.rng)
		}
		s := piece.draw(onsets, f.rng)
		if piece.listed && i%3 > 0 {
			s = piece.cut(f.rng.IntN(max(len(piece.notes)-3*onsets, 1)), onsets)
		}
		trials[i] = newTrial(f.net, s, live)
	}
	mode := initialMode
	objective := func() float64 {
		total := scoreAll(trials, &mode)
		return total.beats.Mean() + 0.6*total.downbeats.Sum/max(total.downbeats.Weight, 1)
	}
	heldOut := f.shortTrials(live)
	mode.PulseModel, mode.MetreModel = f.fitSummaries(&mode, heldOut)
	best := objective()
	for i, constant := range mode.Constants() {
		if ctx.Err() != nil {
			return mode, ctx.Err()
		}
		best = climb(constant, best, objective)
		f.monitor.Progress("constants", i+1, len(mode.Constants()))
	}
	f.monitor.Log(fmt.Sprintf("rhythm: the decoder scores %.4f (live: %v)", best, live))
	mode.PulseModel, mode.MetreModel = f.fitSummaries(&mode, heldOut)
	f.logAbstentions(&mode, heldOut)
	return mode, nil
}

// logAbstentions reports how often the rule abstains on the longer trials, with a pulse and without.
func (f *fitter) logAbstentions(mode *decode.Mode, trials []*trial) {
	var free, measured metrics.Mean
	for _, t := range trials {
		if len(t.onsets) < 48 {
			continue
		}
		_, summary := t.decode(mode)
		mean := &measured
		if t.free {
			mean = &free
		}
		mean.Count(mode.PulseModel.Logit(summary.PulseFeatures()) <= 0, 1)
	}
	f.monitor.Log(fmt.Sprintf("rhythm: from 48 onsets, it abstains on %s%% of free time and %s%% of other music",
		metrics.Percent(free.Mean()), metrics.Percent(measured.Mean())))
}

// climb multiplies or divides a constant by 1.6, up to three times, for as long as the objective clearly rises.
func climb(constant *float32, best float64, objective func() float64) float64 {
	const factor = 1.6
	start := *constant
	for _, step := range []float32{factor, 1 / factor} {
		for range 3 {
			before := *constant
			*constant *= step
			score := objective()
			if !(score > best+0.0005) {
				*constant = before
				break
			}
			best = score
		}
		if *constant != start {
			break
		}
	}
	return best
}

// shortTrials draws passages of many lengths from the split valid, and puts a quarter of them in free time.
func (f *fitter) shortTrials(live bool) []*trial {
	trials := make([]*trial, f.count(1600))
	for i := range trials {
		s := f.valid.piece(f.rng).draw(int(rhythm.FewestOnsets*math.Pow(80, f.rng.Float64())), f.rng)
		if i%4 == 0 {
			s.unmeasure(f.rng)
		}
		trials[i] = newTrial(f.net, s, live)
	}
	return trials
}

// fitSummaries fits the rule for abstaining, and the metre's probabilities. A passage should get an answer unless it
// is in free time, or is so short that its beats come out wrong. Live sound must always wait until it is not short.
func (f *fitter) fitSummaries(mode *decode.Mode, trials []*trial) (pulse, metre decode.Linear) {
	const short = 12 // onsets
	var pulses, metres []choice
	for _, t := range trials {
		beats, summary := t.decode(mode)
		enough := len(t.onsets) >= short || t.live && t.sounds == nil || !t.live && t.score(beats).beats > 0.5
		pulses = append(pulses, yesOrNo(summary.PulseFeatures(), !t.free && enough))
		truth := slices.Index(decode.Metres[:], mainMetre(t.beats))
		if truth >= 0 && t.knowsMetre && len(t.onsets) >= short {
			metres = append(metres, choice{summary.MetreFeatures(), truth})
		}
	}
	pulse = fitLogit(pulses)
	cost := f.recipe.refusalCost
	if trials[0].live {
		cost = f.recipe.liveRefusalCost
	}
	pulse[0] += math.Log(cost)
	return pulse, fitLogit(metres)
}
