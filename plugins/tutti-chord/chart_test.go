package main

import (
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

// FuzzChart charts any notes and words. Three bytes give a note's gap, pitch and length.
func FuzzChart(f *testing.F) {
	f.Add(slices.Repeat([]byte{25, 48, 25, 0, 64, 25, 0, 67, 25, 25, 43, 50, 0, 62, 50, 0, 71, 50}, 12), "la {x}", true)
	f.Add([]byte{255, 0, 0}, "", false)
	e := must(withRhythm(engine.New(must(engine.InProcess(plugin, nil)))))
	f.Fuzz(func(t *testing.T, data []byte, word string, hasGrid bool) {
		var notes []music.Note
		var lyrics []music.Lyric
		time := 0.0
		for n := range slices.Chunk(data[:min(len(data), 900)/3*3], 3) {
			time += float64(n[0]) / 50
			notes = append(notes,
				music.Note{Start: time, End: time + float64(n[2])/50, Pitch: music.Pitch(n[1] & 127), Velocity: 80})
			if word != "" && n[0]%2 == 1 {
				lyrics = append(lyrics, music.Lyric{Time: time + float64(n[2])/1000, Text: word, NewLine: n[2]%4 == 0})
			}
		}
		var grid *music.Grid
		if hasGrid {
			grid = &music.Grid{Tempos: []music.Tempo{{QuarterSeconds: 0.5}}}
		}
		piece := engine.MIDI(music.Events(notes, nil), grid)
		piece.Lyrics = lyrics
		source, _, err := e.ChartSource(t.Context(), piece)
		if err == nil {
			_, err = source.Chart(t.Context(), word, sdk.Options{"capo": "2"}) // the engine checks the chart
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
