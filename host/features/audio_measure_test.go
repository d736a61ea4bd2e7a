package features

import (
	"math"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

func audioMeasures() (all []*Feature) {
	for _, f := range Catalogue {
		if f.Medium == Audio && f.IsMeasure() {
			all = append(all, f)
		}
	}
	return all
}

// measuresOf returns every audio measure of a whole piece, by "feature.column".
func measuresOf(t *testing.T, samples []float32) map[string]float64 {
	values := map[string]float64{}
	for _, f := range audioMeasures() {
		for i, value := range extractAudio(t, samples, f.ID).Row(0) {
			values[f.ID.Name()+"."+f.Columns[i]] = float64(value)
		}
	}
	return values
}

// drumming returns ten seconds of decaying bursts of noise.
func drumming(bpm float64) []float32 {
	samples := whiteNoise(10 * music.SampleRate)
	for i := range samples {
		samples[i] *= float32(0.002 + math.Exp(-40*math.Mod(float64(i)/music.SampleRate+0.2, 60/bpm)))
	}
	return samples
}

func TestAudioMeasuresOfKnownSounds(t *testing.T) {
	type near struct{ value, within float64 }
	for name, c := range map[string]struct {
		samples []float32
		want    map[string]near
	}{
		"a sine, then silence": {slices.Concat(sines(69), sines()), map[string]near{
			"level.mean": {20 * math.Log10(0.2), 0.4}, "level.sounding": {0.5, 0.03}, "spectrum.centroid": {440, 80},
			"contour.pitch": {69, 0.1}, "contour.held": {1, 0.05}, "tonality.A": {1, 0.05}, "harmony.pitch": {69, 0.3},
			"onsets.bpm": {0, 0},
		}},
		"white noise": {whiteNoise(5 * music.SampleRate), map[string]near{ // uniform up to 7 kHz
			"spectrum.centroid": {3500, 150}, "spectrum.rolloff": {0.85 * 7000, 300}, "spectrum.flatness": {-1, 1},
			"spectrum.bandwidth": {7000 / math.Sqrt(12), 100}, "mfcc.c2": {0, 3}, "contour.voiced": {0, 0.02},
			"onsets.onsets_per_second": {0, 0.5}, "onsets.bpm": {0, 0},
		}},
		"E minor": {sines(52, 64, 67, 71), map[string]near{
			"tonality.tonic": {4, 0}, "tonality.minor": {1, 0}, "harmony.minor": {1, 0.1}, "harmony.triad": {1, 0.1},
			"harmony.partials": {4, 0.3}, "harmony.tritones": {0, 0.02},
		}},
		"drums at 97": {drumming(97), map[string]near{
			"onsets.bpm": {97, 1}, "onsets.onsets_per_second": {97.0 / 60, 0.15}, "onsets.clarity": {0.9, 0.15},
		}},
		"drums at 144": {drumming(144), map[string]near{"onsets.bpm": {144, 1}}},
	} {
		got := measuresOf(t, c.samples)
		for column, want := range c.want {
			if value, ok := got[column]; !ok || !(math.Abs(value-want.value) <= want.within) {
				t.Errorf("%s: %s is %.3f, want %.3f", name, column, value, want.value)
			}
		}
	}
}

func TestModulationPeaksAtTheRateOfATremolo(t *testing.T) {
	for i := range modulationRates - 1 {
		samples := whiteNoise(6 * music.SampleRate)
		for n := range samples {
			samples[n] *= float32(math.Exp(math.Sin(2*math.Pi*float64(n<<i)/music.SampleRate) - 1))
		}
		treble := extractAudio(t, samples, Modulation).Row(0)[2*modulationRates:]
		if slices.Max(treble) != treble[i] {
			t.Errorf("%d Hz gives %v", 1<<i, treble)
		}
	}
}

func TestGainMovesOnlyTheMeanLevel(t *testing.T) {
	loud := slices.Concat(sines(48, 64, 67), sines(53, 69, 72), drumming(120)[:2*music.SampleRate])
	for i, noise := range whiteNoise(len(loud)) {
		loud[i] += noise / 50
	}
	soft := slices.Clone(loud)
	for i := range soft {
		soft[i] /= 4
	}
	got := measuresOf(t, soft)
	got["level.mean"] += 20 * math.Log10(4)
	for column, want := range measuresOf(t, loud) {
		if !(math.Abs(got[column]-want) <= 0.02+0.02*math.Abs(want)) {
			t.Errorf("%s moves from %.3f to %.3f", column, want, got[column])
		}
	}
}

func TestSilenceMeasuresZero(t *testing.T) {
	for _, samples := range [][]float32{nil, sines()} {
		for column, value := range measuresOf(t, samples) {
			if value != float64(MelSilence*flag(column == "level.mean")) {
				t.Errorf("%s is %v", column, value)
			}
		}
	}
}

func TestAudioMeasuresFollowTheCadenceInAnyBlocks(t *testing.T) {
	samples := slices.Concat(sines(60, 64), drumming(150)[:music.SampleRate*3/2])
	for cadence, rows := range map[Cadence]int{{}: 26, {AtEnd: true}: 1, {Every: 1}: 3, {Every: 0.5, Window: true}: 5} {
		var whole []Series
		for _, size := range []int{len(samples), 100, 7001} {
			pipeline, fed := NewPipeline(Settings{}), 0
			var blocks []*Series
			for _, f := range audioMeasures() {
				blocks = append(blocks, pipeline.request(f, cadence))
			}
			joined := make([]Series, len(blocks))
			for chunk := range slices.Chunk(samples, size) {
				fed += len(chunk)
				pipeline.Feed(&Block{Time: float64(fed) / music.SampleRate, Samples: chunk, End: fed == len(samples)})
				for i := range joined {
					joined[i].Extend(blocks[i])
				}
			}
			if whole == nil {
				whole = joined
			}
			for i, s := range joined {
				if s.Len() != rows || !slices.Equal(s.Values, whole[i].Values) {
					t.Errorf("%s %+v: %d rows in blocks of %d, or other values", s.ID, cadence, s.Len(), size)
				}
			}
		}
		if seconds := whole[0].Row(1 % rows)[LevelSeconds]; cadence.Window && seconds != 0.5 {
			t.Errorf("a window has %v s of sound", seconds)
		}
	}
}
