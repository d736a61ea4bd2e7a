package train

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/dataset"
)

// The files beside a piece that label it.
const chordsSuffix, keysSuffix = ".chords.lab", ".keys.lab"

// ErrNoLabels is the error for a split in which no file has a .chords.lab beside it.
var ErrNoLabels = errors.New("no file has chord labels")

// A segment is a stretch of time and the value that holds in it.
type segment[T comparable] struct {
	start, end float64
	value      T
}

// segments are in time order, and may have gaps.
type segments[T comparable] []segment[T]

func (l segments[T]) at(time float64) (value T, found bool) {
	if i := sort.Search(len(l), func(i int) bool { return l[i].end > time }); i < len(l) && l[i].start <= time {
		return l[i].value, true
	}
	return value, false
}

// then returns the segments up to a time, followed by some others that are shifted to lie after it.
func (l segments[T]) then(time float64, next segments[T], shift float64) (joined segments[T]) {
	for _, s := range l {
		if s.start < time {
			joined = append(joined, segment[T]{s.start, min(s.end, time), s.value})
		}
	}
	for _, s := range next {
		joined = append(joined, segment[T]{max(s.start+shift, time), s.end + shift, s.value})
	}
	return joined
}

// between returns the segments between two times, moved to start at 0.
func (l segments[T]) between(from, to float64) (kept segments[T]) {
	for _, s := range l {
		if s.end > from && s.start < to {
			kept = append(kept, segment[T]{max(s.start, from) - from, min(s.end, to) - from, s.value})
		}
	}
	return kept
}

// snap moves each boundary back to an onset just before it. Chords that were labelled by ear lag behind their notes by
// about 50 ms, which would give the first step of each the label of the last.
func (l segments[T]) snap(onsets []float64) {
	const lag = 0.1
	for i := range l {
		for _, time := range [...]*float64{&l[i].start, &l[i].end} {
			if next := sort.SearchFloat64s(onsets, *time+0.01); next > 0 && *time-onsets[next-1] < lag {
				*time = min(*time, onsets[next-1])
			}
		}
	}
}

// longest returns the value that holds for the most time.
func (l segments[T]) longest() (value T, found bool) {
	seconds := map[T]float64{}
	for _, label := range l {
		seconds[label.value] += label.end - label.start
		if !found || seconds[label.value] > seconds[value] {
			value, found = label.value, true
		}
	}
	return value, found
}

// Labels are a piece's reference chords and keys.
type Labels struct {
	chords segments[music.Chord]
	keys   segments[music.Key]
	rests  segments[bool] // the time that is labelled N, for no chord
	// triadsOnly says that a major or minor triad stands for any chord that is built on it, with any bass.
	triadsOnly bool
}

func (l Labels) between(from, to float64) Labels {
	return Labels{l.chords.between(from, to), l.keys.between(from, to), l.rests.between(from, to), l.triadsOnly}
}

// labelled returns the items that have chord labels.
func labelled(items []*dataset.Item) ([]*dataset.Item, error) {
	items = dataset.Filter(items, func(item *dataset.Item) bool { return item.HasSide(chordsSuffix) })
	if len(items) == 0 {
		return nil, ErrNoLabels
	}
	return items, nil
}

// ReadLabels reads an item's labels. Those of the key may be missing.
func ReadLabels(item *dataset.Item) (l Labels, err error) {
	if l.chords, l.rests, err = readLab(item, chordsSuffix, music.ParseChord); err != nil {
		return l, err
	}
	if l.keys, _, err = readLab(item, keysSuffix, music.ParseKey); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return l, err
}

func readLab[T comparable](
	item *dataset.Item, suffix string, parse func(string) (T, error),
) (segments[T], segments[bool], error) {
	text, err := item.Side(suffix)
	if err != nil {
		return nil, nil, err
	}
	parsed, rests, err := parseLab(string(text), parse)
	if err != nil {
		return nil, nil, fmt.Errorf("its %s: %w", suffix, err)
	}
	return parsed, rests, nil
}

// parseLab reads lines of start, end and label. It returns the time of N (no chord) apart, and leaves out X (unknown).
func parseLab[T comparable](
	text string, parse func(string) (T, error),
) (parsed segments[T], rests segments[bool], err error) {
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if len(fields) != 3 {
			return nil, nil, fmt.Errorf("line %d is not of the form: start end label", i+1)
		}
		start, startErr := strconv.ParseFloat(fields[0], 64)
		end, endErr := strconv.ParseFloat(fields[1], 64)
		if startErr != nil || endErr != nil || !(start >= 0 && end >= start) || math.IsInf(end, 0) {
			return nil, nil, fmt.Errorf("line %d does not begin with a start and an end in seconds", i+1)
		}
		if len(parsed) > 0 && (start < parsed[len(parsed)-1].start || end < parsed[len(parsed)-1].end) {
			return nil, nil, fmt.Errorf("line %d is out of time order", i+1)
		}
		if strings.EqualFold(fields[2], "N") {
			rests = append(rests, segment[bool]{start, end, true})
		}
		if strings.EqualFold(fields[2], "N") || strings.EqualFold(fields[2], "X") {
			continue
		}
		value, err := parse(fields[2])
		if err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		parsed = append(parsed, segment[T]{start, end, value})
	}
	return parsed, rests, nil
}
