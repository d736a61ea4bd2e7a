package emotion

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
)

const probeSeconds = 12

// A probe is a very plain piece of music, and the answers to it.
type probe struct {
	name          string
	samples       []float32
	with, without []Answer // memory
}

// The probes, in their order.
const (
	heldTone = iota
	majorThird
	minorThird
	scaleUp
	scaleDown
	tempoRamp
	volumeRamp
)

func newProbes() []probe {
	const middleC, gain = 60, 0.2
	held := func(pitches ...float64) []float32 {
		samples := make([]float32, probeSeconds*music.SampleRate)
		for _, pitch := range pitches {
			addTone(samples, pitch, gain)
		}
		return samples
	}
	steady := func(float64) float64 { return 120 }
	return []probe{
		heldTone:   {name: "Held tone", samples: held(middleC)},
		majorThird: {name: "Held major third", samples: held(middleC, middleC+4)},
		minorThird: {name: "Held minor third", samples: held(middleC, middleC+3)},
		scaleUp:    {name: "Chromatic scale up", samples: tune(steady, func(x float64) (_, _ float64) { return middleC + math.Round(24*x), gain })},
		scaleDown:  {name: "Chromatic scale down", samples: tune(steady, func(x float64) (_, _ float64) { return middleC + 23 - math.Round(24*x), gain })},
		tempoRamp: {name: "One note, from 60 to 480 a minute", samples: tune(
			func(x float64) float64 { return 60 + 420*x }, func(float64) (_, _ float64) { return middleC, gain })},
		volumeRamp: {name: "One note, rising by 30 dB", samples: tune(steady, func(x float64) (_, _ float64) { return middleC, 0.02 * math.Pow(10, 1.5*x) })},
	}
}

// tune plays detached notes. Its functions take the share of the probe that has passed.
func tune(perMinute func(x float64) float64, note func(x float64) (pitch, gain float64)) []float32 {
	samples := make([]float32, probeSeconds*music.SampleRate)
	for start := 0; start < len(samples); {
		x := float64(start) / float64(len(samples))
		length := int(60 / perMinute(x) * music.SampleRate)
		pitch, gain := note(x)
		addTone(samples[start:min(start+length*4/5, len(samples))], pitch, gain)
		start += length
	}
	return samples
}

// addTone adds a tone of six harmonics, with 10 ms ramps at its ends.
func addTone(samples []float32, pitch, gain float64) {
	const ramp = music.SampleRate / 100.0
	step := 2 * math.Pi * 440 * math.Exp2((pitch-69)/12) / music.SampleRate
	for i := range samples {
		envelope := gain * min(1, float64(i)/ramp, float64(len(samples)-i)/ramp)
		for harmonic := 1.0; harmonic <= 6; harmonic++ {
			samples[i] += float32(envelope * math.Sin(step*harmonic*float64(i)) / (harmonic * harmonic))
		}
	}
}

// Probes are the answers to the paper's probes.
type Probes struct{ all []probe }

// Study plays the paper's probes to the plugin, with and without memory.
func Study(ctx context.Context, with, without *engine.Engine) (*Probes, error) {
	probes := newProbes()
	for i := range probes {
		p := &probes[i]
		for e, answers := range map[*engine.Engine]*[]Answer{with: &p.with, without: &p.without} {
			h, err := listen(ctx, e, engine.Samples(p.samples))
			if err != nil {
				return nil, err
			}
			*answers = h.moments
		}
	}
	return &Probes{probes}, nil
}

// Finding is a claim of the paper, and what the probes say of it.
type Finding struct {
	Claim    string
	Holds    bool
	Measured string
}

// negligible is the greatest change that counts as none.
const negligible = 0.1

// trend is the change from the first quarter to the last, leaving out the first step.
func trend(answers []Answer) Mood {
	quarter := len(answers) / 4
	return meanOf(answers[len(answers)-quarter:]).plus(-1, meanOf(answers[1:1+quarter]))
}

// swing is the widest range of either axis, leaving out the first step.
func swing(answers []Answer) (widest float64) {
	for _, a := range answers[1:] {
		for _, b := range answers[1:] {
			widest = max(widest, gap(a.Mood, b.Mood))
		}
	}
	return widest
}

// Findings tests each claim. Pairs are valence and arousal.
func (s *Probes) Findings() []Finding {
	p := s.all
	tone, thirds := swing(p[heldTone].with), max(swing(p[majorThird].with), swing(p[minorThird].with))
	mode := meanOf(p[majorThird].with).plus(-1, meanOf(p[minorThird].with))
	up, down := meanOf(p[scaleUp].with), meanOf(p[scaleDown].with)
	upTrend, downTrend := trend(p[scaleUp].with), trend(p[scaleDown].with)
	tempo, volume, direction := trend(p[tempoRamp].with), trend(p[volumeRamp].with), up.plus(-1, down)
	tense := slices.Index(Words, "tense")
	return []Finding{
		{"without memory, a held tone stays the same", swing(p[heldTone].without) < negligible, fmt.Sprintf("range %.2f", swing(p[heldTone].without))},
		{"a third is steadier than one tone", thirds < tone-negligible/4, fmt.Sprintf("range %.2f against %.2f", thirds, tone)},
		{"major and minor thirds are alike", gap(mode, Mood{}) < negligible, fmt.Sprintf("major less minor %v", mode)},
		{"chromatic scales are tense", up.Quadrant() == tense && down.Quadrant() == tense, fmt.Sprintf("up %v, down %v", up, down)},
		{"both scales grow more negative", max(upTrend[Valence], downTrend[Valence]) < -negligible, fmt.Sprintf("trends %v, %v", upTrend, downTrend)},
		{"up is calmer and more negative than down", max(direction[Valence], direction[Arousal]) < 0, fmt.Sprintf("up less down %v", direction)},
		{"tempo hardly matters", gap(tempo, Mood{}) < negligible, fmt.Sprintf("trend %v", tempo)},
		{"volume hardly matters", gap(volume, Mood{}) < negligible, fmt.Sprintf("trend %v", volume)},
	}
}
