package train

import (
	"context"
	"errors"
	"fmt"
	"hash/crc64"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/clip"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
	"github.com/tutti-midi/tutti/models/style/sound"
)

const (
	maxSeconds    = 180 // of a recording that training uses
	maxRecordings = 10000
	// A recording gives so many excerpts, or fewer if all recordings together would give over excerptsInAll.
	maxExcerpts, excerptsInAll = 12, 4000
)

// ErrTooManyRecordings means that a data set is beyond what the classifier for recordings can hold.
var ErrTooManyRecordings = errors.New("too many recordings")

// Recordings is a corpus of audio. Its pieces have no notes.
type Recordings struct {
	Corpus
	sounds map[*Piece]*recording
}

// recording is what training keeps of a file.
type recording struct {
	piece    *Piece
	segments []passage // all of it, as the plugin's summary takes it
	excerpts []passage // to learn from
	envelope []float64 // the level of each window, in decibels
}

// A passage is the description of so many seconds of sound.
type passage struct {
	description []float32
	seconds     float32
}

func describe(windows []clip.Window) passage {
	return passage{clip.Describe(windows), clip.Seconds(windows)}
}

// ReadRecordings is [ReadCorpus] for audio. The seed draws the excerpts and their augmentation.
func ReadRecordings(
	ctx context.Context, m monitor.Monitor, set *dataset.Set, items []*dataset.Item, o ReadOptions, seed uint64,
) (*Recordings, error) {
	id := headID(o.Column)
	train, valid, err := splitItems(m, set, items, id)
	if err != nil {
		return nil, err
	}
	if len(train) > maxRecordings {
		return nil, fmt.Errorf("%w: there are %d, and the limit is %d", ErrTooManyRecordings, len(train), maxRecordings)
	}
	count := min(max(excerptsInAll/len(train), 1), maxExcerpts)
	c := &Recordings{sounds: map[*Piece]*recording{}}
	var all []*recording
	read := func(items []*dataset.Item) (pieces []*Piece, _ error) {
		recordings, err := dataset.Map(ctx, m, items, func(item *dataset.Item) (*recording, error) {
			piece := &Piece{Labels: []string{labelOf(set, item, id)}, Work: item.Group(), path: item.Path}
			return readRecording(m, item, piece, count, seed)
		})
		for _, r := range where(recordings, func(r *recording) bool { return r != nil }) {
			c.sounds[r.piece], pieces, all = r, append(pieces, r.piece), append(all, r)
		}
		return pieces, err
	}
	if c.Train, err = read(train); err != nil {
		return nil, err
	}
	if c.Valid, err = read(valid); err != nil {
		return nil, err
	}
	joinCopies(m, all)
	if o.SkipRare {
		c.dropRare(m)
	}
	return c, c.makeHeads([]string{id})
}

// readRecording returns nil for a silent file. Every other excerpt is as a poor microphone in a room might record it.
func readRecording(m monitor.Monitor, item *dataset.Item, piece *Piece, count int, seed uint64) (*recording, error) {
	samples, warnings, err := item.Opening(maxSeconds * music.SampleRate)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		m.Log(fmt.Sprintf("warning: %s: %s", item.Path, warning))
	}
	windows := slices.Collect(clip.Windows(clip.Extract(samples)))
	if clip.Seconds(windows) == 0 {
		m.Log(fmt.Sprintf("warning: %s is left out, because it is silent", item.Path))
		return nil, nil
	}
	r := &recording{piece: piece}
	for _, segment := range clip.Split(windows) {
		r.segments = append(r.segments, describe(segment))
	}
	for _, w := range windows {
		r.envelope = append(r.envelope, float64(w.Values[clip.Level]))
	}
	rng := rand.New(rand.NewPCG(seed, crc64.Checksum([]byte(item.Path), crc64.MakeTable(crc64.ISO))))
	r.excerpts = append(r.excerpts, r.segments[rng.IntN(len(r.segments))])
	for len(r.excerpts) < count {
		first, end := drawExcerpt(windows, r.envelope, rng)
		drawn := windows[first:end]
		if len(r.excerpts)%2 == 1 {
			drawn = degraded(samples, first, end, rng)
		}
		if clip.Seconds(drawn) == 0 {
			drawn = windows[first:end]
		}
		r.excerpts = append(r.excerpts, describe(drawn))
	}
	return r, nil
}

// drawExcerpt returns a run of windows around one that is drawn by its power, so that it is seldom a mere pause.
func drawExcerpt(windows []clip.Window, levels []float64, rng *rand.Rand) (first, end int) {
	const shortest = 2
	powers := make([]float64, len(windows))
	for i, w := range windows {
		powers[i] = float64(w.Seconds) * math.Pow(10, levels[i]/10)
	}
	floats.CumSum(powers, powers)
	centre, _ := slices.BinarySearch(powers, (1-rng.Float64())*powers[len(powers)-1])
	length := min(shortest+rng.IntN(clip.Length-shortest+1), len(windows))
	if rng.IntN(2) == 0 {
		length = min(length, shortest+rng.IntN(sound.RecentWindows-shortest+1))
	}
	first = min(max(centre-rng.IntN(length), 0), len(windows)-length)
	return first, first + length
}

// degraded measures a run of windows again after augmentation, with some of the sound that leads up to it.
func degraded(samples []float32, first, end int, rng *rand.Rand) []clip.Window {
	const size = clip.WindowSeconds * music.SampleRate
	lead := min(first, 4)
	changed := render.Degrade(samples[(first-lead)*size:min(end*size, len(samples))], rng)
	return slices.Collect(clip.Windows(clip.Extract(changed)))[lead:]
}

// joinCopies gives copies of a recording one work, so that they stay in one fold, and names those whose labels differ.
func joinCopies(m monitor.Monitor, all []*recording) {
	for i, r := range all {
		first := slices.IndexFunc(all[:i], r.isCopyOf)
		if first < 0 {
			continue
		}
		a, b := all[first].piece, r.piece
		if !strings.EqualFold(a.Labels[0], b.Labels[0]) {
			m.Log(fmt.Sprintf("warning: the same sound is under different labels: %s (%q), %s (%q)",
				a.path, a.Labels[0], b.path, b.Labels[0]))
		}
		work := b.Work
		for _, other := range all {
			if other.piece.Work == work {
				other.piece.Work = a.Work
			}
		}
	}
}

// isCopyOf reports whether two recordings have the same envelope and timbre, whatever their format and gain.
func (r *recording) isCopyOf(other *recording) bool {
	const levelRange, maxLevelChange = 30, 0.4 // in decibels
	if math.Abs(float64(len(r.envelope)-len(other.envelope))) > 1 ||
		!clip.SameTimbre(r.segments[0].description, other.segments[0].description) {
		return false
	}
	peak, otherPeak := slices.Max(r.envelope), slices.Max(other.envelope)
	count, change := max(min(len(r.envelope), len(other.envelope))-1, 1), 0.0 // the last window may be padded
	for i := range count {
		change += math.Abs(max(r.envelope[i]-peak, -levelRange) - max(other.envelope[i]-otherPeak, -levelRange))
	}
	return change/float64(count) < maxLevelChange
}
