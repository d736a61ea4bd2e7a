package render

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

// Synth renders MIDI with fluidsynth.
type Synth struct{ SoundFont string }

// DebianSynth has the sounds of Debian's timgm6mb-soundfont package.
var DebianSynth = Synth{SoundFont: "/usr/share/sounds/sf2/TimGM6mb.sf2"}

// Check reports what is missing for rendering. Call it before long work.
func (s Synth) Check() error {
	_, err := exec.LookPath("fluidsynth")
	if err == nil {
		_, err = os.Stat(s.SoundFont)
	}
	if err != nil {
		return fmt.Errorf(
			"cannot render MIDI, which needs fluidsynth and a SoundFont such as timgm6mb-soundfont: %w", err)
	}
	return nil
}

// Render plays time-ordered events, without reverberation, and returns mono
// samples at [music.SampleRate]. They end at most a second after the last event.
func (s Synth) Render(ctx context.Context, events []music.Event) ([]float32, error) {
	if len(events) == 0 {
		return nil, errors.New("there is nothing to render")
	}
	file, err := os.CreateTemp("", "tutti-*.mid")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(midifile.Write(file, events, nil), file.Close()); err != nil {
		return nil, err
	}
	// The empty command file keeps the user's own settings out.
	cmd := exec.CommandContext(ctx, "fluidsynth", "-niq", "-f", os.DevNull, "-R", "0", "-C", "0",
		"-g", "0.8", "-r", strconv.Itoa(music.SampleRate),
		"-o", "synth.dynamic-sample-loading=1", "-o", "synth.lock-memory=0", "-o", "synth.default-soundfont=",
		"-T", "raw", "-O", "float", "-E", "little", "-F", "-", "--", s.SoundFont, file.Name())
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	const frameBytes = 8
	limit := int64((events[len(events)-1].Time+1)*music.SampleRate) * frameBytes
	format := audio.Format{Encoding: audio.F32, Rate: music.SampleRate, Channels: 2}
	reader, _ := audio.NewRawReader(io.LimitReader(out, limit), format)
	samples, err := reader.ReadAll()
	_ = cmd.Process.Kill() // a held note would keep it going
	_ = cmd.Wait()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	log := strings.TrimSpace(stderr.String())
	if err != nil || strings.Contains(log, "error") || strings.Contains(log, "not a SoundFont") {
		return nil, fmt.Errorf("fluidsynth failed: %.200s", log)
	}
	return samples, nil
}

// SoundFonts are the paths of General MIDI SoundFonts.
type SoundFonts []string

// DebianSoundFonts are those of the packages fluid-soundfont-gm, musescore-general-soundfont-lossless, csound-soundfont
// and opl3-soundfont. That of [DebianSynth] is kept for scoring.
var DebianSoundFonts = SoundFonts{
	"/usr/share/sounds/sf2/FluidR3_GM.sf2",
	"/usr/share/sounds/sf2/MuseScore_General_Full.sf2",
	"/usr/share/sounds/sf2/sf_GMbank.sf2",
	"/usr/share/sounds/sf2/OPL-3_FM_128M.sf2",
}

// Check reports what is missing for rendering. Call it before long work.
func (s SoundFonts) Check() error {
	for _, path := range s {
		if err := (Synth{SoundFont: path}).Check(); err != nil {
			return err
		}
	}
	return nil
}

// Play renders time-ordered events with a random one of the SoundFonts. The last is drawn least.
func (s SoundFonts) Play(ctx context.Context, events []music.Event, rng *rand.Rand) ([]float32, error) {
	return Synth{SoundFont: s[int(rng.Float64()*(float64(len(s))-0.7))]}.Render(ctx, events)
}
