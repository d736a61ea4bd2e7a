package command

import "os"

// OutputFlags send a command's result to a file, or else to standard output.
type OutputFlags struct {
	Out   string `placeholder:"FILE" help:"Write to this file, not to standard output."`
	Force bool   `help:"Replace the file if it exists."`
}

// CheckFree fails if the file cannot be written. Call it before long work.
func (f OutputFlags) CheckFree() error {
	if f.Out == "" {
		return nil
	}
	return CheckFree(f.Out, f.Force)
}

// Write writes the whole result.
func (f OutputFlags) Write(result []byte) error {
	if f.Out != "" {
		return WriteFile(f.Out, result, f.Force)
	}
	_, err := os.Stdout.Write(result)
	return err
}
