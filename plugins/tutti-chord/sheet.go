package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type sheetVerb struct {
	Song      string    `arg:"" help:"A MIDI file or a recording."`
	Title     string    `help:"The chart's title; the file's name unless given."`
	Transpose semitones `placeholder:"N" help:"Move the song up or down by semitones."`
	Capo      int       `placeholder:"N" help:"Write the chords to play with a capo on this fret."`
	Simple    bool      `help:"Keep to triads and dominant sevenths, with no basses."`
	Model     string    `placeholder:"FILE" help:"Recognise chords with this model in place of the bundled one."`
	tuningFlag
	command.OutputFlags
}

// semitones may be negative, which kong would take for another flag.
type semitones int

// Decode implements kong.MapperValue.
func (s *semitones) Decode(ctx *kong.DecodeContext) error {
	n, err := strconv.Atoi(ctx.Scan.Pop().String())
	if *s = semitones(n); err != nil || n < -mostSemitones || n > mostSemitones {
		return fmt.Errorf("must be a whole number from -%d to %[1]d", mostSemitones)
	}
	return nil
}

// sheetFormats gives the extension of the chart's file for each one that a user's may have.
var sheetFormats = command.Formats{
	".cho": ".cho", ".chordpro": ".cho", ".chopro": ".cho", ".chord": ".cho", ".crd": ".cho", ".pro": ".cho",
	".txt": ".cho", ".html": ".html", ".htm": ".html", ".mid": ".mid", ".midi": ".mid",
}

func (*sheetVerb) Help() string {
	return `The chart is ChordPro, unless --out ends in .html, to print, or in .mid, for a chord track with markers.

Examples:

  tutti chord sheet song.mid
  tutti chord sheet song.mp3 --capo 2 --out song.html
  tutti chord sheet song.kar --simple --transpose -3 --out song.cho`
}

func (v *sheetVerb) Run(ctx context.Context) error {
	if v.Capo < 0 || v.Capo > mostSemitones {
		return command.Usage("--capo must be from 0 to %d", mostSemitones)
	}
	out, extension, err := v.Claim("", sheetFormats, v.Song, v.Model)
	if err != nil {
		return err
	}
	defer out.Release()
	loaded, err := engine.InProcess(plugin, sdk.Options{"model": v.Model, "tuning": v.Tuning.String()})
	if err != nil {
		return err
	}
	e, err := withRhythm(engine.New(loaded))
	if err != nil {
		return err
	}
	piece, err := cli.ReadPiece(v.Song)
	if err != nil {
		return err
	}
	chart, err := v.chart(ctx, e, piece)
	if err != nil {
		return fmt.Errorf("%s: %w", v.Song, err)
	}
	isAsked := func(file sdk.ChartFile) bool { return file.Extension == cmp.Or(extension, ".cho") }
	return out.Write(chart.Files[slices.IndexFunc(chart.Files, isAsked)].Data)
}

func (v *sheetVerb) chart(ctx context.Context, e *engine.Engine, piece engine.Piece) (*sdk.Chart, error) {
	source, warnings, err := e.ChartSource(ctx, piece)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		command.Warn("%s: %s", v.Song, warning)
	}
	options := sdk.Options{"transpose": fmt.Sprint(v.Transpose), "capo": fmt.Sprint(v.Capo)}
	if v.Simple {
		options["chords"] = plainChords
	}
	title := cmp.Or(v.Title, strings.TrimSuffix(filepath.Base(v.Song), filepath.Ext(v.Song)))
	chart, err := source.Chart(ctx, title, options)
	if err == nil && chart.Abstain != "" {
		return nil, errors.New(chart.Abstain)
	}
	return chart, err
}
