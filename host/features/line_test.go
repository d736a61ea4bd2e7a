package features

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

func key(start, end float64, pitch int) music.Note {
	return music.Note{Start: start, End: end, Pitch: music.Pitch(pitch), Velocity: 80}
}

func featureOf(id ID, notes []music.Note) *Series {
	return must(Extract(Block{Events: music.Events(notes, nil)}, id))[0]
}

func pitchesOf(line []LineNote) (pitches []int) {
	for _, note := range line {
		pitches = append(pitches, int(note.Pitch))
	}
	return pitches
}

func TestATuneAlonePassesThrough(t *testing.T) {
	chance := rand.New(rand.NewPCG(2, 2))
	for _, style := range []struct{ shortest, longest, overlap float64 }{
		{0.1, 1, -0.05}, {0.01, 0.03, 0}, {0.04, 0.08, 0.09}, {0.3, 2, 0.25},
	} {
		var notes []music.Note
		var want []int
		for time := 0.0; len(notes) < 300; {
			next := time + style.shortest + chance.Float64()*(style.longest-style.shortest)
			want = append(want, chance.IntN(128))
			notes = append(notes, key(time, next+style.overlap, want[len(want)-1]))
			time = next
		}
		for _, id := range []ID{Melody, Bass} {
			if got := pitchesOf(Line(nil, featureOf(id, notes))); !slices.Equal(got, want) {
				t.Errorf("%s, played %v:\n got %v\nwant %v", id, style, got, want)
			}
		}
	}
}

// waltz has a tune with rests over a bass note and two chords in each bar.
func waltz() (notes []music.Note, tune, bass []int) {
	bars := [][]int{{76, 77, 79}, {77, 0, 0}, {76, 74, 72}, {74, 0, 71}, {72, 74, 76}, {74, 0, 0}}
	for bar, pitches := range bars {
		start, root := 1.5*float64(bar), 48-5*(bar%2)
		notes, bass = append(notes, key(start, start+1.4, root)), append(bass, root)
		for beat, pitch := range pitches {
			time := start + 0.5*float64(beat)
			if pitch > 0 {
				notes, tune = append(notes, key(time, time+0.45, pitch)), append(tune, pitch)
			}
			if beat > 0 {
				notes = append(notes, key(time, time+0.3, 55), key(time, time+0.3, 60-bar%2))
			}
		}
	}
	return notes, tune, bass
}

func TestLinesLeaveTheAccompanimentOut(t *testing.T) {
	notes, tune, bass := waltz()
	if got := pitchesOf(Line(nil, featureOf(Melody, notes))); !slices.Equal(got, tune) {
		t.Errorf("melody %v, want %v", got, tune)
	}
	if got := pitchesOf(Line(nil, featureOf(Bass, notes))); !slices.Equal(got, bass) {
		t.Errorf("bass %v, want %v", got, bass)
	}
}

func TestALaterNoteOfAChordRevises(t *testing.T) {
	chord := []music.Note{key(1, 2, 60), key(1.004, 2, 72), key(1.008, 2, 48), key(1.012, 2, 64)}
	for id, want := range map[ID][]LineNote{
		Melody: {{1, 60, 80, false}, {1.004, 72, 80, true}},
		Bass:   {{1, 60, 80, false}, {1.008, 48, 80, true}},
	} {
		rows := featureOf(id, chord)
		if got := slices.Collect(LineNotes(rows)); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", id, got, want)
		}
		if line := Line(nil, rows); len(line) != 1 || line[0].Pitch != want[1].Pitch {
			t.Errorf("%s's line is %v", id, line)
		}
	}
}

// improvisation has overlapping notes of all lengths on a loose eighth-note pulse.
func improvisation(count int) (notes []music.Note) {
	chance := rand.New(rand.NewPCG(3, 3))
	for time := 0.1; len(notes) < count; time += 0.25 * float64(chance.IntN(2)) {
		start := time + 0.02*chance.Float64()
		notes = append(notes, key(start, start+0.05+chance.Float64(), 36+chance.IntN(50)))
	}
	return notes
}

func TestLinesIgnoreKeyVelocityAndChannel(t *testing.T) {
	notes := improvisation(2000)
	moved := slices.Clone(notes)
	for i := range moved {
		n := &moved[i]
		n.Pitch, n.Velocity, n.Channel, n.Track = n.Pitch+17, uint8(1+i%127), uint8(i%9), uint16(i%5)
	}
	for _, id := range []ID{Melody, Bass} {
		same := func(a, b LineNote) bool { return a.Time == b.Time && a.Pitch+17 == b.Pitch }
		if !slices.EqualFunc(Line(nil, featureOf(id, notes)), Line(nil, featureOf(id, moved)), same) {
			t.Errorf("%s changed", id)
		}
	}
}

func TestARunOverOneHeldKeyIsNotTheBass(t *testing.T) {
	notes := []music.Note{key(0, 9, 40)}
	for i := range 60 {
		notes = append(notes, key(0.125*float64(i), 0.125*float64(i+1), 72+i%8))
	}
	if got := pitchesOf(Line(nil, featureOf(Bass, notes))); !slices.Equal(got, []int{40}) {
		t.Errorf("bass %v", got)
	}
	if got := len(Line(nil, featureOf(Melody, notes))); got != 60 {
		t.Errorf("the melody has %d of 60 notes", got)
	}
}
