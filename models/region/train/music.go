package train

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/region"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

const (
	// folkLabel marks the pieces of [Music.Others] that are traditional after all, though of no known region.
	folkLabel = "folk"
	// sourceFolds is the number of folds that each label's sources are dealt to.
	sourceFolds = 3
)

// genreRegions gives the region that the melodies of a genre teach. A hymn tune played alone passes for traditional,
// and without this its even steps would be taken for Turkish ones.
var genreRegions = map[string]string{"hymn": "Europe"}

// Music is the MIDI files that the model for notes learns from.
type Music struct {
	Tunes  []*dataset.Item // traditional, and labelled with their regions
	Others []*dataset.Item // to be given no region; any label is a genre
	// Melodies are more tunes from a melody corpus. They are only learnt from, and never scored.
	Melodies []*dataset.Item
}

// OpenMusic joins the other data sets to the selected tunes. The melodies may be "". A piece of folk music that is in
// several sets is kept once, or not at all if the selection leaves it out.
func OpenMusic(tunesPath string, selection dataset.Selection, othersPath, melodiesPath string) (*Music, error) {
	tunes, err := dataset.Open(tunesPath)
	if err != nil {
		return nil, err
	}
	if err := tunes.Require(dataset.LabelColumn); err != nil {
		return nil, err
	}
	selected, err := tunes.Select(tunes.Items, selection)
	if err != nil {
		return nil, err
	}
	others, err := dataset.Open(othersPath)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, item := range tunes.Items {
		known[item.Path] = true
	}
	isTune := func(item *dataset.Item) bool { return item.IsMIDI() && labelOf(item) != "" }
	music := &Music{
		Tunes: dataset.Filter(selected, isTune),
		Others: dataset.Filter(others.Items, func(item *dataset.Item) bool {
			return item.IsMIDI() && (!isFolk(item) || !known[item.Path])
		}),
	}
	if melodiesPath != "" {
		listed := slices.Concat(dataset.Filter(tunes.Items, isTune), music.Others)
		music.Melodies, err = openMelodies(melodiesPath, listed)
	}
	return music, err
}

// filter keeps the items of each set that pass a test.
func (music *Music) filter(keep func(*dataset.Item) bool) *Music {
	return &Music{
		dataset.Filter(music.Tunes, keep), dataset.Filter(music.Others, keep), dataset.Filter(music.Melodies, keep),
	}
}

func labelOf(item *dataset.Item) string { return item.Get(dataset.LabelColumn) }

func isFolk(item *dataset.Item) bool { return strings.EqualFold(labelOf(item), folkLabel) }

func isForTraining(item *dataset.Item) bool {
	return item.Split == dataset.Train || item.Split == dataset.Valid
}

// sourceOf returns an item's collection. Without one, each work is its own.
func sourceOf(item *dataset.Item) string { return cmp.Or(item.Get("source"), item.Group()) }

// dealSources deals each label's sources to the folds, the largest first. Each label starts at another fold.
// A melody goes with the tunes of its source, if there are any.
func (music *Music) dealSources() map[*dataset.Item]int {
	folds := map[*dataset.Item]int{}
	for _, items := range [][]*dataset.Item{music.Tunes, music.Others} {
		byLabel := map[string]map[string][]*dataset.Item{}
		for _, item := range items {
			if byLabel[labelOf(item)] == nil {
				byLabel[labelOf(item)] = map[string][]*dataset.Item{}
			}
			byLabel[labelOf(item)][sourceOf(item)] = append(byLabel[labelOf(item)][sourceOf(item)], item)
		}
		for first, label := range slices.Sorted(maps.Keys(byLabel)) {
			sources := byLabel[label]
			names := slices.SortedFunc(maps.Keys(sources), func(a, b string) int {
				return cmp.Or(len(sources[b])-len(sources[a]), cmp.Compare(a, b))
			})
			for rank, name := range names {
				for _, item := range sources[name] {
					folds[item] = (first + rank) % sourceFolds
				}
			}
		}
	}
	bySource := map[string]int{}
	for i, source := range dataset.Values(music.Melodies, "source") {
		bySource[source] = i % sourceFolds
	}
	for _, tune := range music.Tunes {
		bySource[sourceOf(tune)] = folds[tune]
	}
	for _, melody := range music.Melodies {
		folds[melody] = bySource[sourceOf(melody)]
	}
	return folds
}

// A piece is a file with its excerpts.
type piece struct {
	item        *dataset.Item
	isTune      bool // it is of [Music.Tunes]
	traditional bool
	isStandIn   bool // it teaches a region alone, and plays no part in rejection
	label       int  // among the model's labels, or -1 if its region is not known
	excerpts    []excerpt
}

// pieces measures every file. The coded model gives the labels, and the log probabilities of each tune's coding.
func (music *Music) pieces(ctx context.Context, m monitor.Monitor, coded *region.Model, seed uint64) ([]piece, error) {
	labels, err := music.labels(coded.Output().Labels)
	if err != nil {
		return nil, err
	}
	pieces, err := dataset.MapMIDI(ctx, m, slices.Concat(music.Tunes, music.Others),
		func(item *dataset.Item, file *midifile.File) (piece, error) {
			label, isTune := labels[item]
			if !isTune {
				label = slices.Index(coded.Output().Labels, genreRegions[labelOf(item)])
			}
			traditional := isTune || isFolk(item)
			excerpts := fileExcerpts(file, traditional, fileRandom(seed, item.Path))
			return piece{item: item, isTune: isTune, traditional: traditional, label: label, excerpts: excerpts}, nil
		})
	if err != nil {
		return nil, err
	}
	melodies, err := melodyPieces(ctx, m, music.Melodies, coded.Output().Labels, seed)
	pieces = append(pieces, melodies...)
	cache := map[canto.Coding][]float32{}
	for _, p := range pieces {
		for i := 0; i < len(p.excerpts) && p.label >= 0; i++ {
			e := &p.excerpts[i]
			if cache[e.coding] == nil {
				cache[e.coding] = coded.LogProbabilities(e.coding)
			}
			e.coded = cache[e.coding]
		}
	}
	return pieces, err
}

// labels numbers each tune's label by its place among the coded songs'. Letter case does not count.
func (music *Music) labels(names []string) (map[*dataset.Item]int, error) {
	labels := map[*dataset.Item]int{}
	for _, tune := range music.Tunes {
		labels[tune] = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, labelOf(tune)) })
		if labels[tune] < 0 {
			const format = "%s has the label %q, which no coded song has; theirs are: %s"
			return nil, fmt.Errorf(format, tune.Path, labelOf(tune), strings.Join(names, ", "))
		}
	}
	return labels, nil
}

// split divides pieces into those that are held out and the rest.
func split(pieces []piece, isHeldOut func(*dataset.Item) bool) (heldOut, rest []piece) {
	for _, p := range pieces {
		if isHeldOut(p.item) {
			heldOut = append(heldOut, p)
		} else {
			rest = append(rest, p)
		}
	}
	return heldOut, rest
}
