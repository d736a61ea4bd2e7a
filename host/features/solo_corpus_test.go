package features

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	goflag "flag"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
)

var (
	soundFontFlag = goflag.String("soundfont", "/usr/share/sounds/sf2/FluidR3_GM.sf2", "the sounds for the train split")
	cacheFlag     = goflag.String("cache", "", "a folder that keeps decoded and rendered audio between runs")
)

const (
	melodyData       = "melody/melody.tar.gz"
	heldOutSoundFont = "/usr/share/sounds/sf2/TimGM6mb.sf2"
	renderedSeconds  = 10
)

// cached returns the samples that a function makes, or made in an earlier run.
func cached(key string, produce func() []float32) []float32 {
	if *cacheFlag == "" {
		return produce()
	}
	path := filepath.Join(*cacheFlag, fmt.Sprintf("%x.wav", sha256.Sum256([]byte(key))))
	if _, err := os.Stat(path); err != nil {
		var wav bytes.Buffer
		must(0, audio.WriteWAV(&wav, produce()))
		must(0, os.WriteFile(path, wav.Bytes(), 0o644))
	}
	return must(audio.ReadFile(path))
}

// recordings yields at most limit clips of a source, with their labels.
func recordings(t testing.TB, set, source, split string, kind SoundKind, limit int) iter.Seq[clip] {
	testenv.Program(t, "ffmpeg")
	folder := testenv.Data(t, set)
	manifest := corpus{"manifest.csv": must(os.ReadFile(filepath.Join(folder, "manifest.csv")))}
	return func(yield func(clip) bool) {
		for _, name := range manifest.paths(source, split, limit) {
			path := filepath.Join(folder, name)
			c := clip{kind: kind}
			c.samples = cached(name, func() []float32 { return must(audio.ReadFile(path)) })
			for _, row := range numbersBeside(path, ".f0.csv") {
				c.f0 = append(c.f0, float32(when(row[1] > 0, 69+12*math.Log2(row[1]/440))))
			}
			for _, row := range numbersBeside(path, ".notes.csv") {
				c.notes = append(c.notes, SoloNote{row[0], row[1] - row[0], music.Pitch(row[2] + 0.5), float32(row[2])})
			}
			if !yield(c) {
				return
			}
		}
	}
}

// numbersBeside reads the table that lies beside a recording, if there is one.
func numbersBeside(path, suffix string) (rows [][]float64) {
	text, _ := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + suffix)
	_, body, _ := strings.Cut(string(text), "\n")
	for _, line := range strings.Fields(body) {
		var row []float64
		for cell := range strings.SplitSeq(line, ",") {
			row = append(row, must(strconv.ParseFloat(cell, 64)))
		}
		rows = append(rows, row)
	}
	return rows
}

// generated yields clips that depend only on the name, the split and their number.
func generated(name, split string, count int, generate func(random *rand.Rand) clip) iter.Seq[clip] {
	seed := sha256.Sum256([]byte(name + split))
	return func(yield func(clip) bool) {
		for i := range count {
			if !yield(generate(rand.New(rand.NewPCG(binary.LittleEndian.Uint64(seed[:]), uint64(i))))) {
				return
			}
		}
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// picker returns a function that decodes a random file of a random source.
func picker(t testing.TB, data, split string, sources ...string) func(*rand.Rand) *midifile.File {
	c := openCorpus(t, data)
	var paths [][]string
	for _, source := range sources {
		paths = append(paths, c.paths(source, split, 200))
	}
	return func(random *rand.Rand) *midifile.File { return c.midi(pick(random, pick(random, paths))) }
}

// tunes returns a function that gives some seconds of a tune around a pitch, at a random tempo and with breaths.
func tunes(t testing.TB, split string) func(random *rand.Rand, centre int) []music.Note {
	file := picker(t, melodyData, split, "lieder", "mtc-fs", "pop909", "openewld", "hymnal", "nottingham")
	return func(random *rand.Rand, centre int) (line []music.Note) {
		notes := file(random).Notes
		notes = notes[random.IntN(len(notes)/2):]
		notes = slices.CompactFunc(notes, func(a, b music.Note) bool { return math.Abs(a.Start-b.Start) < 0.03 })
		notes = notes[:min(len(notes), 60)]
		stretch := logUniform(random, 0.22, 0.7) * float64(len(notes)) / (notes[len(notes)-1].End - notes[0].Start)
		time, legato, sum := 0.3, random.Float64(), 0
		for i := 0; i+1 < len(notes) && time < renderedSeconds-1; i++ {
			gap := min(max(stretch*(notes[i+1].Start-notes[i].Start)*uniform(random, 0.9, 1.1), 0.12), 2)
			end := time + gap
			if gap > 0.2 && random.Float64() > legato*1.5 {
				end -= gap * uniform(random, 0.1, 0.4)
			}
			line = append(line, music.Note{Start: time, End: end, Pitch: notes[i].Pitch, Velocity: 60})
			line[i].Velocity += uint8(random.IntN(45))
			time, sum = time+gap+when(random.IntN(12) == 0, uniform(random, 0.2, 0.8)), sum+int(notes[i].Pitch)
		}
		for i := range line {
			line[i].Pitch = music.Pitch(int(line[i].Pitch) + centre - sum/len(line))
		}
		return line
	}
}

// sung yields tunes in the voices of random singers.
func sung(t testing.TB, split string, count int) iter.Seq[clip] {
	tune := tunes(t, split)
	return generated("sung", split, count, func(random *rand.Rand) clip {
		s, centre := randomSinger(random), 46+random.IntN(28)
		if random.IntN(8) == 0 {
			s.hums, s.whistles, s.scoop, centre = true, true, s.scoop/2, 78+random.IntN(13)
		}
		return s.sing(tune(random, centre), random)
	})
}

// render plays notes with fluidsynth. Only the train split has the SoundFont that the models are fitted to.
func render(t testing.TB, split string, notes []music.Note, controls []music.Event) []float32 {
	font := heldOutSoundFont
	if split == "train" {
		font = *soundFontFlag
	}
	if _, err := os.Stat(font); err != nil {
		testenv.Missing(t, "the SoundFont "+font)
	}
	var file bytes.Buffer
	must(0, midifile.Write(&file, music.Events(notes, controls), nil))
	return cached(filepath.Base(font)+file.String(), func() []float32 {
		in, out := filepath.Join(t.TempDir(), "in.mid"), filepath.Join(t.TempDir(), "out.wav")
		must(0, os.WriteFile(in, file.Bytes(), 0o644))
		must(exec.Command(testenv.Program(t, "fluidsynth"), "-niq", "-f", os.DevNull, "-R", "0", "-C", "0", "-g", "0.5",
			"-r", "22050", "-o", "synth.dynamic-sample-loading=1", "-o", "synth.default-soundfont=",
			"-o", "synth.lock-memory=0", "-F", out, font, in).Output())
		samples := must(audio.ReadFile(out))
		return samples[:min(len(samples), (renderedSeconds+1)*music.SampleRate)]
	})
}

// soloInstruments gives General MIDI programs with the middle of their ranges. Those up to 33 ring on.
var soloInstruments = [][2]int{
	{0, 60}, {0, 72}, {4, 64}, {11, 70}, {24, 58}, {24, 64}, {25, 56}, {25, 64}, {26, 60}, {27, 62}, {33, 45},
	{21, 67}, {22, 72}, {40, 74}, {41, 64}, {42, 52}, {53, 62}, {56, 68}, {57, 53}, {60, 60}, {65, 65}, {66, 58},
	{68, 72}, {70, 50}, {71, 66}, {73, 77}, {74, 79}, {72, 86}, {79, 76}, {105, 62},
}

// played yields tunes on one instrument each. In a third of those that can, notes ring on for up to some seconds.
func played(t testing.TB, split string, count int, longest float64) iter.Seq[clip] {
	tune := tunes(t, split)
	return generated("played", split, count, func(random *rand.Rand) clip {
		instrument := pick(random, soloInstruments)
		line := tune(random, instrument[1]-4+random.IntN(9))
		c := clip{kind: SoloSound, program: instrument[0]}
		c.f0 = make([]float32, (renderedSeconds+3)*F0Rate)
		ringing := when(instrument[0] <= 33, pick(random, []float64{0, 0.25, longest}))
		for i, n := range line {
			c.notes = append(c.notes, SoloNote{n.Start, n.End - n.Start, n.Pitch, float32(n.Pitch)})
			for frame := int(n.Start*F0Rate) - 1; frame < int((n.End+1)*F0Rate) && frame < len(c.f0); frame++ {
				c.f0[frame] = unknownPitch
				if time := float64(frame) / F0Rate; time > n.Start+0.05 && time < min(n.End, n.Start+0.8) {
					c.f0[frame] = float32(n.Pitch)
				}
			}
			line[i].End += ringing * random.Float64() * random.Float64()
			again := slices.IndexFunc(line[i+1:], func(m music.Note) bool { return m.Pitch == n.Pitch })
			if again >= 0 {
				line[i].End = min(line[i].End, line[i+1+again].Start)
			}
		}
		c.samples = render(t, split, line, []music.Event{{Kind: music.Program, Number: uint8(instrument[0])}})
		return c
	})
}

// ensembles yields excerpts of MIDI files in which three notes or more sound on average.
func ensembles(t testing.TB, data, split string, count int, sources ...string) iter.Seq[clip] {
	file := picker(t, data, split, sources...)
	return generated(sources[0], split, count, func(random *rand.Rand) clip {
		for {
			f, sounding := file(random), 0.0
			from := pick(random, f.Notes).Start
			var notes []music.Note
			for _, n := range f.Notes {
				n.Start, n.End = n.Start-from, min(n.End-from, renderedSeconds)
				if n.Start >= 0 && n.Start < renderedSeconds {
					notes, sounding = append(notes, n), sounding+when(!n.Drum, n.End-n.Start)
				}
			}
			controls := slices.DeleteFunc(f.Controls, func(e music.Event) bool { return e.Kind != music.Program })
			for i := range controls {
				controls[i].Time = 0
			}
			if sounding > 2.5*renderedSeconds {
				return clip{kind: PolyphonicSound, samples: render(t, split, notes, controls)}
			}
		}
	})
}

// strummed yields chords in close position on one instrument, which have a common period as a single note does.
func strummed(t testing.TB, split string, count int) iter.Seq[clip] {
	shapes := [][]music.Pitch{{0, 4, 7}, {0, 3, 7}, {0, 5, 9}, {0, 3, 8}, {0, 4, 7, 10}, {0, 7, 12, 16, 19}, {0, 7, 15}}
	return generated("chords", split, count, func(random *rand.Rand) clip {
		var notes []music.Note
		lowest, gap, spread := 40+random.IntN(22), logUniform(random, 0.4, 2), uniform(random, 0, 0.025)
		for time := 0.2; time < renderedSeconds-gap; time += gap {
			root := music.Pitch(lowest + random.IntN(8))
			for i, step := range pick(random, shapes) {
				start := time + spread*float64(i)
				notes = append(notes, music.Note{Start: start, End: time + 0.95*gap, Pitch: root + step, Velocity: 80})
			}
		}
		program := music.Event{
			Kind: music.Program, Number: pick(random, []uint8{0, 0, 4, 19, 21, 24, 25, 27, 48, 52, 61}),
		}
		return clip{kind: PolyphonicSound, samples: render(t, split, notes, []music.Event{program})}
	})
}

// duets yields tunes over a slower line of consonant notes, a few of which are doubled to make a chord.
func duets(t testing.TB, split string, count int) iter.Seq[clip] {
	tune, below := tunes(t, split), []music.Pitch{3, 4, 7, 8, 9, 12, 12, 15, 16, 16, 17, 19, 20, 21, 24}
	return generated("duets", split, count, func(random *rand.Rand) clip {
		line := tune(random, 62+random.IntN(16))
		notes, hold, level := slices.Clone(line), logUniform(random, 0.3, 1.5), uniform(random, 0.75, 1)
		for i := 0; i < len(line); {
			n := line[i]
			for ; i < len(line) && line[i].Start < n.Start+hold; i++ {
				n.End = line[i].End
			}
			for range 1 + int(flag(random.IntN(5) == 0)) {
				pitch, velocity := n.Pitch-pick(random, below), uint8(level*float64(n.Velocity))
				notes = append(notes, music.Note{Start: n.Start, End: n.End, Pitch: pitch, Velocity: velocity})
			}
		}
		program := music.Event{Kind: music.Program, Number: pick(random, []uint8{0, 0, 0, 1, 4, 6, 19, 21, 24, 41, 71})}
		return clip{kind: PolyphonicSound, samples: render(t, split, notes, []music.Event{program})}
	})
}

// spoken yields random words in the voices of flite.
func spoken(t testing.TB, split string, count int) iter.Seq[clip] {
	words := strings.Fields(`the a and of to in you we I it is was will not can know well, so, yes. no. really? hello
		morning window never always yellow money remember around along only family evening water table people think
		about going home now. again. today, tomorrow? little number seven nine one open over under many more while`)
	return generated("spoken", split, count, func(random *rand.Rand) clip {
		var text []string
		for range 20 {
			text = append(text, pick(random, words))
		}
		args := []string{
			"-voice", pick(random, []string{"awb", "rms", "slt", "slt", "kal16"}), "-t", strings.Join(text, " "),
			"--setf", fmt.Sprintf("duration_stretch=%.2f", uniform(random, 0.9, 1.4)),
		}
		return clip{kind: SpeechSound, samples: cached(fmt.Sprint(args), func() []float32 {
			out := filepath.Join(t.TempDir(), "out.wav")
			must(exec.Command(testenv.Program(t, "flite"), append(args, "-o", out)...).Output())
			return must(audio.ReadFile(out))
		})}
	})
}
