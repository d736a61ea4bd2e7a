package emotion

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/nn"
)

func noise(rng *rand.Rand, rows, cols int) nn.Matrix {
	m := nn.NewMatrix(rows, cols)
	nn.Normal(0.5)(m, rng)
	return m
}

func someTargets(rows int) [][heads]target {
	return slices.Repeat([][heads]target{{
		{mood: Mood{0.3, -0.2}, weight: 1},
		{mood: typical[1], signsOnly: true, shift: Mood{0.1, 0.2}, weight: 0.5},
	}}, rows)
}

func TestSoundGradients(t *testing.T) {
	rng, params := rand.New(rand.NewPCG(1, 1)), nn.NewParams(1)
	net, images, cues := newSoundNet(params, ""), noise(rng, 5*imageValues, 1), noise(rng, 5, soundCues)
	net.conv1.Activation, net.conv2.Activation, net.hidden.Activation = nn.Tanh, nn.Tanh, nn.Tanh // differences fail at kinks
	var grad nn.Matrix
	if err := nn.CheckGradients(params, func() float64 {
		loss := batchLoss(&grad, net.rate(net.view(images, cues, rand.New(rand.NewPCG(2, 2))), []int{3, 2}), someTargets(5))
		net.backward(grad)
		return loss
	}); err != nil {
		t.Error(err)
	}
}

// cadence plays the chords I, IV, V and I of C major, broken, for 16 seconds.
func cadence() []music.Event {
	var notes []music.Note
	for i := range 64 {
		root := []music.Pitch{48, 53, 55, 48}[i/8%4]
		start := float64(i) / 4
		notes = append(notes, music.Note{Start: start, End: float64(i/4 + 1), Pitch: root + []music.Pitch{0, 7, 16, 24}[i%4], Velocity: uint8(60 + i%4*4)})
	}
	return music.Events(notes, nil)
}

func bundledModel(t testing.TB) *Model {
	model, err := Load("")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestNotesFollowTempoLoudnessAndMode(t *testing.T) {
	model := bundledModel(t)
	played, _ := model.judgeNotes(cadence())
	for _, c := range []change{{faster: 0.5}, {louder: 20}, {mode: otherMode(cadence())}} {
		changed, _ := model.judgeNotes(c.apply(cadence()))
		moved, want := changed.Mood.plus(-1, played.Mood), c.shift()
		if along := (moved[0]*want[0] + moved[1]*want[1]) / want.Distance(Mood{}); !(along > 0.05) {
			t.Errorf("%+v moves the mood by %v", c, moved)
		}
	}
}

func TestEvidenceNamesWhatWasPlayed(t *testing.T) {
	model := bundledModel(t)
	for text, c := range map[string]change{
		"major harmony: brighter": {}, "minor harmony: darker": {mode: otherMode(cadence())},
		"quick notes: livelier": {faster: 1}, "sustained notes: calmer": {faster: -1},
		"loud playing: livelier": {louder: 60}, "soft playing: calmer": {louder: -30},
	} {
		answer, _ := model.judgeNotes(c.apply(cadence()))
		i := slices.IndexFunc(answer.Evidence, func(e sdk.Evidence) bool { return e.Text == text })
		if i < 0 {
			t.Errorf("%q is not in %v", text, answer.Evidence)
			continue
		}
		for axis, way := range ways {
			if pull := slices.Index(way[:], text[strings.LastIndex(text, " ")+1:]); pull >= 0 && answer.Evidence[i].Weight > 0 != (pull == side(answer.Mood[axis])) {
				t.Errorf("%v has the wrong sign for %v", answer.Evidence[i], answer.Mood)
			}
		}
	}
}

func TestColourKnowsChordsAndModes(t *testing.T) {
	for kind, intervals := range chordKinds {
		var classes, bass chroma
		for _, interval := range intervals {
			classes[(kind+interval)%12] = 1
		}
		bass[kind] = 1
		var sums colour
		new(colourist).add(&sums, classes, bass)
		if sums[sumKinds+kind] < 0.8 || kind < 2 && sums[sumModes] > 0 != (kind == 0) {
			t.Errorf("%v: got %.2f", intervals, sums)
		}
	}
}

func TestBeatIsStrongOnlyWhenSteady(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for jitter, steady := range map[float64]bool{0: true, 0.45: false} {
		var b beat
		var a accents
		for i := range 200 {
			a.add(&b, 0.5*float64(i)+jitter*rng.Float64(), 1)
		}
		var cues [beatCues]float32
		if b.read(cues[:]); cues[1] > 0.5 != steady {
			t.Errorf("jitter %v: got %.2f", jitter, cues)
		}
	}
}

func TestHarmonyIsTheSameInEveryKey(t *testing.T) {
	var want [harmonyCues]float32
	for tonic := range 12 {
		var h harmony
		for _, chord := range [][]int{{0, 4, 7}, {9, 0, 4}, {5, 9, 0}, {7, 11, 2}} {
			var classes, bass chroma
			for _, class := range chord {
				classes[(tonic+class)%12] = 1
			}
			bass[(tonic+chord[0])%12] = 1
			h.add(classes, bass)
		}
		var got [harmonyCues]float32
		if h.read(got[:]); tonic == 0 {
			want = got
		}
		if !slices.EqualFunc(got[:], want[:], func(a, b float32) bool { return abs(a-b) < 1e-3 }) {
			t.Errorf("tonic %d: got %v, want %v", tonic, got, want)
		}
	}
	if major, minor := want[sumFrames+1], want[sumFrames+2]; abs(major-0.75)+abs(minor-0.25) > 1e-3 {
		t.Errorf("%v of the chords are major and %v minor", major, minor)
	}
}

func TestMemoryOffJudgesEachStepAlone(t *testing.T) {
	model, probes := bundledModel(t), newProbes()
	last := func(memory bool, before []float32) (answer Answer) {
		// The shared second covers the analysis windows, and what is new in it does not move the tuning.
		all, _ := features.Extract(features.Block{Samples: slices.Concat(before, probes[heldTone].samples[:music.SampleRate])}, features.Mel, features.Semitones)
		model.FollowSound(memory, func(a Answer) { answer = a }).Hear(all[0], all[1])
		return answer
	}
	for memory, differs := range map[bool]bool{true: true, false: false} {
		if d := last(memory, probes[tempoRamp].samples).Mood.Distance(last(memory, probes[minorThird].samples).Mood); d > 0.02 != differs {
			t.Errorf("memory %v: the past moves the answer by %.3f", memory, d)
		}
	}
}

func TestParseMood(t *testing.T) {
	for text, want := range map[string]Mood{" Sad": {-0.4, -0.4}, "q4": {0.4, -0.4}, "angry": {-0.4, 0.4}, "-0.3,0.5": {-0.3, 0.5}, "(1; -1)": {1, -1}} {
		if got, err := ParseMood(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "glum", "0.5", "2,0", "nan,0", "0,5;0,5"} {
		if _, err := ParseMood(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestPracticeSumsUpPhrasesOfSound(t *testing.T) {
	practice := Practice{Target: typical[2]}
	var phrases []string
	for i, level := range []float64{-20, -20, -22, -40, -20, -20, -20, -20, math.NaN(), -30, math.NaN()} {
		a := Answer{Time: float64(i+1) * SoundStep, Level: level, Mood: Mood{0.4, -0.4}}
		if i > 3 {
			a.Mood = Mood{-0.3, -0.4}
		}
		if math.IsNaN(level) {
			a = Answer{Time: a.Time, Abstain: Silence}
		}
		if phrase := practice.AddSound(a); phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	want := "0.0 to 2.0 s: calm (+0.40, -0.40), 0.80 from the target, 0% sad: try darker\n" +
		"2.0 to 4.0 s: sad (-0.30, -0.40), 0.10 from the target, 100% sad: on target"
	if got := strings.Join(phrases, "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func BenchmarkNotes(b *testing.B) {
	model, events := bundledModel(b), cadence()
	var long []music.Event
	for i := range 32 {
		for _, e := range (change{faster: 1}).apply(events) {
			e.Time += 8 * float64(i)
			long = append(long, e)
		}
	}
	notes, end := notesOf(long)
	for b.Loop() {
		model.FollowNotes(nil).Hear(notes, end, true)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(long)/2), "ns/note")
}

func BenchmarkSound(b *testing.B) {
	follower := bundledModel(b).FollowSound(true, nil)
	all, _ := features.Extract(features.Block{Samples: newProbes()[scaleUp].samples}, features.Mel, features.Semitones)
	for b.Loop() {
		follower.Hear(all[0], all[1])
	}
	b.ReportMetric(float64(b.N)*probeSeconds/b.Elapsed().Seconds(), "x-real-time")
}
