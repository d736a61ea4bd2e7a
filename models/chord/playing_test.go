package chord

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
)

// transcript is a Sink that keeps its predictions.
type transcript struct {
	spans []Span
	keys  []KeyProbabilities
}

func (t *transcript) Chord(span Span)                       { t.spans = append(t.spans, span) }
func (t *transcript) Key(_ float64, keys *KeyProbabilities) { t.keys = append(t.keys, *keys) }

// at returns the chord that had been named by a time.
func (t *transcript) at(time float64) (chord music.Chord) {
	for _, span := range t.spans {
		if span.Start <= time+1e-9 {
			chord = span.Chord
		}
	}
	return chord
}

// names lists the chords as they are shown, without repeats.
func (t *transcript) names() string {
	var names []string
	for _, span := range t.spans {
		if span.Chord.Quality != music.NoChord {
			names = append(names, span.Chord.Display(span.Key))
		}
	}
	return strings.Join(slices.Compact(names), " ")
}

type piece struct {
	notes  []music.Note
	pedals []music.Event
	grid   *music.Grid // what its file states, if anything
}

// play gives a session the whole piece.
func (p *piece) play(m *Model, live bool, sink Sink) Session {
	block := features.Block{Events: music.Events(p.notes, p.pedals)}
	if !live {
		block.Grid = p.grid
	}
	rows, _ := features.Extract(block, inputs.NoteFeatures...)
	session := m.NewSession(features.MIDI, live, sink)
	session.Push(rows, rows[0].Times[rows[0].Len()-1], true)
	return session
}

func (p *piece) changes() *features.Series {
	series, _ := features.Extract(features.Block{Events: music.Events(p.notes, p.pedals)}, features.Notes)
	return series[0]
}

func pedal(time float64, down bool) music.Event {
	e := music.Event{Time: time, Kind: music.Control, Number: music.Sustain}
	if down {
		e.Value = 127
	}
	return e
}

// press plays keys some seconds apart and lifts them together. It returns the time of the last.
func (p *piece) press(start, apart, end float64, pitches ...music.Pitch) float64 {
	for i, pitch := range pitches {
		p.notes = append(p.notes, music.Note{Start: start + float64(i)*apart, End: end, Pitch: pitch, Velocity: 80})
	}
	return start + float64(len(pitches)-1)*apart
}

// run plays notes one after another.
func (p *piece) run(start, each float64, pitches ...music.Pitch) {
	for i, pitch := range pitches {
		p.press(start+float64(i)*each, 0, start+(float64(i)+0.9)*each, pitch)
	}
}

func recognise(m *Model, p *piece, live bool) *transcript {
	t := &transcript{}
	p.play(m, live, t)
	return t
}

// voicing returns a chord in close position over its bass.
func voicing(chord music.Chord) (pitches []music.Pitch) {
	for pitch := range music.Pitch(12) {
		pitch += 48 + music.Pitch(chord.BassClass())
		if chord.Classes().Has(pitch.Class()) {
			pitches = append(pitches, pitch)
		}
	}
	return pitches
}

// A split keyboard, or a sequencer's tracks, put the bass of a block chord on a channel of its own.
func TestBlockChordsSplitOverChannels(t *testing.T) {
	m := bundledModel(t)
	voicings := [][]music.Pitch{
		{38, 57, 62, 66}, {37, 57, 61, 64}, {35, 57, 62, 66}, {43, 59, 62, 64}, {45, 59, 62, 67}, {45, 55, 61, 66},
		{38, 59, 64, 66},
	}
	want := strings.Fields("D A/C# Bm7 G6 G/A A13 D6/9")
	for _, apart := range []float64{0, 0.025} {
		p, complete := &piece{}, make([]float64, len(voicings))
		for i, pitches := range voicings {
			start := 1.2 * float64(i)
			complete[i] = p.press(start, apart, start+1.1, pitches...)
			p.notes[len(p.notes)-len(pitches)].Channel = 1
			kick := music.Note{Start: start, End: start + 0.1, Pitch: 36, Velocity: 90, Channel: 9, Drum: true}
			p.notes = append(p.notes, kick)
		}
		for _, live := range []bool{true, false} {
			result := recognise(m, p, live)
			for i, time := range complete {
				if got := result.at(time).Display(music.Key{Tonic: 2}); got != want[i] {
					t.Errorf("%v s apart, live %v: %s is named %s", apart, live, want[i], got)
				}
			}
		}
	}
}

func TestRootlessVoicingKeepsItsTensions(t *testing.T) {
	for _, c := range []struct {
		chord, want string
		pitches     []music.Pitch
	}{
		{"Eb7", "Eb9", []music.Pitch{39, 55, 61, 65}}, // the third lies a tritone under the rest
		{"G7", "G13", []music.Pitch{43, 53, 59, 64}},  // and here the seventh
		{"C7", "C7", []music.Pitch{50, 58, 64, 67}},   // a walking bass is no ninth
	} {
		chord, err := music.ParseChord(c.chord)
		if err != nil {
			t.Fatal(err)
		}
		var struck music.PitchSet
		for _, pitch := range c.pitches {
			struck.Put(pitch)
		}
		if got := withTensions(chord, voicingOf(struck, chord)).Display(music.Key{}); got != c.want {
			t.Errorf("%v on %s is named %s, want %s", c.pitches, c.chord, got, c.want)
		}
	}
}

func TestEveryBlockChordInAnyOrder(t *testing.T) {
	var chords []music.Chord
	for _, quality := range music.CommonQualities {
		for root := range music.PitchClass(12) {
			for class := range quality.Intervals().All() {
				chords = append(chords, music.Chord{Root: root, Quality: quality, Bass: uint8(class)})
			}
		}
	}
	m := bundledModel(t)
	for name, way := range map[string]struct {
		every, apart, held float64
		pedal              string
	}{
		"together":        {every: 0.5, held: 0.4},
		"as a machine":    {every: 0.004, apart: 0.0002, held: 0.003},
		"uneven":          {every: 0.6, apart: 0.012, held: 0.5},
		"rolled":          {every: 1, apart: 0.06, held: 0.9},
		"rolled slowly":   {every: 1.5, apart: 0.15, held: 1.4},
		"staccato":        {every: 0.2, apart: 0.005, held: 0.06},
		"pedal held":      {every: 0.6, apart: 0.012, held: 0.3, pedal: "held"},
		"pedal changed":   {every: 0.6, apart: 0.012, held: 0.3, pedal: "changed"},
		"after long gaps": {every: 4, apart: 0.012, held: 1},
	} {
		t.Run(name, func(t *testing.T) {
			chords, rng := slices.Clone(chords), rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(name))), 1))
			rng.Shuffle(len(chords), func(i, j int) { chords[i], chords[j] = chords[j], chords[i] })
			p, complete := &piece{}, make([]float64, len(chords))
			// The file's bars hold a chord each.
			p.grid = &music.Grid{
				Tempos: []music.Tempo{{QuarterSeconds: 1}, {Time: 1, Quarter: 1, QuarterSeconds: way.every / 4}},
				Metres: []music.Metre{{Time: 1, Quarter: 1, Beats: 4, Unit: 4}},
			}
			if way.pedal != "" {
				p.pedals = append(p.pedals, pedal(0, true))
			}
			for i, chord := range chords {
				start, pitches := 1+float64(i)*way.every, voicing(chord)
				rng.Shuffle(len(pitches), func(i, j int) { pitches[i], pitches[j] = pitches[j], pitches[i] })
				complete[i] = p.press(start, way.apart, start+way.held, pitches...)
				if way.pedal == "changed" {
					p.pedals = append(p.pedals, pedal(start+0.03, false), pedal(start+0.15, true))
				}
			}
			for _, live := range []bool{true, false} {
				if !live && way.every < inputs.NoteStepSeconds {
					continue
				}
				result, wrong := recognise(m, p, live), []string(nil)
				for i, chord := range chords {
					want, _ := music.NameClasses(chord.Classes(), chord.BassClass())
					if got := result.at(complete[i]); got != want {
						wrong = append(wrong, fmt.Sprintf("%v as %v", want, got))
					}
				}
				if len(wrong) > 0 {
					t.Errorf("live %v: %d wrong, such as %s", live, len(wrong), wrong[0])
				}
				if changes := len(strings.Fields(result.names())); !live && changes > len(chords) {
					t.Errorf("%d chords got %d names", len(chords), changes)
				}
			}
		})
	}
}

func TestPlaying(t *testing.T) {
	const c3, c, d, e, f, g, a, b = 48, 60, 62, 64, 65, 67, 69, 71
	blocks := func(chords ...[]music.Pitch) func(*piece) {
		return func(p *piece) {
			for i, pitches := range chords {
				p.press(float64(i), 0, float64(i)+0.9, pitches...)
			}
		}
	}
	type pitches = []music.Pitch
	m := bundledModel(t)
	for _, test := range []struct {
		name       string
		play       func(*piece)
		live, file string // the file's names, if they differ
	}{
		{name: "the simplest name", play: blocks(pitches{e, a, c + 12}), live: "Am/E"},
		{name: "a sixth", play: blocks(pitches{c, e, g, a}, pitches{a - 12, c, e, g}), live: "C6 Am7"},
		{name: "no fifth", play: blocks(pitches{c3, e, b - 1}, pitches{c3, e, b, d + 12}), live: "C7 Cmaj9"},
		{
			name: "the bass decides", live: "Csus4 Fsus2 Eaug",
			play: blocks(pitches{c, f, g}, pitches{f, g, c + 12}, pitches{e, g + 1, c + 12}),
		},
		{
			name: "sharps", live: "E A B G#m",
			play: blocks(pitches{e, g + 1, b}, pitches{a - 12, c + 1, e},
				pitches{b - 12, d + 1, f + 1}, pitches{g - 11, b - 12, d + 1}),
		},
		{
			name: "flats", live: "Eb Ab Db",
			play: blocks(pitches{e - 1, g, b - 1}, pitches{a - 1, c + 12, e + 11}, pitches{d - 1, f, a - 1}),
		},
		{name: "a fifth", play: blocks(pitches{c3, g - 12}), live: "C5"},
		{name: "one note", play: func(p *piece) { p.run(0, 0.5, c, c, c3, c) }},
		{name: "rolled", live: "C Cmaj7 Cmaj9", file: "Cmaj9", play: func(p *piece) {
			p.press(0, 0.1, 2, c, e, g, b, d+12)
		}},
		{name: "let go a key at a time", live: "C7", play: func(p *piece) {
			for i, pitch := range []music.Pitch{c, e, g, b - 1} {
				p.press(0, 0, 1+0.08*float64(i), pitch)
			}
		}},
		{name: "legato", live: "C Dm G7", play: func(p *piece) {
			p.press(0, 0, 1.1, c, e, g)
			p.press(1, 0, 2.1, d, f, a)
			p.press(2, 0, 3, g-12, b-12, d+12, f+12)
		}},
		{name: "a common note held", live: "C F/C C", play: func(p *piece) {
			p.press(0, 0, 3, c)
			blocks(pitches{e, g}, pitches{f, a}, pitches{e, g})(p)
		}},
		{name: "broken", live: "C", play: func(p *piece) {
			p.run(0, 0.2, c, e, g, c+12, g, e, c, e, g, c+12, g, e, c)
		}},
		{name: "Alberti bass", live: "Am", play: func(p *piece) {
			p.run(0, 0.2, slices.Repeat(pitches{a - 12, e, c, e}, 4)...)
		}},
		{name: "broken under the pedal", live: "C Cmaj7", file: "Cmaj7", play: func(p *piece) {
			p.run(0, 0.25, c, e, g, b)
			p.pedals = append(p.pedals, pedal(0, true), pedal(3, false))
		}},
		{name: "a late change of pedal", live: "C Cmaj7 Am Am7", file: "Cmaj7 Am7", play: func(p *piece) {
			p.run(0, 0.25, c, e, g, b, c, e, g, b, a-12, c, e, g, a-12, c, e, g)
			p.pedals = append(p.pedals, pedal(0, true), pedal(2.06, false), pedal(2.15, true), pedal(4, false))
		}},
		{name: "a falling line under struck chords", live: "Am Am(maj7)/G# Am7/G", play: func(p *piece) {
			for i := range music.Pitch(3) {
				p.press(2*float64(i), 0, 2*float64(i)+1.9, a-12-i, c, e)
			}
		}},
		{name: "a voicing over root and fifth", live: "Am7", play: func(p *piece) {
			for i := range 6 {
				p.press(0.75*float64(i), 0, 0.75*float64(i)+0.5, a-24-music.Pitch(i%2*5), c, e, g)
			}
		}},
		{name: "a pedalled bass", live: "Am7", play: func(p *piece) {
			p.press(0, 0, 0.2, a-24)
			p.press(0.5, 0, 0.8, c, e, g)
			p.pedals = append(p.pedals, pedal(0, true), pedal(2, false))
		}},
		{name: "uneven keys under the pedal", live: "C G", play: func(p *piece) {
			p.press(0, 0.01, 0.5, c, e, g)
			p.press(1, 0.01, 1.5, b, d+12, g)
			p.pedals = append(p.pedals, pedal(0, true), pedal(2, false))
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := &piece{}
			test.play(p)
			if got := recognise(m, p, true).names(); got != test.live {
				t.Errorf("live: got %q, want %q", got, test.live)
			}
			if got, want := recognise(m, p, false).names(), cmp.Or(test.file, test.live); got != want {
				t.Errorf("file: got %q, want %q", got, want)
			}
		})
	}
}

func TestAMelodyDoesNotRenameItsChord(t *testing.T) {
	p := &piece{}
	for bar := range 4 {
		p.press(2*float64(bar), 0, 2*float64(bar)+1.95, 48, 52, 55)
		p.run(2*float64(bar), 0.25, 72, 74, 76, 77, 79, 77, 76, 74)
	}
	m := bundledModel(t)
	if got := recognise(m, p, false).names(); got != "C" {
		t.Errorf("file: got %q", got)
	}
	result := recognise(m, p, true)
	for time := 2.0; time < 8; time += 0.25 {
		if got := result.at(time + 0.1); got.String() != "C:maj" {
			t.Errorf("live: got %v at %v s", got, time)
		}
	}
}

func TestASlowMelodyOverHeldChordsAddsNoExtensions(t *testing.T) {
	p := &piece{}
	for range 2 {
		start := float64(len(p.notes)) * 0.3
		p.press(start, 0, start+1.5, 45, 52, 60)
		p.press(start, 0, start+1, 72)
		p.press(start+1, 0, start+1.5, 74)
		p.press(start+1.5, 0, start+3, 48, 55, 60, 76)
		p.press(start+2.5, 0, start+3, 67)
	}
	if got := recognise(bundledModel(t), p, false).names(); got != "Am C Am C" {
		t.Errorf("got %q", got)
	}
}

func TestNotesWithoutTiming(t *testing.T) {
	const each = 0.0003
	p := &piece{}
	p.run(0, each, 60, 64, 67, 60, 64, 67, 53, 57, 60, 53, 57, 60)
	p.press(12*each, 0, 13*each, 55, 59, 62, 65)
	result := recognise(bundledModel(t), p, true)
	if got := result.names(); got != "C F G7" {
		t.Errorf("got %q", got)
	}
	if last := result.spans[len(result.spans)-1]; last.Start > 13*each {
		t.Errorf("the last answer is at %v s, after the last note", last.Start)
	}
}

func TestABlockChordAfterAMelodyIsExact(t *testing.T) {
	p := &piece{}
	p.run(0, 0.25, 60, 62, 64, 65, 67, 69, 71, 72)
	first, second := p.press(2.5, 0.01, 3.4, 53, 57, 60, 62), p.press(3.5, 0.01, 4.5, 55, 59, 65, 69)
	for _, live := range []bool{true, false} {
		result := recognise(bundledModel(t), p, live)
		if got := result.at(first).String() + " " + result.at(second).String(); got != "F:maj6 G:9" {
			t.Errorf("live %v: got %s", live, got)
		}
	}
}

func TestAChordHeldAfterALongTremoloIsExact(t *testing.T) {
	p := &piece{}
	for i := range 100 {
		start := 0.2 * float64(i)
		p.press(start, 0, start+0.09, 60, 64, 67)
		p.press(start+0.1, 0, start+0.19, 57, 60, 64)
	}
	p.press(20, 0, 23, 60, 64, 67)
	if got := recognise(bundledModel(t), p, true).at(20.5); got.String() != "C:maj" {
		t.Errorf("got %v", got)
	}
}

func TestASilenceEndsTheChord(t *testing.T) {
	p := &piece{}
	p.press(0, 0, 1, 60, 64, 67)
	p.press(10, 0, 11, 60, 64, 67)
	result := recognise(bundledModel(t), p, true)
	if result.at(2).Quality != music.Major || result.at(4).Quality != music.NoChord {
		t.Errorf("live: got %v", result.spans)
	}
	spans := recognise(bundledModel(t), p, false).spans
	if len(spans) != 2 || spans[0].End != 1 || spans[1].Start != 10 {
		t.Errorf("file: got %v", spans)
	}
}

// A player tries a few chords of any kind, at any pace.
func TestTheFirstFewBlockChordsAreExact(t *testing.T) {
	m, rng := bundledModel(t), rand.New(rand.NewPCG(1, 1))
	var wrong []string
	for range 300 {
		p, every, held := &piece{}, 0.7+2*rng.Float64(), 0.5+0.5*rng.Float64()
		var want [4]music.Chord
		var complete [4]float64
		for i := range want {
			chord := music.Chord{
				Root:    music.PitchClass(rng.IntN(12)),
				Quality: music.CommonQualities[rng.IntN(len(music.CommonQualities))],
			}
			chord = chord.Over(chord.Notes()[rng.IntN(3)])
			want[i], _ = music.NameClasses(chord.Classes(), chord.BassClass())
			complete[i] = p.press(float64(i)*every, 0.005, (float64(i)+held)*every, voicing(chord)...)
		}
		for _, live := range []bool{true, false} {
			result := recognise(m, p, live)
			for i := range want {
				if got := result.at(complete[i]); got != want[i] {
					wrong = append(wrong, fmt.Sprintf("live %v: %v as %v in %v", live, want[i], got, want))
				}
			}
		}
	}
	if len(wrong) > 0 {
		t.Errorf("%d wrong, such as %s", len(wrong), wrong[0])
	}
}
