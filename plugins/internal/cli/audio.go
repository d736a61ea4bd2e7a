package cli

import (
	"cmp"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/render"
)

// SynthFlag chooses the sounds that MIDI is rendered with.
type SynthFlag struct {
	SoundFont string `name:"soundfont" placeholder:"FILE" help:"The General MIDI sounds to use in place of TimGM6mb."`
}

// Synth returns the chosen synthesiser.
func (f SynthFlag) Synth() render.Synth {
	return render.Synth{SoundFont: cmp.Or(f.SoundFont, render.DebianSynth.SoundFont)}
}

// AudioFlags are the flags of a train command that fits a network for MIDI or one for audio.
type AudioFlags struct {
	Medium features.Medium `enum:"midi,audio" default:"midi" help:"Train the network for midi or for audio."`

	Renderings Count    `group:"Audio" placeholder:"N" help:"How many excerpts of MIDI to render."`
	SoundFont  []string `group:"Audio" name:"soundfont" sep:"none" placeholder:"FILE" help:"Render with these sounds."`
}

// IsAudio reports whether the network for audio was chosen.
func (f *AudioFlags) IsAudio() bool { return f.Medium == features.Audio }

// Renders reports whether a flag about rendering was given.
func (f *AudioFlags) Renders() bool { return f.Renderings > 0 || len(f.SoundFont) > 0 }

// SoundFonts returns the chosen ones, or else Debian's.
func (f *AudioFlags) SoundFonts() render.SoundFonts {
	if len(f.SoundFont) == 0 {
		return render.DebianSoundFonts
	}
	return f.SoundFont
}
