package main

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/sdk/command"
)

// outputFlags send a result to a file, or to standard output.
type outputFlags struct {
	Out   string `placeholder:"FILE" help:"Write to this file."`
	Force bool   `help:"Replace the file if it exists."`
}

func (f outputFlags) check() error {
	if f.Out == "" {
		return nil
	}
	return command.CheckFree(f.Out, f.Force)
}

// format returns the format that was asked for, else the one that the file's name ends in, else the usual one.
func (f outputFlags) format(asked, usual string, known ...string) string {
	if ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.Out), ".")); slices.Contains(known, ending) {
		usual = ending
	}
	return cmp.Or(asked, usual)
}

func (f outputFlags) write(text *bytes.Buffer) error {
	if f.Out != "" {
		return command.WriteFile(f.Out, text.Bytes(), f.Force)
	}
	_, err := text.WriteTo(os.Stdout)
	return err
}
