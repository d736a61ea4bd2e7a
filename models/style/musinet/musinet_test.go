package musinet

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

// march has a broken major triad in crotchets over a held tonic, in 4/4 at 120 beats a minute.
func march(bars int, tonic music.Pitch) *midifile.File {
	file := &midifile.File{Grid: music.Grid{Tempos: []music.Tempo{{QuarterSeconds: 0.5}}, Metres: []music.Metre{{Beats: 4, Unit: 4}}}}
	for beat := range 4 * bars {
		start := float64(beat) / 2
		if beat%4 == 0 {
			file.Notes = append(file.Notes, music.Note{Start: start, End: start + 2, Pitch: tonic - 24, Velocity: 80})
		}
		file.Notes = append(file.Notes, music.Note{Start: start, End: start + 0.5, Pitch: tonic + []music.Pitch{0, 4, 7, 4}[beat%4], Velocity: 80})
	}
	return file
}

func TestEncodeFillsFourBanksInACommonKey(t *testing.T) {
	want := make([]float32, Inputs)
	for step := range bankInputs {
		want[step] = []float32{0, 4, 7, 4}[step/4%4] / 24
		if step%4 == 0 {
			want[bankInputs+step] = 1
		}
		if step%16 == 0 {
			want[3*bankInputs+step] = 1
		}
	}
	for _, tonic := range []music.Pitch{72, 75, 67} {
		if got, err := Encode(march(20, tonic)); err != nil || !slices.Equal(got, want) {
			t.Errorf("on %v: error %v, inputs %v", tonic, err, got)
		}
	}
	if _, err := Encode(march(12, 72)); !errors.Is(err, ErrNoBars) {
		t.Errorf("12 bars give %v", err)
	}
}

func TestADrawIsLearnt(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var examples []Example
	for i := range 60 {
		example := Example{Inputs: make([]float32, Inputs), Period: i % Periods, Work: fmt.Sprint(i % 36)}
		for range 100 {
			example.Inputs[example.Period*bankInputs+rng.IntN(bankInputs)] = 1
		}
		examples = append(examples, example)
	}
	train, test, ok := Draw(examples, rng)
	if !ok || len(train) != 24 || len(test) != 6 {
		t.Fatalf("drew %d and %d", len(train), len(test))
	}
	for _, held := range test {
		if slices.ContainsFunc(train, func(e Example) bool { return e.Work == held.Work }) {
			t.Errorf("work %s is on both sides", held.Work)
		}
	}
	network := New(1)
	if cycles := network.Learn(train); cycles == 0 || cycles == MostCycles || network.Right(test) < 5 {
		t.Errorf("%d cycles, %d of 6 right", cycles, network.Right(test))
	}
	if _, _, ok := Draw(examples[:27], rng); ok {
		t.Error("nine pieces a period made a draw")
	}
}
