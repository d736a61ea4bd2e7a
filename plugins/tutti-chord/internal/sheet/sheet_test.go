package sheet

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gitlab.com/gomidi/midi/v2/smf"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/chart"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var standard = &ukulele.Instrument{Tuning: ukulele.Standard}

// sheetOf has a word for each beat of 0.6 s, from a time on.
func sheetOf(key string, metre music.Metre, time float64, bars ...string) *Sheet {
	c := &chart.Chart{Key: new(must(music.ParseKey(key)))}
	for i, words := range bars {
		bar := chart.Bar{Metre: metre, Opens: i == 0}
		for word := range strings.FieldsSeq(words) {
			bar.Slots = append(bar.Slots, chart.Slot{Start: time, End: time + 0.6, Chord: must(music.ParseChord(word))})
			time += 0.6
		}
		c.Bars = append(c.Bars, bar)
	}
	return &Sheet{Chart: c, Title: "a {song}", Instrument: standard}
}

var duple = music.Metre{Beats: 6, Unit: 8}

func TestChordPro(t *testing.T) {
	s := sheetOf("Dm", duple, 0, "Dm Dm", "Dm Bb", "Dm Dm", "Bb Bb", "Bb Bb", "Dm Dm", "Dm Dm", "Bb Dm Dm")
	s.Bars[2].Opens, s.Bars[2].Section, s.Bars[7].Metre.Beats = true, "A", 9
	s.Words = []chart.Syllable{
		{Text: " #1", NewLine: true, Bar: 1, Slot: 1}, {Text: " [a]", Bar: 2}, {Text: " be", Bar: 2, Slot: 1},
		{Text: "fore", Bar: 3}, {Text: " %{x}", NewLine: true, Bar: 4, Slot: 1},
	}
	want := `{title: a (song)}
{key: Dm}
{time: 6/8}
{tempo: 100}
{comment-ukulele: Tuned G4 C4 E4 A4}
{comment: Easiest on the ukulele in A minor: transpose -5, or capo 5 to keep the pitch.}

{define-ukulele: Dm base-fret 1 frets 2 2 1 0 fingers 2 3 1 0}
{define-ukulele: Bb base-fret 1 frets 3 2 1 1 fingers 3 2 1 1}

{comment: A}
[Dm] [Bb]#1 [Dm](a) be[Bb]fore
%(x)
| [Dm]/ / | / / |
{time: 9/8}
{comment: 9/8}
| [Bb]/ [Dm]/ / |
`
	if got := s.chordPro(); got != want {
		t.Errorf("got\n%s", got)
	}
	shape := &ukulele.Shape{Frets: ukulele.Fingering{7, 6, 5, 0}, Fingers: ukulele.Fingers{3, 2, 1, 0}}
	if got := definition(shape); got != "base-fret 5 frets 3 2 1 0 fingers 3 2 1 0" {
		t.Errorf("up the neck, got %s", got)
	}
}

// The pattern is a part of what ChordPro 6 takes in its strict mode (ChordPro::Chords::Parser).
func TestTheReferenceProgramKnowsEveryName(t *testing.T) {
	const note = `([A-G]|[CDFGA]#|[DEGAB]b)`
	known := regexp.MustCompile(`^` + note + `(m(6|7|9|7b5|maj7|add9)?|(aug|dim)7?|` +
		`5|6|7|9|13|7alt|7[b#][59]|maj[79]|add9|7?sus[24])?(/` + note + `)?$`)
	for index := range music.KeyCount {
		s := &Sheet{Chart: &chart.Chart{Key: new(music.KeyAt(index))}}
		for _, quality := range chart.Qualities {
			for n := range 12 * 12 {
				chord := music.Chord{Root: music.PitchClass(n / 12), Quality: quality, Bass: uint8(n % 12)}
				if name := knownNames.Replace(s.name(chord)); !known.MatchString(name) {
					t.Fatalf("%s in %s", name, s.Key)
				}
			}
		}
	}
}

func TestTheEasiestKeyIsSuggested(t *testing.T) {
	s := sheetOf("Db", duple, 0, "Db Db", "Gb Gb", "Ab7 Ab7", "Bbm Db")
	if got := s.advice(); !strings.HasSuffix(got, "in C major: transpose -1, or capo 1 to keep the pitch.") {
		t.Error(got)
	}
	if s.Capo = 1; !strings.HasPrefix(s.advice(), "No key") {
		t.Error(s.advice())
	}
	if s.Transpose = -1; !strings.HasSuffix(s.advice(), "in C major: no capo.") {
		t.Error(s.advice())
	}
}

func TestTheNearerOfTwoEasyKeysIsSuggested(t *testing.T) {
	got := sheetOf("B", duple, 0, "B F#", "G#m D#m", "E C#m", "E F#").advice()
	if !strings.HasSuffix(got, "in C major: transpose +1.") {
		t.Error(got)
	}
}

func TestAnEasySongIsSentBackToItsOwnKey(t *testing.T) {
	s := sheetOf("C", duple, 0, "C G", "Am F", "Dm7 G7", "C G")
	s.Capo = 2
	if got := s.advice(); !strings.HasSuffix(got, "in C major: no capo.") {
		t.Error(got)
	}
}

func TestAChordThatOpensALineStandsOnIt(t *testing.T) {
	s := sheetOf("C", duple, 0, "C F", "G G")
	s.Words = []chart.Syllable{{Text: " one", NewLine: true}, {Text: " two", NewLine: true, Bar: 1, Slot: 1}}
	if got := s.chordPro(); !strings.HasSuffix(got, "[C]one [F]\n[G] two\n") {
		t.Error(got)
	}
}

func TestASongOfOneChordSaysSo(t *testing.T) {
	for last, want := range map[string]bool{"C C": true, "G C": false} {
		got := sheetOf("C", duple, 0, "C C", "C C", "C C", "C C", last).chordPro()
		if strings.Contains(got, "Only one chord") != want {
			t.Error(got)
		}
	}
}

func TestAModulationIsSpelledPlainly(t *testing.T) {
	if got := sheetOf("E", duple, 0, "E C#m", "F Bb").chordPro(); !strings.Contains(got, "| [F]/ [Bb]/ |") {
		t.Error(got)
	}
}

// gomidi reads the file. Wherever the chart starts, its bars are a sequencer's, at the piece's own times.
func TestTheChordTrackKeepsBarsAndTimes(t *testing.T) {
	for start, want := range map[float64][]string{
		0:   {"0 6/8", "0 D", "3 A/C#", "4.5 Bm"},
		0.1: {"0 6/8", "0 D", "3 A/C#", "4.5 Bm"},
		1.7: {"0 3/8", "1.5 6/8", "4.5 D", "7.5 A/C#", "9 Bm"},
	} {
		s := sheetOf("C", duple, start, "C C", "G/B Am")
		s.Transpose, s.Capo = 2, 5
		file := must(smf.ReadFrom(bytes.NewReader(must(s.midi()))))
		var got []string
		var key smf.Key
		var ticks, last int64
		for _, e := range file.Tracks[0] {
			var text string
			var beats, unit uint8
			ticks += int64(e.Delta)
			quarter := float64(ticks) / float64(file.TimeFormat.(smf.MetricTicks))
			e.Message.GetMetaKey(&key)
			if e.Message.GetMetaMarker(&text) {
				got, last = append(got, fmt.Sprint(quarter, " ", text)), ticks
			} else if e.Message.GetMetaMeter(&beats, &unit) {
				got = append(got, fmt.Sprint(quarter, " ", beats, "/", unit))
			}
		}
		slices.Sort(got)
		if late := float64(file.TimeAt(last))/1e6 - (start + 1.8); !slices.Equal(got, want) || late*late > 1e-6 {
			t.Errorf("from %v s: got %q, and the last is %v s late", start, got, late)
		}
		if key.Num != 2 || key.IsFlat || !key.IsMajor {
			t.Errorf("the key is %+v", key)
		}
	}
}
