package features

import (
	"math"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

// harmonics returns a second of a tone with some of its partials.
func harmonics(pitch float64, partials ...float64) []float32 {
	var pitches []float64
	for _, partial := range partials {
		pitches = append(pitches, pitch+12*math.Log2(partial))
	}
	return sines(pitches...)
}

func TestF0OfSteadyTones(t *testing.T) {
	for pitch := 33.0; pitch <= 96; pitch += 0.7 {
		timbres := [][]float64{{1}}
		if pitch < 90 {
			timbres = append(timbres, []float64{1, 2, 3, 4})
		}
		if pitch < 72 {
			timbres = append(timbres, []float64{2, 3, 4})
		}
		for _, partials := range timbres {
			rows := extractAudio(t, harmonics(pitch, partials...), F0)
			if row := F0At(rows, 50); !row.Voiced || math.Abs(float64(row.Pitch)-pitch) > 0.15 {
				t.Errorf("partials %v of %.1f give %+v", partials, pitch, row)
			}
		}
	}
}

func TestSilenceAndHissHaveNoNotes(t *testing.T) {
	for _, samples := range [][]float32{nil, {1}, sines(), whiteNoise(3 * music.SampleRate)} {
		var summary SoundSummary
		summary.Add(extractAudio(t, samples, SoundKinds))
		if notes := extractAudio(t, samples, SoloNotes); notes.Len() > 0 || summary.Kind() == SoloSound {
			t.Errorf("%d samples give %d rows of notes, and kind %d", len(samples), notes.Len(), summary.Kind())
		}
	}
}

// odeToJoy returns two phrases of legato notes, with a breath between them.
func odeToJoy() (line []music.Note) {
	for i, step := range []music.Pitch{4, 4, 5, 7, 7, 5, 4, 2, 0, 0, 2, 4, 4, 2, 2, 4, 4, 5, 7, 7, 5, 4, 2, 0, 0} {
		start := 0.3 + 0.5*float64(i+i/15)
		line = append(line, music.Note{Start: start, End: start + 0.5, Pitch: 57 + step})
	}
	return line
}

func TestSoloNotesSurviveASingersHabits(t *testing.T) {
	line := odeToJoy()
	for name, s := range map[string]singer{
		"plain":         {slide: 0.05},
		"humming":       {slide: 0.05, hums: true},
		"vibrato":       {slide: 0.05, vibrato: 0.7, vibratoRate: 5.5},
		"scoops":        {slide: 0.05, scoop: 3, consonants: 1},
		"slides":        {slide: 0.16},
		"between keys":  {slide: 0.05, tuning: 0.42, intonation: 0.1},
		"drifting flat": {slide: 0.05, drift: -0.07},
	} {
		s.breath, s.wobble = 0.02, 0.05
		rows := extractAudio(t, s.sing(line, newRandom()).samples, SoloNotes)
		var found []SoloNote
		for i := 0; i < rows.Len(); i += 2 {
			if first := SoloNoteAt(rows, i); first.Length != 0 || rows.Times[i]-first.Start > SoloNoteDelay {
				t.Errorf("%s: the row at %.2f s is %+v", name, rows.Times[i], first)
			}
			found = append(found, SoloNoteAt(rows, i+1))
		}
		counts := matchCounts{given: len(found), wanted: len(line)}
		for _, want := range line {
			counts.right += int(flag(slices.ContainsFunc(found, func(got SoloNote) bool {
				return got.Pitch == want.Pitch && math.Abs(got.Start-want.Start) < 0.08
			})))
		}
		if counts.f() < 0.92 {
			t.Errorf("%s gives %+v: %v", name, counts, found)
		}
	}
}
