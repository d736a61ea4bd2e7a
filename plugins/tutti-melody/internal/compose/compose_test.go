package compose

import (
	"bytes"
	"context"
	"errors"
	"index/suffixarray"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gitlab.com/gomidi/midi/v2/smf"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/melody"
	"github.com/tutti-midi/tutti/models/melody/train"
	"github.com/tutti-midi/tutti/models/monitor"
)

func newComposer(t *testing.T) *Composer {
	t.Helper()
	model, err := melody.Load("")
	if err != nil {
		t.Fatal(err)
	}
	return New(model)
}

func plainPlan() *Plan {
	return &Plan{Low: 57, High: 81, Metre: CommonTime, Bars: 8, XMax: UniformThresholds(0.05)}
}

func randomPlan(rng *rand.Rand) *Plan {
	p := &Plan{Key: music.KeyAt(rng.IntN(music.KeyCount)), Bars: 2 + rng.IntN(12)}
	p.XMax = UniformThresholds(rng.Float64() * rng.Float64())
	p.Metre, _ = ParseMetre([]string{"4/4", "3/4", "6/8", "2/2", "5/4", "7/8", "3/8", "12/8"}[rng.IntN(8)])
	p.Low = music.Pitch(40 + rng.IntN(30))
	p.High = p.Low + music.Pitch(13+rng.IntN(12))
	if rng.IntN(2) == 0 {
		p.Allowed = Scales[[]string{"major", "dorian", "pentatonic", "blues"}[rng.IntN(4)]].Add(int(p.Key.Tonic))
	}
	if rng.IntN(2) == 0 {
		chord := func(degree int) music.Chord {
			return music.Chord{Root: p.Key.Tonic.Add(degree), Quality: music.Major}
		}
		p.Chords = [][]music.Chord{{chord(0)}, {chord(5), chord(7)}, {chord(0)}}
	}
	if rng.IntN(2) == 0 {
		p.XMax.Intervals[0], p.XMax.Intervals[5] = 2, 2
		p.XMax.Classes[p.Key.Tonic.Add(9)] = 2
	}
	return p
}

func TestTunesObeyEveryConstraint(t *testing.T) {
	c, rng := newComposer(t), rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(50) {
		p := randomPlan(rng)
		tune, err := c.Compose(p, seed)
		if err != nil {
			t.Fatalf("%+v: %v", p, err)
		}
		if fault := faultOf(p, tune); fault != "" {
			t.Fatalf("%s\n%+v\n%v", fault, p, tune)
		}
	}
}

func faultOf(p *Plan, tune []Note) string {
	step, bar := 0, p.BarSteps()
	for i, note := range tune {
		class := note.Pitch.Class()
		chord, end := p.ChordAt(step)
		_, previousEnd := p.ChordAt(step - 1)
		switch {
		case note.Start != step || note.Length < 1 || step+note.Length > end:
			return "the notes do not fill their bars and chords"
		case note.Pitch < p.Low || note.Pitch > p.High:
			return "a note is out of range"
		case p.Allowed != 0 && !p.Allowed.Has(class) || p.XMax.Classes[class] > 1:
			return "a pitch is not allowed"
		case i > 0 && note.Pitch != tune[i-1].Pitch &&
			p.XMax.Intervals[melody.IntervalClass(int(note.Pitch)-int(tune[i-1].Pitch))] > 1:
			return "an interval is not allowed"
		case len(p.Chords) > 0 && previousEnd == step && !chord.Classes().Has(class):
			return "a chord begins under a foreign note"
		}
		step += note.Length
	}
	last, before := tune[len(tune)-1], tune[len(tune)-2]
	approach := int(before.Pitch) - int(last.Pitch)
	switch {
	case step != p.Bars*bar || last.Length != bar:
		return "the last note does not fill the last bar"
	case len(p.Chords) == 0 && last.Pitch.Class() != p.Key.Tonic || last.Pitch.Class() != p.final():
		return "the tune does not end at home"
	case len(p.Chords) > 0 && p.XMax.Intervals[0] > 1: // there may be no way to a cadence
	case !slices.Contains([]int{-5, -2, -1, 1, 2, 7}, approach):
		return "there is no cadence"
	}
	return ""
}

func TestNoHeldNoteClashesWithTheThird(t *testing.T) {
	c := newComposer(t)
	for tonic := range music.PitchClass(12) {
		p := plainPlan()
		p.Key.Tonic, p.Bars = tonic, 16
		for numeral := range strings.FieldsSeq("I V/vi IV iv I13 V7/ii V/V V7") {
			chord, err := p.Key.Scale().ParseNumeral(numeral)
			if err != nil {
				t.Fatal(err)
			}
			p.Chords = append(p.Chords, []music.Chord{chord})
		}
		tune, err := c.Compose(p, uint64(tonic))
		if err != nil {
			t.Fatal(err)
		}
		for _, note := range tune {
			chord, _ := p.ChordAt(note.Start)
			above, major := note.Pitch.Class().Above(chord.Root), chord.Quality.Third() == music.Major
			if major && (above == 3 || above == 5 && note.Length > 2) || !major && above == 4 {
				t.Errorf("%v over %v", note, chord)
			}
		}
	}
}

func TestTheSeedDecidesTheTune(t *testing.T) {
	c := newComposer(t)
	first, _ := c.Compose(plainPlan(), 1)
	other, _ := c.Compose(plainPlan(), 2)
	again, _ := c.Compose(plainPlan(), 1)
	if !slices.Equal(first, again) || slices.Equal(first, other) {
		t.Errorf("seeds 1, 2 and 1 gave\n%v\n%v\n%v", first, other, again)
	}
}

func TestADeadEndIsAnError(t *testing.T) {
	p := plainPlan()
	p.Chords = [][]music.Chord{{{Root: 2, Quality: music.Minor}}, {{Root: 0, Quality: music.Major}}}
	p.XMax.Intervals = UniformThresholds(2).Intervals
	if _, err := newComposer(t).Compose(p, 1); !errors.Is(err, errUnsatisfiable) {
		t.Errorf("one pitch under two chords that share none gave %v", err)
	}
}

func TestThresholdsCutWeakClasses(t *testing.T) {
	weights := melody.Pitches{60: 0.3, 72: 0.2, 62: 0.3, 64: 0.2}
	thresholds := UniformThresholds(0.5)
	thresholds.apply(&weights, &draft{})
	if want := (melody.Pitches{60: 0.3, 72: 0.2, 62: 0.3}); weights != want {
		t.Errorf("got %v", weights[60:73])
	}
}

func TestCalibrateApproachesTheTarget(t *testing.T) {
	c, p, ctx := newComposer(t), plainPlan(), context.Background()
	p.Bars = 4
	target := Shares{0: 0.25, 2: 0.2, 4: 0.2, 5: 0.02, 7: 0.2, 9: 0.11, 11: 0.02}
	excess := func() float64 {
		tunes, err := c.Sample(ctx, p, 1000, 60)
		if err != nil {
			t.Fatal(err)
		}
		shares := SharesOf(tunes)
		return shares[5] + shares[11] - 0.04
	}
	before := excess()
	if err := c.Calibrate(ctx, &monitor.Silent{}, p, target, 1, 10); err != nil {
		t.Fatal(err)
	}
	if after := excess(); math.Abs(after) > before/3 {
		t.Errorf("F and B had %.3f too much, and then %.3f", before, after)
	}
}

func TestLongestRunIgnoresTheKey(t *testing.T) {
	text := append(appendIntervals(nil, []music.Pitch{60, 62, 64, 65, 67}), 0)
	corpus := Corpus{intervals: suffixarray.New(appendIntervals(text, []music.Pitch{50, 55, 50}))}
	if got := corpus.LongestRun([]music.Pitch{70, 69, 71, 72, 74, 79}); got != 4 {
		t.Errorf("got %d notes, want 4", got)
	}
}

// written composes in a document, and reads the file back.
func written(t *testing.T, document *Document, p *Plan) (*midifile.File, []Note) {
	t.Helper()
	p.Metre, p.Opening = document.Metre, document.Opening
	tune, err := newComposer(t).Compose(p, 1)
	if err != nil {
		t.Fatal(err)
	}
	var data bytes.Buffer
	if err := document.Write(&data, p, tune); err != nil {
		t.Fatal(err)
	}
	file, err := midifile.Read(&data)
	if err != nil || len(file.Warnings) > 0 {
		t.Fatal(err, file)
	}
	return file, tune
}

func TestAContinuationKeepsTheOpeningAndItsBars(t *testing.T) {
	const barSeconds = 2 // of 3/4 at 90
	opening, _ := written(t, NewDocument(music.Metre{Beats: 3, Unit: 4}, 90), plainPlan())
	for _, kept := range []int{1, 5, 14, len(opening.Notes)} {
		cut := *opening
		cut.Notes = cut.Notes[:kept]
		document, err := Continue(&cut, melody.Feature, music.Metre{}, 0)
		if err != nil {
			t.Fatal(err)
		}
		file, tune := written(t, document, plainPlan())
		if len(file.Notes) != kept+len(tune) || file.Grid.Metres[len(file.Grid.Metres)-1].Beats != 3 {
			t.Fatalf("after %d notes: %d notes in %v", kept, len(file.Notes), file.Grid.Metres)
		}
		for i, note := range cut.Notes {
			if file.Notes[i].Pitch != note.Pitch || math.Abs(file.Notes[i].Start-note.Start) > 1e-3 {
				t.Fatalf("note %d of the opening became %v", i, file.Notes[i])
			}
		}
		pause, last := file.Notes[kept].Start-cut.Notes[kept-1].End, file.Notes[len(file.Notes)-1]
		if pause < -1e-3 || pause > 0.2 || math.Abs(math.Remainder(last.Start, barSeconds)) > 1e-3 {
			t.Errorf("after %d notes: a pause of %.3f s, and the last note at %.3f s", kept, pause, last.Start)
		}
	}
}

func TestAContinuationKeepsTheBendsAndTheOtherParts(t *testing.T) {
	opening, _ := written(t, NewDocument(CommonTime, 120), plainPlan())
	notes := opening.Notes[:12]
	for i := range notes {
		notes[i].Channel = 3
	}
	last := notes[len(notes)-1]
	notes = append(notes, music.Note{End: 1, Pitch: 36, Velocity: 80, Channel: 4})
	bends := []music.Event{ // up a tone, and down one for the last note
		{Kind: music.Bend, Channel: 3, Number: 127, Value: 127}, {Time: last.Start, Kind: music.Bend, Channel: 3},
	}
	var data bytes.Buffer
	if err := midifile.Write(&data, music.Events(notes, bends), &opening.Grid); err != nil {
		t.Fatal(err)
	}
	bent, err := midifile.Read(&data)
	if err != nil {
		t.Fatal(err)
	}
	document, err := Continue(bent, melody.Feature, music.Metre{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	plan := plainPlan()
	plan.Chords = [][]music.Chord{{{Quality: music.Major}}}
	file, tune := written(t, document, plan)
	for _, want := range bent.Events() {
		if !slices.ContainsFunc(file.Events(), func(e music.Event) bool {
			near := math.Abs(e.Time-want.Time) < 1e-3
			e.Time = want.Time
			return near && e == want
		}) {
			t.Fatalf("%+v is lost", want)
		}
	}
	var byChannel [16][]music.Note
	for _, n := range file.Notes {
		byChannel[n.Channel] = append(byChannel[n.Channel], n)
	}
	if !slices.EqualFunc(byChannel[3][12:], tune, func(a music.Note, b Note) bool { return a.Pitch == b.Pitch }) {
		t.Errorf("%v sounds as %v", tune, byChannel[3][12:])
	}
	if len(byChannel[4]) != 1 || len(byChannel[0]) == 0 {
		t.Errorf("the bass has %d notes, and the free channel %d", len(byChannel[4]), len(byChannel[0]))
	}
}

func TestAPerformanceIsContinuedAtOnce(t *testing.T) {
	opening, _ := written(t, NewDocument(CommonTime, 97), plainPlan())
	line, err := melody.Line(opening, melody.Feature)
	if err != nil {
		t.Fatal(err)
	}
	played := train.Legato(train.Augmentation{Speed: 1, Jitter: 0.02}.Apply(line, rand.New(rand.NewPCG(1, 1))))
	grid := NewDocument(CommonTime, 120).file.Grid
	document, err := Continue(&midifile.File{Notes: played, Grid: grid}, melody.Feature, music.Metre{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	file, _ := written(t, document, plainPlan())
	last := len(played) - 1
	if math.Abs(file.Notes[last].Start-played[last].Start) > 2e-3 ||
		math.Abs(file.Notes[last+1].Start-played[last].End) > 2e-3 {
		t.Errorf("%v became %v, and then came %v", played[last], file.Notes[last], file.Notes[last+1])
	}
}

func TestPhrasesEndOnALongNote(t *testing.T) {
	c, p := newComposer(t), plainPlan()
	for _, metre := range []string{"3/8", "3/4", "6/8", "4/4"} {
		p.Metre, _ = ParseMetre(metre)
		for seed := range uint64(5) {
			tune, err := c.Compose(p, seed)
			i := slices.IndexFunc(tune, func(n Note) bool { return n.Start+n.Length == phraseBars*p.BarSteps() })
			if err != nil || tune[i].Length < 4 {
				t.Errorf("%s, seed %d: %v, %v", metre, seed, tune, err)
			}
		}
	}
}

func TestAPlanNamesItsScale(t *testing.T) {
	p := plainPlan()
	p.Key = music.Key{Tonic: 9, Minor: true}
	for name, want := range map[string]string{"blues": "A blues", "dorian": "A dorian", "minor-pentatonic": "A minor"} {
		p.Allowed = Scales[name].Add(9)
		if got := p.Scale().Display(); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAModalVampKeepsToItsMode(t *testing.T) {
	for name, chords := range map[string][][]music.Chord{
		"D dorian":     {{{Root: 2, Quality: music.Minor7}}, {{Root: 7, Quality: music.Dominant7}}},
		"G mixolydian": {{{Root: 7, Quality: music.Major}}, {{Root: 5, Quality: music.Major}}},
		"A minor":      {{{Root: 9, Quality: music.Minor}}, {{Root: 7, Quality: music.Major}}},
	} {
		scale, err := music.ParseScale(name)
		if err != nil {
			t.Fatal(err)
		}
		p := plainPlan()
		p.Key, p.Chords = scale.Key(), chords
		if p.Scale() != scale {
			t.Errorf("%v is in %s, want %s", chords, p.Scale(), name)
		}
		for class, weight := range p.classWeights(1) {
			if inScale := scale.Classes().Has(music.PitchClass(class)); inScale != (weight == 1) {
				t.Errorf("%s: %s has the weight %v", name, music.PitchClass(class), weight)
			}
		}
	}
}

func TestTheBackingPlaysASlashBass(t *testing.T) {
	p := plainPlan()
	p.Chords = [][]music.Chord{{music.Chord{Root: 5, Quality: music.Major}.Over(7)}}
	file, _ := written(t, NewDocument(CommonTime, 120), p)
	if lowest := file.Notes[0].Pitch; lowest.Class() != 7 {
		t.Errorf("F/G begins on %v", lowest)
	}
}

// gomidi reads the file.
func TestAFileHasItsKeyTrackNamesAndChordMarkers(t *testing.T) {
	for scale, flats := range map[string]uint8{"minor": 2, "dorian": 1} {
		p := plainPlan()
		p.Key, p.Allowed, p.Bars = music.Key{Tonic: 7, Minor: true}, Scales[scale].Add(7), 2
		p.Chords = [][]music.Chord{{{Root: 10, Quality: music.Major}}, {{Root: 7, Quality: music.Minor}}}
		var data bytes.Buffer
		if err := NewDocument(CommonTime, 120).Write(&data, p, []Note{{Length: 32, Pitch: 67}}); err != nil {
			t.Fatal(err)
		}
		file, err := smf.ReadFrom(&data)
		if err != nil {
			t.Fatal(err)
		}
		var key smf.Key
		var labels []string
		for _, e := range slices.Concat(file.Tracks...) {
			var text string
			e.Message.GetMetaKey(&key)
			if e.Message.GetMetaMarker(&text) || e.Message.GetMetaTrackName(&text) {
				labels = append(labels, text)
			}
		}
		if !key.IsFlat || key.Num != flats || !slices.Equal(labels, []string{"Bb", "Gm", "Melody", "Chords"}) {
			t.Errorf("G %s has the key %+v and the labels %q", scale, key, labels)
		}
	}
}
