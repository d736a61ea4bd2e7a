package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/internal/parallel"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
)

// A clip is the spectra of labelled sound.
type clip struct {
	Labels
	spectra   *features.Series
	kind      clipKind
	semitones int // how far the sound was shifted up from its labels, which also made it faster
}

type clipKind int

const (
	songClip clipKind = iota // rendered, as are the next five
	guitarClip
	strumClip
	exerciseClip
	singleClip
	noHarmonyClip
	recordedClip
	noiseClip // recorded, with no chord
	voiceClip
	clipKinds
)

func speedOf(semitones float64) float64 { return math.Exp2(semitones / 12) }

func newClip(kind clipKind, l Labels, samples []float32) *clip {
	return &clip{Labels: l, kind: kind, spectra: extract(features.Block{Samples: samples}, features.Semitones2)[0]}
}

func (c *clip) seconds() float64 { return float64(c.spectra.Len()) / features.SemitoneRate }

// labelTime returns the time in the labels of a time in the sound.
func (c *clip) labelTime(time float64) float64 { return time * speedOf(float64(c.semitones)) }

// renderedKinds has an entry for each twentieth of the rendering.
var renderedKinds = slices.Concat(
	slices.Repeat([]clipKind{songClip}, 9), slices.Repeat([]clipKind{guitarClip}, 4),
	[]clipKind{strumClip, strumClip, exerciseClip, exerciseClip, singleClip, singleClip, noHarmonyClip})

// renderClips renders so many pieces, of each kind in turn. One that fails is passed to the monitor and left out.
func (s *split) renderClips(
	ctx context.Context, m monitor.Monitor, fonts render.SoundFonts, count int, seed uint64,
) ([]*clip, error) {
	rendered := make([][]*clip, count)
	err := parallel.Each(ctx, m, "renderings", count, func(i int) (err error) {
		kind, rng := renderedKinds[7*i%len(renderedKinds)], rand.New(rand.NewPCG(seed, uint64(i)))
		if rendered[i], err = s.render(ctx, fonts, kind, rng); err != nil && ctx.Err() == nil {
			m.Skip(fmt.Sprint("rendering ", i), err)
		}
		return nil
	})
	clips := slices.Concat(rendered...)
	if err == nil && len(clips) == 0 {
		err = errors.New("nothing could be rendered")
	}
	return clips, err
}

func (s *split) render(ctx context.Context, fonts render.SoundFonts, kind clipKind, rng *rand.Rand) ([]*clip, error) {
	const singles, mp3Share = 12, 0.1
	var p *piece
	switch kind {
	case songClip:
		p = s.arrangeSong(rng)
	case guitarClip:
		p = s.arrangeGuitar(rng)
	case strumClip:
		p = arrangeStrums(rng)
	case exerciseClip:
		p = s.arrangeExercise(rng)
	case noHarmonyClip:
		p = s.arrangeNoHarmony(rng)
	default:
		guitar := rng.IntN(3) == 0
		p = singleChords(singles, 0.25, 2.4, guitar, rng)
		p.controls = []music.Event{program(0, pick(rng, pianoPrograms, chordPrograms), rng)}
		if guitar {
			p.setProgram(program(0, guitarPrograms, rng))
		}
	}
	events := music.Events(slices.Concat(p.notes, p.drums), p.controls)
	samples, err := fonts.Play(ctx, events, rng)
	if err == nil && rng.Float64() < mp3Share {
		samples, err = render.MP3(ctx, samples, pick(rng, 24, 32, 48))
	}
	if err != nil {
		return nil, err
	}
	if kind != noHarmonyClip {
		p.rests = silences(events)
	}
	samples = append(samples, make([]float32, 2*music.SampleRate)...)
	if kind != singleClip {
		return []*clip{newClip(kind, p.Labels, degrade(samples, rng))}, nil
	}
	var clips []*clip
	for _, c := range p.chords { // half are cut off while they sound
		from, to := c.start-pick(rng, 0, 0.5*rng.Float64()), pick(rng, c.end, min(c.end+2, c.start+singleSeconds-0.1))
		sound := samples[int(from*music.SampleRate):int(to*music.SampleRate)]
		clips = append(clips, newClip(kind, p.between(from, to), degrade(sound, rng)))
	}
	return clips, nil
}

// degrade is [render.Degrade], which may also add the hum of the mains. A little sound is left clean.
func degrade(samples []float32, rng *rand.Rand) []float32 {
	if rng.IntN(10) == 0 {
		return samples
	}
	samples = render.Degrade(samples, rng)
	if rng.IntN(8) == 0 {
		render.Mix(samples, hum(rng), augment.Uniform(rng, -40, -15))
	}
	return samples
}

// hum returns one period of the buzz of the mains or of a motor, whose many overtones could pass for a chord.
func hum(rng *rand.Rand) []float32 {
	samples := make([]float32, music.SampleRate/pick(rng, 50, 60, 100, 120, 40+rng.IntN(100)))
	slope, roughness := augment.Uniform(rng, 0.5, 2), pick(rng, 0, rng.Float64())
	for partial := range pick(rng, 15, 30, 75) {
		amplitude := 0.01 * math.Pow(float64(partial+1), -slope) * math.Exp(roughness*rng.NormFloat64())
		for i := range samples {
			samples[i] += float32(amplitude * math.Sin(2*math.Pi*float64((partial+1)*i)/float64(len(samples))))
		}
	}
	return samples
}

// silences returns the time before the first note, and the time from a second into each rest.
func silences(events []music.Event) (rests segments[bool]) {
	const ringSeconds = 1
	sounding, from := 0, 0.0
	for change := range features.NoteChanges(extract(features.Block{Events: events}, features.Notes)[0]) {
		switch change.Kind {
		case features.Struck:
			if sounding == 0 && change.Time > from {
				rests = append(rests, segment[bool]{from, change.Time, true})
			}
			sounding++
		case features.Silent:
			sounding, from = sounding-1, change.Time+ringSeconds
		}
	}
	return append(rests, segment[bool]{from, math.Inf(1), true})
}

// Triads are model-labelled major and minor triads, by the path of their recording in its data set.
type Triads map[string]segments[music.Chord]

// ReadTriads reads a set's table with the columns path, start, end and chord, in time order.
func ReadTriads(set *dataset.Set, name string) (Triads, error) {
	records, err := set.Table(name, "path", "start", "end", "chord")
	if err != nil {
		return nil, err
	}
	triads := Triads{}
	for _, r := range records {
		start, startErr := strconv.ParseFloat(r.Get("start"), 64)
		end, endErr := strconv.ParseFloat(r.Get("end"), 64)
		chord, err := music.ParseChord(r.Get("chord"))
		if err := cmp.Or(startErr, endErr, err); err != nil {
			return nil, fmt.Errorf("the triads of %s: %w", r.Get("path"), err)
		}
		triads[r.Get("path")] = append(triads[r.Get("path")], segment[music.Chord]{start, end, chord})
	}
	return triads, nil
}

// f0Suffix marks the recording of a singer alone.
const f0Suffix = ".f0.csv"

// readRecordings returns a split's labelled recordings, each as it is and in some changed copies.
func readRecordings(
	ctx context.Context, m monitor.Monitor, data Data, name string, copies int, seed uint64,
) ([]*clip, error) {
	items, err := data.Set.Split(name)
	if err != nil {
		return nil, err
	}
	items = dataset.Filter(items, func(item *dataset.Item) bool {
		return !item.IsMIDI() && (item.HasSide(chordsSuffix) || item.HasSide(f0Suffix) || data.Triads[item.Path] != nil)
	})
	clips, err := dataset.Map(ctx, m, items, func(item *dataset.Item) (clips []*clip, err error) {
		kind, l := recordedClip, Labels{chords: data.Triads[item.Path], triadsOnly: true}
		if item.HasSide(chordsSuffix) {
			if l, err = ReadLabels(item); err != nil {
				return nil, err
			}
			l.triadsOnly = strings.Contains(item.Get("model_labelled"), "chords")
		} else if l.chords == nil {
			kind, l.rests = voiceClip, segments[bool]{{0, math.Inf(1), true}}
		}
		if kind == recordedClip && l.chords == nil {
			kind = noiseClip
		}
		samples, err := item.Samples()
		rng := rand.New(rand.NewPCG(seed, uint64(slices.Index(items, item))))
		for i := 0; i <= copies && err == nil; i++ {
			sound, semitones := samples, 0
			if i > 0 {
				semitones = rng.IntN(9) - 4
				sound = degrade(render.Faster(samples, speedOf(float64(semitones))), rng)
			}
			c := newClip(kind, l, sound)
			c.semitones = semitones
			clips = append(clips, c)
		}
		return clips, err
	})
	return slices.Concat(clips...), err
}

// steadyNoises returns some clips of noise or hum, or both.
func steadyNoises(count int, seed uint64) (clips []*clip) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range count {
		samples := render.Noise(8*music.SampleRate, rng)
		render.Mix(samples, hum(rng), augment.Uniform(rng, -20, 60))
		l := Labels{rests: segments[bool]{{0, math.Inf(1), true}}}
		clips = append(clips, newClip(noiseClip, l, pick(rng, samples, render.Degrade(samples, rng))))
	}
	return clips
}
