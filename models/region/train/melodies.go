package train

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/region/internal/descriptor"
)

const (
	collectionColumn = "collection"
	// chinesePop is not traditional. Its pentatonic melodies stand in for Chinese song, which the tunes lack.
	chinesePop = "pop"
)

// collections gives the region that each collection of the melody corpus teaches, and the most files to take from it.
// Songs count for more than dances, since a model that has met few European songs takes their steps for Turkish ones.
var collections = map[string]struct {
	region string
	files  int
}{
	"dutch": {"Europe", 650}, "chorale": {"Europe", 300}, "hymn": {"Europe", 300},
	"irish": {"Europe", 150}, "scottish-airs": {"Europe", 80}, "british-dance": {"Europe", 80},
	"turkish":  {"Western Asia", 300},
	chinesePop: {"East Asia", 800},
}

// openMelodies returns evenly spaced files of each collection, from train and valid. It leaves out the files that are
// already listed, and the works that those keep from training.
func openMelodies(path string, listed []*dataset.Item) (melodies []*dataset.Item, err error) {
	set, err := dataset.Open(path)
	if err != nil {
		return nil, err
	}
	if err := set.Require(collectionColumn); err != nil {
		return nil, err
	}
	paths, heldOut := map[string]bool{}, map[string]bool{}
	for _, item := range listed {
		paths[item.Path] = true
		heldOut[item.Group()] = heldOut[item.Group()] || !isForTraining(item)
	}
	names := slices.Sorted(maps.Keys(collections))
	for _, name := range names {
		items := dataset.Filter(set.Items, func(item *dataset.Item) bool {
			isNew := !paths[item.Path] && !heldOut[item.Group()]
			return item.Get(collectionColumn) == name && item.IsMIDI() && isForTraining(item) && isNew
		})
		count := min(len(items), collections[name].files)
		for i := range count {
			melodies = append(melodies, items[i*len(items)/count])
		}
	}
	if len(melodies) == 0 {
		return nil, fmt.Errorf("%s has no further tunes to learn from in the collections %s",
			path, strings.Join(names, ", "))
	}
	return melodies, nil
}

// melodyPieces measures the files of [Music.Melodies].
func melodyPieces(
	ctx context.Context, m monitor.Monitor, melodies []*dataset.Item, labels []string, seed uint64,
) ([]piece, error) {
	if len(melodies) == 0 {
		return nil, nil
	}
	return dataset.MapMIDI(ctx, m, melodies, func(item *dataset.Item, file *midifile.File) (piece, error) {
		name := item.Get(collectionColumn)
		p := piece{
			item: item, traditional: name != chinesePop, isStandIn: name == chinesePop,
			label:    slices.Index(labels, collections[name].region),
			excerpts: fileExcerpts(file, false, fileRandom(seed, item.Path)),
		}
		if p.isStandIn && len(p.excerpts) > 0 && !descriptor.IsPentatonic(p.excerpts[0].values) {
			p.excerpts = nil
		}
		return p, nil
	})
}
