package inputs

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/table"
)

// Piece reads the item by its medium, and returns the reader's warnings too.
// If firstNotes is above 0, a MIDI piece has only that many notes.
func (it Item) Piece(firstNotes int) (engine.Piece, []string, error) {
	switch it.Medium {
	case features.Table:
		rows, err := it.rows()
		return engine.Table(rows), nil, err
	case features.Audio:
		return engine.Audio(it.audio), nil, it.Err
	}
	file, err := it.MIDI()
	if err != nil {
		return engine.Piece{}, nil, err
	}
	defer file.Recycle()
	if firstNotes > 0 {
		return engine.FileOpening(file, firstNotes), file.Warnings, nil
	}
	return engine.File(file), file.Warnings, nil
}

// Replay is Piece for playing live: a recording that tutti made keeps its resets and its closing silence.
func (it Item) Replay() (engine.Piece, []string, error) {
	if it.Medium == features.Audio {
		return it.Piece(0)
	}
	file, err := it.MIDI()
	if err != nil {
		return engine.Piece{}, nil, err
	}
	addedSince := func(n music.Note) bool { return n.Start > file.Recording.End }
	if file.Recording != nil && !slices.ContainsFunc(file.Notes, addedSince) {
		return engine.Recording(file.Events(), file.Recording), file.Warnings, nil
	}
	return engine.MIDI(file.Events(), nil), file.Warnings, nil
}

// MIDI reads the item as a MIDI file.
func (it Item) MIDI() (*midifile.File, error) {
	if it.Path != "" {
		file, err := midifile.ReadFile(it.Path)
		return file, withoutPath(err)
	}
	r, err := it.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	file, err := midifile.Read(r)
	if errors.Is(err, midifile.ErrNotMIDI) {
		err = cmp.Or(midifile.CheckScore(it.Name, nil), err)
	}
	return file, err
}

// audio begins to read the item as a recording.
func (it Item) audio() (*audio.Reader, error) {
	if it.Path != "" {
		reader, err := audio.Open(it.Path)
		return reader, withoutPath(err)
	}
	stream, err := it.Open()
	if err != nil {
		return nil, err
	}
	return audio.NewClosingReader(stream)
}

func (it Item) rows() ([]sdk.Row, error) {
	r, err := it.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return table.Read(r)
}
