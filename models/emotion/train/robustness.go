package train

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/internal/network"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
)

// Checker measures what ratings of short clips cannot show. Its engine runs the plugin alone.
type Checker struct {
	Engine *engine.Engine
	Synth  render.Synth
}

const clipSteps = 19 // a clip of about 10 s has as many whole steps

// Clips decodes the start of the n calmest recordings and then of the n most energetic, by their ratings.
func (d *Data) Clips(ctx context.Context, recordings []*dataset.Item, n int) (clips [][]float32, err error) {
	arousal := func(i *dataset.Item) float64 { return d.ratings[i].target(network.Dynamic, 0).mood[emotion.Arousal] }
	sorted := slices.Clone(recordings)
	slices.SortStableFunc(sorted, func(a, b *dataset.Item) int { return cmp.Compare(arousal(a), arousal(b)) })
	n = min(n, len(sorted)/2)
	for _, item := range slices.Concat(sorted[:n], sorted[len(sorted)-n:]) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		samples, err := item.Samples()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", item.Path, err)
		}
		clip := make([]float32, clipSteps*emotion.AudioStep*music.SampleRate)
		copy(clip, samples)
		clips = append(clips, clip)
	}
	return clips, nil
}

// MaxDifference is the Chebyshev distance: the greater of the differences on the two axes.
func MaxDifference(a, b emotion.Mood) float64 { return max(math.Abs(a[0]-b[0]), math.Abs(a[1]-b[1])) }

// Drift repeats each clip for ten minutes. It returns the greatest difference between a step of the third repetition
// and the same step of the last.
func (c Checker) Drift(ctx context.Context, clips ...[]float32) (worst float64, err error) {
	for _, clip := range clips {
		r, err := Classify(ctx, c.Engine, engine.Samples(slices.Repeat(clip, 600*music.SampleRate/len(clip)+1)))
		if err != nil {
			return 0, err
		}
		for i, last := range r.Timeline[len(r.Timeline)-clipSteps:] {
			worst = max(worst, MaxDifference(r.Timeline[2*clipSteps+i].Mood, last.Mood))
		}
	}
	return worst, nil
}

// Crossovers joins each clip to its counterpart in the other half of the list. It returns, sorted, the seconds from
// each join until the arousal passes halfway between those of the two clips alone, or infinity if it never does.
func (c Checker) Crossovers(ctx context.Context, clips [][]float32) (seconds []float64, err error) {
	for i, first := range clips {
		second := clips[(i+len(clips)/2)%len(clips)]
		joined, joinedErr := Classify(ctx, c.Engine, engine.Samples(slices.Concat(first, second)))
		alone, aloneErr := Classify(ctx, c.Engine, engine.Samples(second))
		if err := cmp.Or(joinedErr, aloneErr); err != nil {
			return nil, err
		}
		from, to := joined.Timeline[:clipSteps].Mean()[emotion.Arousal], alone.Timeline.Mean()[emotion.Arousal]
		delay := math.Inf(1)
		for step, p := range joined.Timeline[clipSteps:] {
			if p.Abstain == "" && (p.Mood[emotion.Arousal]-from)/(to-from) > 0.5 {
				delay = min(delay, float64(step+1)*emotion.AudioStep)
			}
		}
		seconds = append(seconds, delay)
	}
	slices.Sort(seconds)
	return seconds, nil
}

// Encoding is a file format, and the most that it moves the prediction for a whole clip and for a step.
type Encoding struct {
	Name, options string // for ffmpeg
	Clip, Step    float64
}

// Encodings compares the clips with copies in several formats.
func (c Checker) Encodings(ctx context.Context, clips [][]float32) ([]Encoding, error) {
	encodings := []Encoding{
		{Name: "44 kHz stereo.wav", options: "-ar 44100 -ac 2"},
		{Name: "96 kHz mono.wav", options: "-ar 96000 -c:a pcm_s24le"},
		{Name: "48 kHz stereo.flac", options: "-ar 48000 -ac 2"},
		{Name: "44 kHz stereo.mp3", options: "-ar 44100 -ac 2 -b:a 128k"},
		{Name: "22 kHz mono.mp3", options: "-b:a 64k"},
	}
	dir, err := os.MkdirTemp("", "tutti-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for _, clip := range clips {
		original, err := Classify(ctx, c.Engine, engine.Samples(clip))
		if err := cmp.Or(err, encode(ctx, clip, encodings, dir)); err != nil {
			return nil, err
		}
		for i := range encodings {
			e := &encodings[i]
			encoded, err := Classify(ctx, c.Engine, engine.AudioFile(filepath.Join(dir, e.Name)))
			if err != nil {
				return nil, err
			}
			e.Clip = max(e.Clip, MaxDifference(original.Summary.Mood, encoded.Summary.Mood))
			for _, p := range original.Timeline {
				e.Step = max(e.Step, MaxDifference(p.Mood, encoded.Timeline.at(p.Time)))
			}
		}
	}
	return encodings, nil
}

func encode(ctx context.Context, clip []float32, encodings []Encoding, dir string) error {
	args := []string{"-v", "error", "-y", "-i", "pipe:0"}
	for _, e := range encodings {
		args = append(append(args, strings.Fields(e.options)...), e.Name)
	}
	var wav bytes.Buffer
	_ = audio.WriteWAV(&wav, clip) // a buffer cannot fail
	cmd := exec.CommandContext(ctx, "ffmpeg", args...)
	cmd.Dir, cmd.Stdin = dir, &wav
	if output, err := cmd.CombinedOutput(); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("encoding with ffmpeg: %w %.200s", err, output))
	}
	return nil
}

// Response is how the predictions for notes, and for their rendering, follow an augmentation.
type Response struct {
	Name         string
	Axis         int
	Shift, Right [2]metrics.Mean // the mean change, and the share that goes the expected way
	change       augmentation
}

// trial holds the predictions for the notes and for the rendering of a piece, as played and for each response.
type trial struct {
	ratings   *ratings
	played    [2]Report
	augmented map[int][2]Report
}

// Responses augments the first seconds of each solo piece in several ways.
// It also scores the renderings of the pieces as played against their ratings.
func (c Checker) Responses(
	ctx context.Context, m monitor.Monitor, data *Data, midi []*dataset.Item,
) (responses []Response, rendered Metrics, err error) {
	const seconds = 15
	faster, louder := math.Log2(1.4), augment.Dynamics{Offset: 20}
	responses = []Response{
		{Name: "40% faster", Axis: emotion.Arousal, change: augmentation{faster: faster}},
		{Name: "velocity 20 higher", Axis: emotion.Arousal, change: augmentation{dynamics: louder}},
		{Name: "faster and louder", Axis: emotion.Arousal, change: augmentation{faster: faster, dynamics: louder}},
		{Name: "major made minor", Axis: emotion.Valence, change: augmentation{mode: modeChange{semitones: -1}}},
	}
	trials, err := dataset.MapMIDI(ctx, m, midi, func(item *dataset.Item, file *midifile.File) (t trial, err error) {
		if !isSolo(file.Events()) {
			return t, nil
		}
		events := crop(file.Events(), file.Notes[0].Start, seconds)
		t = trial{ratings: data.ratings[item], augmented: map[int][2]Report{}}
		t.played, err = c.classifyBoth(ctx, events)
		mode := parallelMode(events)
		for i := 0; i < len(responses) && err == nil; i++ {
			a := responses[i].change
			a.mode.tonic = mode.tonic
			if a.mode.semitones == 0 || a.mode == mode { // only a piece in major can be made minor
				t.augmented[i], err = c.classifyBoth(ctx, a.apply(events))
			}
		}
		return t, err
	})
	for _, t := range trials {
		if t.ratings != nil {
			rendered.add(t.ratings, t.played[1], t.played[1].Summary.Mood.Quadrant())
		}
		for i, reports := range t.augmented {
			r := &responses[i]
			for medium, report := range reports {
				shift := report.Summary.Mood.Sub(t.played[medium].Summary.Mood)[r.Axis]
				r.Shift[medium].Add(shift, 1)
				r.Right[medium].Count(shift*r.change.shift()[r.Axis] > 0, 1)
			}
		}
	}
	return responses, rendered, err
}

// classifyBoth returns the reports on some notes and on their rendering.
func (c Checker) classifyBoth(ctx context.Context, events []music.Event) (reports [2]Report, err error) {
	samples, err := c.Synth.Render(ctx, events)
	for i, piece := range []engine.Piece{engine.MIDI(events, nil), engine.Samples(samples)} {
		if err == nil {
			reports[i], err = Classify(ctx, c.Engine, piece)
		}
	}
	return reports, err
}
