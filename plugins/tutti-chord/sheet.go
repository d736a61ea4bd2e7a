package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
	"github.com/tutti-midi/tutti/models/dataset"
)

type sheetVerb struct {
	Song   string `arg:"" help:"A MIDI file."`
	Title  string `help:"The sheet's title; the file's name unless given."`
	Simple bool   `help:"Keep to triads and dominant sevenths."`
	Model  string `placeholder:"FILE" help:"Recognise chords with this model in place of the bundled one."`
	tuningFlag
	command.OutputFlags
}

func (c *sheetVerb) Run(ctx context.Context) error {
	song, err := dataset.ReadMIDI(c.Song)
	if err != nil {
		return err
	}
	loaded, err := engine.InProcess(plugin, sdk.Options{"model": c.Model})
	if err != nil {
		return err
	}
	report, err := engine.New(loaded).Classify(ctx, engine.MIDI(song.Events(), &song.Grid), engine.Options{Timeline: true})
	if err != nil {
		return err
	}
	title := cmp.Or(c.Title, strings.TrimSuffix(filepath.Base(c.Song), filepath.Ext(c.Song)))
	sheet := ukulele.Sheet{Title: command.Printable(title), Key: keyOf(report), Tuning: c.Tuning, Chords: c.spans(report), Grid: &song.Grid}
	text, err := sheet.ChordPro()
	if err != nil {
		return fmt.Errorf("%s: %w", c.Song, err)
	}
	return c.Write([]byte(text))
}

func keyOf(report *engine.Report) *music.Key {
	summary := engine.Find(report.Summary, plugin.Name, chord.KeyOutput)
	for i := range music.KeyCount {
		if key := music.KeyAt(i); summary != nil && summary.Label == key.String() {
			return &key
		}
	}
	return nil
}

func (c *sheetVerb) spans(report *engine.Report) (spans []ukulele.Span) {
	for _, p := range report.Timeline {
		if named, err := music.ParseChord(p.Label); p.Output == chord.ChordOutput && err == nil {
			if c.Simple {
				named = ukulele.Simplify(named)
			}
			spans = append(spans, ukulele.Span{Chord: named, Start: p.Time, End: p.End})
		}
	}
	return spans
}
