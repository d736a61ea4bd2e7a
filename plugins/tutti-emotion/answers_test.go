package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/render"
)

// repeated strikes some chords in turn, for ten seconds.
func repeated(period float64, velocity uint8, chords ...[]music.Pitch) engine.Piece {
	var notes []music.Note
	for i := range int(10 / period) {
		for _, pitch := range chords[i%len(chords)] {
			start := float64(i) * period
			notes = append(notes, music.Note{Start: start, End: start + 0.7*period, Pitch: pitch, Velocity: velocity})
		}
	}
	return engine.MIDI(music.Events(notes, nil), nil)
}

func TestLoudClustersAreTense(t *testing.T) {
	for _, low := range []music.Pitch{36, 55, 72} {
		var clusters [3][]music.Pitch
		for i := range music.Pitch(18) {
			clusters[i/6] = append(clusters[i/6], low+i)
		}
		report := must(newEngine(nil).Classify(t.Context(), repeated(0.35, 115, clusters[:]...), engine.Options{}))
		if got := report.Summary[len(report.Summary)-1]; got.Label != "Q2" {
			t.Errorf("from %v: %s", low, got.Label)
		}
	}
}

func TestEvidenceDescribesTheNotes(t *testing.T) {
	line := func(period float64, pitches ...music.Pitch) engine.Piece {
		return repeated(period, 72, slices.Collect(slices.Chunk(pitches, 1))...)
	}
	for name, c := range map[string]struct {
		piece        engine.Piece
		want, absent string
	}{
		"clusters": {
			repeated(0.25, 115, []music.Pitch{48, 49, 50, 51, 52, 53}, []music.Pitch{54, 55, 56, 57, 58, 59}),
			"clashing", "harmony",
		},
		"a chromatic scale": {line(0.27, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71), "chromatic", "harmony"},
		"a harmonic minor":  {line(0.6, 57, 59, 60, 62, 64, 65, 68, 69, 64, 60), "minor harmony", "major"},
		"a brisk tune":      {line(0.3, 60, 64, 67, 72, 67, 64), "major harmony", "slow"},
		"a slow tune":       {line(1, 60, 64, 67, 72, 67, 64), "slow", "quick"},
	} {
		summary := must(newEngine(nil).Classify(t.Context(), c.piece, engine.Options{})).Summary
		got := fmt.Sprint(summary[len(summary)-1].Evidence)
		if !strings.Contains(got, c.want) || strings.Contains(got, c.absent) {
			t.Errorf("%s: got %s, want %q and not %q", name, got, c.want, c.absent)
		}
	}
}

func TestEvidenceGoesTheUsualWay(t *testing.T) {
	odd := regexp.MustCompile(`(minor|chromatic|low).*brighter|(major|consonant).*darker|(soft|low).*livelier`)
	reasons := 0
	for _, period := range []float64{0.2, 0.6, 1.4} {
		piece := repeated(period, 50, []music.Pitch{45, 60, 64}, []music.Pitch{41, 57, 60}, []music.Pitch{38, 53, 57})
		for _, p := range must(newEngine(nil).Classify(t.Context(), piece, engine.Options{Timeline: true})).Timeline {
			for _, evidence := range p.Evidence {
				reasons++
				if odd.MatchString(evidence.Text) {
					t.Fatalf("at %v s: %s", p.Time, evidence.Text)
				}
			}
		}
	}
	if reasons == 0 {
		t.Error("there is no evidence")
	}
}

func TestEvidenceOfAudioSpeaksForTheAnswer(t *testing.T) {
	needSynth(t)
	for want, c := range map[string]struct {
		period   float64
		velocity uint8
		chords   [][]music.Pitch
	}{
		"a busy rhythm: livelier": {0.15, 127, [][]music.Pitch{{48, 64, 67, 84}, {55, 67, 74, 83}, {48, 72, 76, 91}}},
		"minor harmony: darker":   {1.6, 60, [][]music.Pitch{{45, 57, 60, 64}, {50, 57, 62, 65}, {45, 60, 64, 69}}},
	} {
		var events []music.Event
		for block, err := range repeated(c.period, c.velocity, c.chords...).Blocks {
			events = append(events, must(block, err).Events...)
		}
		sound := engine.Samples(must(render.DebianSynth.Render(t.Context(), events)))
		report, found := must(newEngine(nil).Classify(t.Context(), sound, engine.Options{Timeline: true})), false
		for _, p := range append(report.Timeline, report.Summary...) {
			against := map[string]string{
				"Q1": "darker|calmer", "Q2": "brighter|calmer", "Q3": "brighter|livelier", "Q4": "darker|livelier",
			}[p.Label]
			for _, evidence := range p.Evidence {
				found = found || evidence.Text == want
				if regexp.MustCompile(against).MatchString(evidence.Text) || evidence.Weight <= 0 {
					t.Errorf("%v is given for %s", evidence, p.Label)
				}
			}
		}
		if !found {
			t.Errorf("%q is never given: the summary has %v", want, report.Summary[2].Evidence)
		}
	}
}
