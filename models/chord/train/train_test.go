package train

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/render"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestGradients(t *testing.T) {
	for _, lookAhead := range []bool{false, true} {
		rng, params := rand.New(rand.NewPCG(1, 2)), nn.NewParams(1)
		o := newObjective(params, features.MIDI, noteShape)
		p := brokenChords(rng, 4).excerpt(0, 6)
		p.keys = segments[music.Key]{{0, 100, music.Key{Tonic: 2}}}
		e := noteExample(p, lookAhead, rng)
		if err := nn.CheckGradients(params, func() float64 { return o.backpropagate(e).Sum }); err != nil {
			t.Errorf("look-ahead %v: %v", lookAhead, err)
		}
	}
}

func TestGradientsForSound(t *testing.T) {
	rng, params := rand.New(rand.NewPCG(1, 2)), nn.NewParams(1)
	shape := audioShape
	shape.Width, shape.HarmonicUnits, shape.Reverse = 8, 4, []bool{false}
	o := newObjective(params, features.Audio, shape)
	labels := Labels{
		chords: segments[music.Chord]{{0.1, 1, music.Chord{Quality: music.Minor}}},
		rests:  segments[bool]{{0, 0.1, true}},
	}
	c := newClip(recordedClip, labels, render.Noise(music.SampleRate/3, rng))
	c.triadsOnly = true
	e := (&clipSet{}).example(c, true, rng)
	if err := nn.CheckGradients(params, func() float64 { return o.backpropagate(e).Sum }); err != nil {
		t.Error(err)
	}
}

func TestAugmentedNotesKeepTheirTargets(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		p := brokenChords(rng, 40)
		p.fromScore = true
		p.augment(rng)
		for _, n := range p.notes {
			belongs := func(time float64) bool {
				class, bass, _ := p.targetsAt(time, noteVocabulary)
				return class != nn.Ignore &&
					noteVocabulary.ChordAt(class).Classes().With(music.PitchClass(bass)).Has(n.Pitch.Class())
			}
			const jitter = 0.06
			if !belongs(n.Start+jitter) && !belongs(n.Start) && !belongs(n.Start-jitter) {
				t.Fatalf("%+v is not in its chord, stretched by %v and moved by %d", n, p.stretch, p.transposition)
			}
		}
	}
}

func TestProgressions(t *testing.T) {
	const header = "split,key,chords\n"
	songs := must(parseProgressions(strings.NewReader(header + "valid,C:maj,C:maj . | . N | [3/4] [A:min] E:7 . .")))
	c, e7 := music.Chord{Quality: music.Major}, music.Chord{Root: 4, Quality: music.Dominant7}
	want := Labels{
		segments[music.Chord]{{0, 3, c}, {4, 7, e7}},
		segments[music.Key]{{0, 3, music.Key{}}, {4, 7, music.Key{Tonic: 9, Minor: true}}},
		nil, false,
	}
	if songs[0].split != "valid" || !reflect.DeepEqual(songs[0].labels, want) {
		t.Errorf("got %+v", songs[0])
	}
	for _, bad := range []string{"", "key,chords\n", header + "train,C:maj,", header + "train,C:maj,C:what"} {
		if _, err := parseProgressions(strings.NewReader(bad)); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestExercisesPlayTheirLabels(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		p := randomExercise(rng, nil, longBars)
		var inChord metrics.Mean
		for _, n := range p.notes {
			if label, found := p.chords.at(n.Start + 0.001); found {
				inChord.Count(label.Classes().With(label.BassClass()).Has(n.Pitch.Class()), n.End-n.Start)
			}
		}
		if !(inChord.Mean() > 0.45) {
			t.Fatalf("only %.2f of the notes are in %v", inChord.Mean(), p.chords)
		}
	}
}

func TestLateLabelsSnapToTheirOnsets(t *testing.T) {
	labels := segments[int]{{0.05, 2.06, 1}, {2.06, 3.5, 2}}
	labels.snap([]float64{0, 1, 2, 3})
	if want := (segments[int]{{0, 2, 1}, {2, 3.5, 2}}); !slices.Equal(labels, want) {
		t.Errorf("got %v, want %v", labels, want)
	}
}

func TestPowerChordsLeaveTheMelodyItsThird(t *testing.T) {
	p := &piece{melody: []uint16{1}}
	p.chords = segments[music.Chord]{{0, 1, music.Chord{Quality: music.Major}}}
	p.addNotes(0, 1, []music.Pitch{48, 52, 55, 76})
	p.notes[3].Track = 1
	p.makePowerChords()
	for i, want := range []music.Pitch{48, 55, 55, 76} {
		if p.notes[i].Pitch != want {
			t.Errorf("note %d is %v, want %v", i, p.notes[i].Pitch, want)
		}
	}
	if got := p.chords[0].value.String(); got != "C:5" {
		t.Errorf("the label is %s", got)
	}
}
