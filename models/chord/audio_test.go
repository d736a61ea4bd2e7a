package chord

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// pluck makes a second of sound for each chord, from strings that are some semitones sharp.
func pluck(volume, sharp float64, chords ...[]music.Pitch) []float32 {
	samples := make([]float32, len(chords)*music.SampleRate)
	for i, pitches := range chords {
		for _, pitch := range pitches {
			for partial := 1.0; partial <= 5; partial++ {
				angle := 2 * math.Pi * partial * 440 * math.Exp2((float64(pitch)+sharp-69)/12) / music.SampleRate
				wave := complex(volume/partial, 0)
				turn := complex(math.Cos(angle), math.Sin(angle)) * complex(1-partial/music.SampleRate, 0)
				for j := range music.SampleRate {
					wave *= turn
					samples[i*music.SampleRate+j] += float32(imag(wave))
				}
			}
		}
	}
	return samples
}

func TestSound(t *testing.T) {
	song := [][]music.Pitch{{67, 60, 64, 72}, {69, 60, 64, 69}, {69, 60, 65, 69}, {67, 62, 65, 71}, {67, 60, 64, 72}}
	rng := rand.New(rand.NewPCG(1, 1))
	wave := func(f func(seconds float64) float64) []float32 {
		samples := make([]float32, 6*music.SampleRate)
		for i := range samples {
			samples[i] = float32(f(float64(i) / music.SampleRate))
		}
		return samples
	}
	level := 0.0
	rumble := func(float64) float64 {
		level = 0.99*level + 0.02*rng.NormFloat64()
		return level
	}
	m := bundledModel(t)
	for name, test := range map[string]struct {
		samples []float32
		want    string
	}{
		"ukulele":     {pluck(0.1, 0, song...), "C Am F G7 C"},
		"quiet":       {pluck(0.001, 0, song...), "C Am F G7 C"},
		"out of tune": {pluck(0.1, 0.3, song...), "C Am F G7 C"},
		"silence":     {wave(func(float64) float64 { return 0 }), ""},
		"hiss":        {wave(func(float64) float64 { return rng.Float64() - 0.5 }), ""},
		"rumble":      {wave(rumble), ""},
		"mains buzz":  {wave(func(s float64) float64 { return 0.02 * (math.Mod(50*s, 1) - 0.5) }), ""},
		"one tone":    {wave(func(s float64) float64 { return 0.1 * math.Sin(2*math.Pi*440*s) }), ""},
	} {
		for _, live := range []bool{true, false} {
			var result transcript
			session := m.NewSession(features.Audio, live, &result)
			pushInFrames(session, semitonesOf(t, test.samples), 0, 1, rng)
			var settled transcript
			for time := 0.7; time < 5; time++ {
				settled.Chord(Span{Chord: result.at(time)})
			}
			for _, span := range result.spans {
				if span.Chord.Quality != music.NoChord && span.Pitches.Classes() != span.Chord.Classes() {
					t.Errorf("%s, live %v: %v has the pitches %v", name, live, span.Chord,
						slices.Collect(span.Pitches.All()))
				}
			}
			key, known := session.MainKey()
			spurious := test.want == "" && (known || len(result.spans) > 0)
			if settled.names() != test.want || spurious || known && key.Best() != (music.Key{}) {
				t.Errorf("%s, live %v: got %q in %v, want %q", name, live, result.names(), key.Best(), test.want)
			}
		}
	}
}

// hear returns the chords of a sound, as a file.
func hear(t *testing.T, samples []float32) *transcript {
	var result transcript
	rows := semitonesOf(t, samples)
	bundledModel(t).NewSession(features.Audio, false, &result).Push(Rows{rows}, rows.Times[rows.Len()-1], true)
	return &result
}

func TestHalfASecondOfAChordIsNamed(t *testing.T) {
	for root := range music.Pitch(12) {
		for _, third := range []music.Pitch{3, 4} {
			pitches := []music.Pitch{48 + root, 55 + root, 60 + root, 60 + root + third}
			triad := music.Classes(root.Class(), (root + third).Class(), (root + 7).Class())
			want, _ := music.NameClasses(triad, root.Class())
			if got := hear(t, pluck(0.1, 0, pitches)[:music.SampleRate/2]).at(0.3); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
}

func TestAClearBassMakesAnInversion(t *testing.T) {
	var chords [][]music.Pitch
	for _, pitches := range [][]music.Pitch{{48, 60, 64, 67}, {47, 62, 67, 71}, {45, 60, 64, 69}, {40, 60, 67, 72}} {
		chords = append(chords, pitches, pitches)
	}
	if got, want := hear(t, pluck(0.1, 0, chords...)).names(), "C G/B Am C/E"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMusicAQuarterToneOutStaysInOneKey(t *testing.T) {
	var samples []float32
	for i, pitches := range [][]music.Pitch{{43, 59, 62, 67}, {48, 60, 64, 67}, {50, 62, 66, 69}, {43, 59, 62, 67}} {
		samples = append(samples, pluck(0.1, 0.47+0.05*float64(min(i, 2)), pitches, pitches)...)
	}
	if got, want := hear(t, samples).names(), "G C D G"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
