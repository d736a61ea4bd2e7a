package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/tutti-midi/tutti/models/render"
)

const advice = `The data sets are not part of tutti. Name the folder that holds them with make models DATA=DIR.
datasets/README.md says what they hold, and which packages have the programs and SoundFonts.`

// needs returns an error that names all that training lacks. It accepts other pieces than the listed ones.
func needs(sets []set, data string) error {
	var missing []string
	for _, s := range sets {
		_, lacking := s.open(data)
		missing = append(missing, lacking...)
	}
	for _, program := range []string{"ffmpeg", "fluidsynth"} {
		if _, err := exec.LookPath(program); err != nil {
			missing = append(missing, fmt.Sprintf("the program %s is not on PATH", program))
		}
	}
	for _, font := range append([]string{render.DebianSynth.SoundFont}, render.DebianSoundFonts...) {
		if _, err := os.Stat(font); err != nil {
			missing = append(missing, fmt.Sprintf("the SoundFont %s is missing", font))
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("the models cannot be trained, with DATA=%s:\n  %s\n%s",
		data, strings.Join(missing, "\n  "), advice)
}
