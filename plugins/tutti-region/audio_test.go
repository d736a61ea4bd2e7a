package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/melody"
	"github.com/tutti-midi/tutti/models/render"
)

func TestAPlayedTuneGetsItsRegionAndChordsDoNot(t *testing.T) {
	if err := render.DebianSynth.Check(); err != nil {
		testenv.Missing(t, err.Error())
	}
	file := must(midifile.ReadFile(filepath.Join(testenv.Root(), "examples", "tunes", "greensleeves.mid")))
	line := must(melody.Line(file, melody.Feature))
	var tune, chords []music.Note
	for i, n := range line[:len(line)-1] {
		note := music.Note{Start: n.Time, End: line[i+1].Time - 0.04, Pitch: n.Pitch, Velocity: 80}
		tune = append(tune, note)
		for _, below := range []music.Pitch{0, 4, 7, 19} {
			note.Pitch = n.Pitch - below
			chords = append(chords, note)
		}
	}
	e := engine.New(must(engine.InProcess(plugin, nil)))
	clarinet := []music.Event{{Kind: music.Program, Number: 71}}
	for want, notes := range map[string][]music.Note{"Europe": tune, "chords or a mix": chords} {
		sound := engine.Samples(must(render.DebianSynth.Render(t.Context(), music.Events(notes, clarinet))))
		for _, options := range []engine.Options{{Timeline: true}, {AsLive: true}} {
			report := must(e.Classify(t.Context(), sound, options))
			for _, p := range []engine.Prediction{report.Summary[0], report.Timeline[len(report.Timeline)-1]} {
				if !strings.HasPrefix(p.Label+p.Abstain, want) {
					t.Errorf("%+v: got %+v, want %s", options, p.Prediction, want)
				}
			}
		}
	}
}
