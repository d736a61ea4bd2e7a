package main

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/rhythm"
)

// synthesise plays notes as plucked strings, and drums as a falling sine or a burst of noise.
func synthesise(notes []music.Note, seconds float64) []float32 {
	rng, samples := rand.New(rand.NewPCG(1, 1)), make([]float32, int(seconds*music.SampleRate))
	for _, n := range notes {
		first, hertz := int(n.Start*music.SampleRate), 440*math.Exp2(float64(n.Pitch-69)/12)
		length := max(n.End-n.Start, 0.2)
		for i := 0; i < int(length*music.SampleRate) && first+i < len(samples); i++ {
			t := float64(i) / music.SampleRate
			var x float64
			switch {
			case !n.Drum:
				sin, cos := math.Sincos(2 * math.Pi * hertz * t)
				x = 0.5 * sin * (1 + cos + cos*cos) * math.Exp(-2*t/length)
			case n.Pitch == 36:
				x = 3 * math.Sin(2*math.Pi*(55*t-2*math.Exp(-40*t))) * math.Exp(-25*t)
			case n.Pitch == 38:
				x = (rng.NormFloat64() + math.Sin(2*math.Pi*190*t)) * math.Exp(-30*t)
			default:
				x = 0.2 * rng.NormFloat64() * math.Exp(-80*t)
			}
			samples[first+i] += float32(0.08 * x * min((length-t)/0.03, 1))
		}
	}
	return samples
}

func (b band) sound() []float32 {
	return synthesise(b.notes(), b.start+float64(b.bars*b.beats)*60/b.bpm)
}

func hear(t *testing.T, samples []float32, options engine.Options) *engine.Report {
	return must(newEngine().Classify(t.Context(), engine.Samples(samples), options))
}

func TestRecordings(t *testing.T) {
	for metre, b := range map[string]band{"4/4": {14, 4, 0.8, 104, 0.005}, "3/4": {16, 3, 0.8, 131, 0.005}} {
		t.Run(metre, func(t *testing.T) {
			samples := b.sound()
			report := hear(t, samples, file)
			b.check(t, report.Timeline, 1)
			tempo, got := summary(report, rhythm.TempoOutput).Value, summary(report, rhythm.MetreOutput).Label
			if math.Abs(tempo-b.bpm) > 1 || got != metre {
				t.Errorf("got %s at %v bpm", got, tempo)
			}
			b.check(t, hear(t, samples, live).Timeline, 8)
		})
	}
}

func TestDrumsAlone(t *testing.T) {
	b := band{14, 4, 0.8, 104, 0.005}
	drums := slices.DeleteFunc(b.notes(), func(n music.Note) bool { return !n.Drum })
	samples := synthesise(drums, b.start+float64(b.bars*b.beats)*60/b.bpm)
	for _, options := range []engine.Options{file, live} {
		report := hear(t, samples, options)
		tempo, count := summary(report, rhythm.TempoOutput), len(beats(report.Timeline))
		if math.Abs(tempo.Value-b.bpm) > 1 || count < b.bars*b.beats/2 {
			t.Errorf("%+v: %d beats and %+v", options, count, tempo)
		}
	}
}

func TestLiveBeatsOfAudioIgnoreTheFuture(t *testing.T) {
	const cut = 12.3
	samples := band{8, 4, 0.8, 104, 0.005}.sound()
	before := func() (all [][2]float64) {
		for _, beat := range beats(hear(t, samples, live).Timeline) {
			if beat.Time <= cut {
				all = append(all, [2]float64{beat.Time, beat.Value})
			}
		}
		return all
	}
	want := before()
	slices.Reverse(samples[cut*music.SampleRate:])
	if got := before(); len(want) < 8 || !reflect.DeepEqual(got, want) {
		t.Errorf("the beats are %v or %v, depending on what follows", got, want)
	}
}

func TestItAbstainsOnSound(t *testing.T) {
	const seconds = 25
	rng := rand.New(rand.NewPCG(1, 1))
	var free, chord []music.Note
	for time := 0.0; time < seconds; time += 0.08 + 0.7*rng.Float64() {
		free = append(free, music.Note{Start: time, End: time + 0.5, Pitch: music.Pitch(45 + rng.IntN(40))})
	}
	for _, pitch := range []music.Pitch{36, 48, 52, 55, 59} {
		chord = append(chord, music.Note{End: seconds, Pitch: pitch})
	}
	var ticks []music.Note
	for i := range seconds {
		ticks = append(ticks, music.Note{Start: float64(i), Pitch: 42, Drum: true})
	}
	for name, notes := range map[string][]music.Note{
		"silence": nil, "free time": free, "a held chord": chord, "a clock": ticks,
	} {
		samples := synthesise(notes, seconds)
		for _, options := range []engine.Options{file, live} {
			report := hear(t, samples, options)
			if summary(report, rhythm.TempoOutput).Abstain == "" || len(beats(report.Timeline)) > 3 {
				t.Errorf("%s, %+v: %d beats and %v", name, options, len(beats(report.Timeline)), report.Summary)
			}
		}
	}
}
