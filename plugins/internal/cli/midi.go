package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// ReadMIDI reads a file that the user named, and prints its warnings. An error names the file once.
func ReadMIDI(path string) (*midifile.File, error) {
	file, err := midifile.ReadFile(path)
	if err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, warning := range file.Warnings {
		command.Warn("%s: %s", path, warning)
	}
	return file, nil
}

// ReadPiece is [ReadMIDI] for a file that may also be a recording, by its name or its content.
func ReadPiece(path string) (engine.Piece, error) {
	if audio.HasExtension(path) || !midifile.HasExtension(path) && audio.HasSignature(head(path)) {
		return engine.AudioFile(path), nil
	}
	file, err := ReadMIDI(path)
	if err != nil {
		return engine.Piece{}, err
	}
	return engine.File(file), nil
}

// head returns the first bytes of a regular file. It leaves a pipe unread, and any error to the file's reader.
func head(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 512))
	return data
}
