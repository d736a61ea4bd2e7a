package train

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"sort"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/internal/network"
)

// Data is rated music: MIDI files, recordings or both.
type Data struct {
	Set     *dataset.Set
	ratings map[*dataset.Item]*ratings
}

// ratings are the labels of one piece.
type ratings struct {
	static    emotion.Mood // of the whole piece
	signsOnly bool         // the set gives only a quadrant
	quadrant  int
	dynamic   []emotion.Prediction // in time order
}

// RatingError says that a file's rating is missing or unreadable.
type RatingError struct{ error }

// OpenData reads a data set, and a second one in its folder "audio" if that has a manifest.
func OpenData(path string) (*Data, error) {
	d, audio := &Data{ratings: map[*dataset.Item]*ratings{}}, filepath.Join(path, "audio")
	err := d.add(path)
	if _, missing := os.Stat(filepath.Join(audio, "manifest.csv")); err == nil && missing == nil {
		err = d.add(audio)
	}
	return d, err
}

func (d *Data) add(path string) error {
	set, err := dataset.Open(path)
	if err != nil {
		return err
	}
	if d.Set == nil {
		d.Set = set
	} else {
		d.Set.Append(set)
	}
	byPath := map[string]*ratings{}
	for _, item := range set.Items {
		r, err := readRatings(item)
		if err != nil {
			return RatingError{fmt.Errorf("%s: %s: %w", path, item.Path, err)}
		}
		d.ratings[item], byPath[item.Path] = r, r
	}
	rows, err := set.Table("dynamic.csv", "path", "time", "valence", "arousal")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, row := range rows {
		mood, err := readMood(row)
		time, timeErr := readNumber(row.Get("time"))
		if err := errors.Join(err, timeErr); err != nil {
			return fmt.Errorf("%s: dynamic.csv: %s at %q: %w", path, row.Get("path"), row.Get("time"), err)
		}
		if r := byPath[row.Get("path")]; r != nil {
			r.dynamic = append(r.dynamic, emotion.Prediction{Time: time, Mood: mood})
		}
	}
	for _, r := range byPath {
		sort.SliceStable(r.dynamic, func(i, j int) bool { return r.dynamic[i].Time < r.dynamic[j].Time })
	}
	return nil
}

func readRatings(item *dataset.Item) (*ratings, error) {
	named, err := emotion.ParseMood(cmp.Or(item.Get("quadrant"), item.Get(dataset.LabelColumn)))
	if item.Get("valence")+item.Get("arousal") == "" {
		return &ratings{static: named, signsOnly: true, quadrant: named.Quadrant()}, err
	}
	mood, moodErr := readMood(item.Record)
	if err != nil {
		named = mood
	}
	return &ratings{static: mood, quadrant: named.Quadrant()}, moodErr
}

func readMood(row dataset.Record) (mood emotion.Mood, err error) {
	for axis, name := range emotion.Axes {
		if mood[axis], err = readNumber(row.Get(name)); err != nil || !(math.Abs(mood[axis]) <= 1) {
			return mood, fmt.Errorf("the %s is %q, but must be from -1 to 1", name, row.Get(name))
		}
	}
	return mood, nil
}

// readNumber accepts a decimal comma, as spreadsheets write in many countries.
func readNumber(text string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
}

// ByMedium divides items into the MIDI files and the recordings.
func ByMedium(items []*dataset.Item) (midi, recordings []*dataset.Item) {
	recordings = dataset.Filter(items, func(item *dataset.Item) bool { return !item.IsMIDI() })
	return dataset.Filter(items, (*dataset.Item).IsMIDI), recordings
}

// target returns a head's target at a time. A dynamic rating covers the time since the one before.
func (r *ratings) target(head int, time float64) target {
	if head == network.Static || len(r.dynamic) == 0 {
		return target{mood: r.static, signsOnly: r.signsOnly, weight: 1}
	}
	i := sort.Search(len(r.dynamic), func(i int) bool { return r.dynamic[i].Time >= time-1e-3 })
	return target{mood: r.dynamic[min(i, len(r.dynamic)-1)].Mood, weight: 1}
}
