package features

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/tutti-midi/tutti/host/music"
)

func extractAudio(t testing.TB, samples []float32, id ID) *Series {
	t.Helper()
	all, err := Extract(Block{Samples: samples}, id)
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

func whiteNoise(count int) []float32 {
	random, samples := rand.New(rand.NewPCG(1, 2)), make([]float32, count)
	for i := range samples {
		samples[i] = random.Float32() - 0.5
	}
	return samples
}

// sines returns a second of sines of amplitude 0.2.
func sines(pitches ...float64) []float32 {
	samples := make([]float32, music.SampleRate)
	for _, pitch := range pitches {
		for i := range samples {
			samples[i] += float32(0.2 * math.Sin(2*math.Pi*440*math.Exp2((pitch-69)/12)*float64(i)/music.SampleRate))
		}
	}
	return samples
}

func TestPowerSpectrumMatchesGonum(t *testing.T) {
	for size := 16; size <= 4096; size *= 2 {
		plan, signal, windowed := newFFTPlan(size), whiteNoise(size), make([]float64, size)
		for i := range signal {
			windowed[i] = float64(signal[i] * plan.window[i])
		}
		power := make([]float32, size/2+1)
		plan.power(power, signal, make([]float32, 2*size))
		for bin, want := range fourier.NewFFT(size).Coefficients(nil, windowed) {
			if got := math.Sqrt(float64(power[bin])); math.Abs(got-cmplx.Abs(want)) > 1e-4 {
				t.Fatalf("size %d, bin %d: got %v, want %v", size, bin, got, cmplx.Abs(want))
			}
		}
	}
}

func TestDecibels(t *testing.T) {
	for power := 1.1e-10; power < 1e30; power *= 1.07 {
		if got, want := float64(decibels(float32(power))), 10*math.Log10(power); math.Abs(got-want) > 1e-4 {
			t.Fatalf("%g is %v dB, not %v", power, want, got)
		}
	}
}

// The reference comes from testdata/mel_reference.py.
func TestMelMatchesLibrosa(t *testing.T) {
	sweep := make([]float32, music.SampleRate/5)
	for i := range sweep {
		time := float64(i) / music.SampleRate
		sweep[i] = float32(0.5*math.Sin(2*math.Pi*(100+26000*time)*time)) + 0.1*flag(i%101 == 0)
	}
	text, err := os.ReadFile("testdata/mel_reference.txt")
	if err != nil {
		t.Fatal(err)
	}
	mel, reference := extractAudio(t, sweep, Mel), strings.Fields(string(text))
	if len(mel.Values) != len(reference) || mel.Times[0] != 0.02 {
		t.Fatalf("got %d values at %v, want %d", len(mel.Values), mel.Times, len(reference))
	}
	for i, field := range reference {
		if want, _ := strconv.ParseFloat(field, 64); math.Abs(float64(mel.Values[i])-want) > 0.01 {
			t.Errorf("row %d, band %d: got %v, want %v", i/MelBands, i%MelBands, mel.Values[i], want)
		}
	}
}

func TestSemitonesFindNotesInAnyTuning(t *testing.T) {
	for _, sharp := range []float64{0, 0.4, -0.35} {
		for bass := 28; bass < 48; bass++ {
			played := []int{bass, bass + 12, 64, 67, 96}
			var pitches []float64
			for _, pitch := range played {
				pitches = append(pitches, float64(pitch)+sharp)
			}
			semitones := extractAudio(t, sines(pitches...), Semitones)
			for i, got := range semitones.Row(semitones.Len() - 1) {
				if want := 0.2 * flag(slices.Contains(played, SemitoneLowest+i)); math.Abs(float64(got-want)) > 0.01 {
					t.Errorf("%v: pitch %d has %.3f, want %.1f", pitches, SemitoneLowest+i, got, want)
				}
			}
		}
	}
}

func TestSemitones2KeepsToItsTuning(t *testing.T) {
	for _, c := range []struct {
		id      ID
		pitches []float64
		want    [2]int // the loudest pitch after the first, and after the last
	}{
		{Semitones, []float64{69.45, 69.55, 69.55}, [2]int{69, 70}},
		{Semitones2, []float64{69.45, 69.55, 69.55}, [2]int{69, 69}},
		{Semitones2, []float64{69.45, 69.8, 69.8, 69.8}, [2]int{69, 70}},
	} {
		var samples []float32
		for _, pitch := range c.pitches {
			samples = append(samples, sines(pitch)...)
		}
		series := extractAudio(t, samples, c.id)
		loudest := func(i int) int {
			row := series.Row((i+1)*series.Len()/len(c.pitches) - 1)
			return SemitoneLowest + slices.Index(row, slices.Max(row))
		}
		if got := [2]int{loudest(0), loudest(len(c.pitches) - 1)}; got != c.want {
			t.Errorf("%s of %v: got %v, want %v", c.id, c.pitches, got, c.want)
		}
	}
}

func TestAudioChromaSeparatesBassFromTreble(t *testing.T) {
	chroma := extractAudio(t, sines(33, 60, 64, 67, 72), AudioChroma)
	want := [25]float64{0: 0.5, 4: 0.25, 7: 0.25, 12 + 9: 1, 24: 10 * math.Log10(5*0.2*0.2)}
	for i, got := range chroma.Row(chroma.Len() - 1) {
		if math.Abs(float64(got)-want[i]) > 0.05 {
			t.Errorf("%s is %.2f, want %.2f", audioChromaFeature.Columns[i], got, want[i])
		}
	}
	if row := extractAudio(t, sines(), AudioChroma).Row(0); slices.Max(row) != 0 || row[24] != MelSilence {
		t.Errorf("silence gives %v", row)
	}
}

func TestAudioFeaturesIgnoreBlockSize(t *testing.T) {
	voice := randomSinger(newRandom()).sing(odeToJoy()[:4], newRandom())
	samples := slices.Concat(voice.samples, whiteNoise(music.SampleRate))
	for _, id := range []ID{Mel, Semitones, Semitones2, AudioChroma, F0, SoloNotes, SoundKinds} {
		whole := extractAudio(t, samples, id)
		for _, size := range []int{1, 441, 5000} {
			pipeline := NewPipeline(Settings{})
			rows, _ := pipeline.Request(id, Cadence{})
			var joined Series
			fed, before := 0, 0.0
			for chunk := range slices.Chunk(samples, size) {
				fed += len(chunk)
				now := float64(fed) / music.SampleRate
				pipeline.Feed(&Block{Time: now, Samples: chunk})
				if rows.Len() > 0 && (rows.Times[0] <= before || rows.Times[rows.Len()-1] > now) {
					t.Fatalf("%s: rows at %v in the block from %v to %v", id, rows.Times, before, now)
				}
				joined.Extend(rows)
				before = now
			}
			if whole.Len() == 0 || !slices.Equal(joined.Values, whole.Values) ||
				!slices.Equal(joined.Times, whole.Times) {
				t.Errorf("%s differs in blocks of %d", id, size)
			}
		}
	}
}

// BenchmarkAudio times a second of noise, which has the most peaks.
func BenchmarkAudio(b *testing.B) {
	for _, id := range []ID{Mel, AudioChroma, F0, SoundKinds} {
		b.Run(id.Name(), func(b *testing.B) {
			pipeline, block := NewPipeline(Settings{}), Block{Samples: whiteNoise(music.SampleRate)}
			_, _ = pipeline.Request(id, Cadence{})
			for b.Loop() {
				pipeline.Feed(&block)
			}
		})
	}
}
