package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tutti-midi/tutti/host/internal/web"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// checkReport fails before the work if the report could not be written after it.
func (c *classifyCommand) checkReport() error {
	isReport := func(path string) bool {
		a, _ := os.Stat(path)
		b, _ := os.Stat(c.Report)
		return filepath.Clean(path) == filepath.Clean(c.Report) || os.SameFile(a, b)
	}
	switch {
	case c.Report == "":
		return nil
	case c.Resume:
		return command.Usage("--report needs all the results, so it does not go with --resume")
	case c.Report == "-":
		return command.Usage("--report takes the name of a file")
	case slices.ContainsFunc(append([]string{c.Out, c.FilesFrom}, c.Paths...), isReport):
		return command.Usage("%s cannot be the report as well as an input or --out", c.Report)
	}
	return command.CheckFree(c.Report, c.Force)
}

func (c *classifyCommand) writeReport(page *web.Report) error {
	file, err := command.Create(c.Report, c.Force)
	if err != nil {
		return err
	}
	if page.LeftOut() > 0 {
		command.Warn("the report has no room for the last %d results; --out keeps them all", page.LeftOut())
	}
	return errors.Join(page.Write(file), file.Close())
}
