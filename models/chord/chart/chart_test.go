package chart

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

// request has a word for each beat of half a second, where a full stop holds the chord. The beats are counted from
// a place in the bar. With no metre there are none.
func request(metre, firstPlace int, chords string) *sdk.ChartRequest {
	r := &sdk.ChartRequest{}
	var beats []sdk.Prediction
	for i, word := range strings.Fields(strings.ReplaceAll(chords, "|", "")) {
		time := float64(i) / 2
		if word != "." {
			r.Timeline = append(r.Timeline, sdk.Prediction{Output: "chord", Time: time, Label: word})
		}
		r.Timeline[len(r.Timeline)-1].End = time + 0.5
		if metre > 0 {
			place := float64((i+firstPlace-1)%metre + 1)
			beats = append(beats, sdk.Prediction{Output: beatOutput, Time: time, Value: place})
		}
	}
	r.Timeline = append(r.Timeline, sdk.Prediction{Output: metreOutput, Label: fmt.Sprint(metre, "/4")})
	r.Timeline = append(r.Timeline, beats...)
	return r
}

func write(t *testing.T, r *sdk.ChartRequest) *Chart {
	t.Helper()
	song, err := NewSong(r)
	if err != nil {
		t.Fatal(err)
	}
	c, err := song.Chart(Fitted, false)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func text(c *Chart) string {
	var bars []string
	for _, bar := range c.Bars {
		var words []string
		for i, slot := range bar.Slots {
			if words = append(words, "."); i == 0 || slot.Chord != bar.Slots[i-1].Chord {
				words[i] = slot.Chord.Display(music.Key{})
			}
		}
		bars = append(bars, strings.Join(words, " "))
	}
	return strings.Join(bars, " | ")
}

func TestAChartIsWhatAPersonWouldWrite(t *testing.T) {
	const hymn = "C F G C | Am Dm G C | F C Dm G | C F G C"
	for name, c := range map[string]struct {
		metre, firstPlace int
		heard, want       string
	}{
		"passing notes": {
			4, 1, "C . Cadd9 C | Dm7 Dm11 . Dm7 | G . . . | C C6 C .", "C . . . | Dm7 . . . | G . . . | C . . .",
		},
		"two in a bar":       {4, 1, "C . . . | Dm7 . G7 . | C . . .", "C . . . | Dm7 . G7 . | C . . ."},
		"a hymn":             {4, 1, hymn, hymn},
		"an oom-pah bass":    {3, 1, "C C/G . | G7 G7/D . | C C/G .", "C . . | G7 . . | C . ."},
		"a pickup":           {3, 3, "G | C . . | G . .", "N.C. | C . . | G . ."},
		"a late start":       {4, 2, "C . . | G . . .", "C . . . | G . . ."},
		"a break":            {4, 1, "C . . . | N . . . | G . N .", "C . . . | N.C. . . . | G . . ."},
		"an interval":        {4, 1, "F . . . | C:maj(*5) . C . | G . . .", "F . . . | C . . . | G . . ."},
		"a signature chord":  {4, 1, "E7#9 . . . | A . . . | E7#9 . . .", "E7#9 . . . | A . . . | E7#9 . . ."},
		"free time":          {0, 0, "C . . . . F . . Fm G . . . . .", "C | F | G"},
		"misplaced barlines": {2, 2, strings.Repeat("C . G . ", 5), strings.Repeat("C . | G . | ", 4) + "C . | G ."},
	} {
		if got := text(write(t, request(c.metre, c.firstPlace, c.heard))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestARareVariantGivesWayInALongSong(t *testing.T) {
	const verse = "C . . . | F . . . | G . . . | Am . . . | "
	got := text(write(t, request(4, 1, strings.Repeat(verse, 20)+"C . . . | Fmaj7 . . . | Eb . . . | Am . . .")))
	if want := strings.Repeat(verse, 20) + "C . . . | F . . . | Eb . . . | Am . . ."; got != want {
		t.Errorf("it ends in %s", got[len(got)-50:])
	}
}

func TestRepeatedSectionsShareALetter(t *testing.T) {
	bars := func(chords string) string { return strings.ReplaceAll(chords+" ", " ", " . . . ") }
	verse, chorus := bars("C Am F G C Am Dm G"), bars("F Fm Em A7 D7 G7 Bb E7")
	c := write(t, request(4, 1, bars("Ab Eb Db")+verse+chorus+bars("C Am F G C Am D7 G")+chorus+chorus+bars("C")))
	got := ""
	for i, bar := range c.Bars {
		if bar.Opens {
			got += fmt.Sprintf("%d%s ", i+1, bar.Section)
		}
	}
	if want := "1 4A 12B 20A 28B 36B "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTimingIsJudged(t *testing.T) {
	slowing := func(r *sdk.ChartRequest) *sdk.ChartRequest {
		for i, p := range r.Timeline {
			r.Timeline[i].Time, r.Timeline[i].End = p.Time+p.Time*p.Time/1000, p.End+p.End*p.End/1000
		}
		return r
	}
	inThrees := strings.Repeat("C . . G . . ", 8)
	slipped := request(4, 1, strings.Repeat("C . G . ", 8))
	slipped.Timeline[len(slipped.Timeline)-3].Value = 1
	for i, c := range []struct {
		heard *sdk.ChartRequest
		want  Timing
	}{
		{slowing(request(4, 1, strings.Repeat("C . G . ", 8))), InBars},
		{slowing(request(4, 1, inThrees)), DoubtfulBars},
		{request(4, 1, inThrees), InBars},
		{slowing(slipped), DoubtfulBars},
		{request(0, 0, "C . G ."), NoBeat},
	} {
		if got := write(t, c.heard).Timing; got != c.want {
			t.Errorf("case %d: got %v, want %v", i, got, c.want)
		}
	}
}

func TestWordsAreJoinedAndPlaced(t *testing.T) {
	for _, syllables := range [][]string{
		{"Ket", "tle", " on", " now"}, {"Ket", "tle ", "on ", "now "}, {"Ket-", "tle", "on", "now"},
	} {
		r := request(4, 1, "C . . . | G . . . | F . . .")
		for i, time := range []float64{0, 1.75, 2, 3.75} { // a pickup, and then a push
			r.Lyrics = append(r.Lyrics, music.Lyric{Time: time, Text: syllables[i], NewLine: i == 0})
		}
		r.Lyrics = append(r.Lyrics, music.Lyric{Time: 4, Text: "ooh", Track: 1})
		got := ""
		for _, w := range write(t, r).Words {
			got += fmt.Sprint(w.Text, w.Bar)
		}
		if want := " Ket0tle0 on1 now2"; got != want {
			t.Errorf("%q: got %q, want %q", syllables, got, want)
		}
	}
}

func TestSomePiecesHaveNoChart(t *testing.T) {
	long := request(0, 0, "C")
	long.Timeline[0].End = maxSeconds + 1
	for want, r := range map[error]*sdk.ChartRequest{ErrNoChords: request(4, 1, "N C:maj(*5)"), ErrTooLong: long} {
		if _, err := NewSong(r); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestSimplest(t *testing.T) {
	for from, to := range map[string]string{
		"C6/9": "C", "Am9/G": "Am", "G13": "G7", "Bm7b5": "Bdim", "D9sus4": "Dsus4", "C7alt": "C7", "Cmaj7#11": "C",
	} {
		if heard, _ := music.ParseChord(from); simplest(heard).Display(music.Key{}) != to {
			t.Errorf("%s: got %s, want %s", from, simplest(heard), to)
		}
	}
}

// The pulse comes and goes, with any count, under random chords and words.
func TestAnyTimelineKeepsItsOrderAndItsWords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		r := request(0, 0, "C . . .")
		for time := 2.0; time < 30; time += 3 * random.Float64() {
			root := music.PitchClass(random.IntN(12))
			heard := music.Chord{Root: root, Quality: Qualities[random.IntN(len(Qualities))]}
			length := 3 * random.Float64()
			r.Timeline = append(r.Timeline,
				sdk.Prediction{Output: "chord", Time: time, End: time + length, Label: heard.String()})
			r.Lyrics, time = append(r.Lyrics, music.Lyric{Time: time, Text: "la"}), time+length
		}
		for time := 5 * random.Float64(); time < 35; time += 0.3 + float64(random.IntN(20)/19)*8*random.Float64() {
			r.Timeline = append(r.Timeline,
				sdk.Prediction{Output: beatOutput, Time: time, Value: float64(1 + random.IntN(4))})
		}
		c, last := write(t, r), -10.0
		for _, bar := range c.Bars {
			for _, slot := range bar.Slots {
				if slot.Start < last-1e-9 || slot.End <= slot.Start {
					t.Fatalf("a slot from %v to %v follows one up to %v", slot.Start, slot.End, last)
				}
				last = slot.End
			}
		}
		if len(c.Words) != len(r.Lyrics) {
			t.Fatalf("%d of %d words", len(c.Words), len(r.Lyrics))
		}
	}
}

func TestBeatsMoveToADisplacedPerformanceButNotToPushes(t *testing.T) {
	for firstChord, want := range map[float64]float64{0.2: 2.2, 0: 2} {
		r := request(4, 1, strings.Repeat("C . . . G . . . ", 6))
		for i, p := range r.Timeline {
			if p.Output == beatOutput {
				r.Timeline[i].Time += 0.2
			}
		}
		r.Timeline[0].Time = firstChord
		if got := write(t, r).Bars[1].Slots[0].Start; math.Abs(got-want) > 1e-6 {
			t.Errorf("the second bar starts at %v, want %v", got, want)
		}
	}
}
