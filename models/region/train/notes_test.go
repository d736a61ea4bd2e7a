package train

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/region"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/internal/descriptor"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

func TestClassifierGradients(t *testing.T) {
	config := &network.NotesConfig{Inputs: len(descriptor.All), Hidden: 4, Learnt: []int{0, 1}}
	rng := rand.New(rand.NewPCG(1, 1))
	var samples []sample
	for i := range 6 {
		s := sample{values: make([]float32, config.Inputs), prior: []float32{0.3, -0.2, 0}, class: i % 3}
		for j := range s.values {
			s.values[j] = rng.Float32()
		}
		samples = append(samples, s)
	}
	for _, r := range []recipe{{build: network.NewRegions}, {build: network.NewMelody}} {
		r.classShares, r.penalty, r.rhythmFactor = []float64{1, 1, 1}, 0.01, 3
		params := nn.NewParams(1)
		c := r.build(params, config)
		c.Mean, c.Scale = &nn.Param{Value: nn.NewMatrix(1, c.End)}, &nn.Param{Value: nn.NewMatrix(1, c.End)}
		setStandardisation(c, samples)
		c.Hidden.Activation = nn.Tanh // ReLU's corner spoils the finite differences
		shard := r.newShard(c, samples, r.cumulativeWeights(samples))
		err := nn.CheckGradients(params, func() float64 {
			loss, _ := shard(nn.Batch{Rand: rand.New(rand.NewPCG(1, 1))})
			return loss
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestNoSourceIsOnBothSidesOfAFold(t *testing.T) {
	manifest := "path,label,source\n"
	for i := range 60 {
		manifest += fmt.Sprintf("%d.mid,%c,%d\n", i, 'a'+i%2, i%5)
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "manifest.csv"), []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	set, err := dataset.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	bySource, used := map[string]int{}, map[string]bool{}
	for item, fold := range (&Music{Tunes: set.Items}).dealSources() {
		source := labelOf(item) + sourceOf(item)
		if other, seen := bySource[source]; seen && other != fold {
			t.Errorf("%s is in folds %d and %d", source, other, fold)
		}
		bySource[source], used[fmt.Sprint(labelOf(item), fold)] = fold, true
	}
	if len(used) != 2*sourceFolds {
		t.Errorf("a fold lacks a label: %v", used)
	}
}

func TestMelodiesLeaveOutWhatIsListedOrHeldOut(t *testing.T) {
	write := func(manifest string) string {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "manifest.csv"), []byte(manifest), 0o600); err != nil {
			t.Fatal(err)
		}
		return folder
	}
	tunes := write("path,label,source,work,split\n" +
		"listed.mid,A,big,1,train\nb.mid,A,big,2,test\nc.mid,A,small,3,train\n")
	others := write("path,label,split\nother.mid,jazz,train\nlisted.mid,folk,train\n")
	melodies := write("path,collection,source,family,split\n" +
		"listed.mid,dutch,big,1,train\nvariant.mid,dutch,big,2,train\n" +
		"test.mid,dutch,big,4,test\nlied.mid,art-song,big,5,train\nnew.mid,dutch,small,6,valid\n")
	small := dataset.Selection{Without: []dataset.Condition{{Column: "source", Value: "big"}}}
	music, err := OpenMusic(tunes, small, others, melodies)
	if err != nil || len(music.Tunes) != 1 || len(music.Others) != 1 || len(music.Melodies) != 1 {
		t.Fatalf("a tune that was left out came back: %+v, %v", music, err)
	}
	music, err = OpenMusic(tunes, dataset.Selection{}, others, melodies)
	if err != nil {
		t.Fatal(err)
	}
	if len(music.Melodies) != 1 || music.Melodies[0].Path != "new.mid" {
		t.Fatalf("the melodies are %v", dataset.Values(music.Melodies, "path"))
	}
	if folds := music.dealSources(); folds[music.Melodies[0]] != folds[music.Tunes[2]] {
		t.Error("a melody is not left out with the tunes of its source")
	}
}

// TestNotesRecipe trains the model for notes on a sixth of the music, and scores its regions on other tunes.
func TestNotesRecipe(t *testing.T) {
	tunes := testenv.Data(t, "world")
	all, err := OpenMusic(tunes, dataset.Selection{}, testenv.Data(t, "genre"), testenv.Data(t, "melody"))
	if err != nil {
		t.Fatal(err)
	}
	coded, _ := region.Load("")
	params, m := nn.NewParams(1), &monitor.Silent{}
	some := all.filter(func(item *dataset.Item) bool { return item.Split == dataset.Train && item.Line%6 == 0 })
	config, err := trainNotes(t.Context(), m, params, coded, some, 1)
	if err != nil {
		t.Fatal(err)
	}
	valid := &Music{
		Tunes: dataset.Filter(all.Tunes, func(item *dataset.Item) bool { return item.Split == dataset.Valid }),
	}
	pieces, err := valid.pieces(t.Context(), m, coded, 1)
	if err != nil || len(m.Skipped) > 0 {
		t.Fatal(err, m.Skipped)
	}
	notes, right, total := network.NewNotes(params.Share(), config), 0, 0
	for _, p := range pieces {
		if slices.Contains(config.Learnt, p.label) {
			probabilities := config.Probabilities(notes.Regions.Logits(p.excerpts[0].values).Data, p.excerpts[0].coded,
				1)
			total++
			if probabilities[p.label] == slices.Max(probabilities) {
				right++
			}
		}
	}
	if len(config.Learnt) != 3 || 100*right < 80*total || config.Threshold <= 0 {
		t.Errorf("%d of %d are right, with %+v", right, total, config)
	}
}

// TestPrototypesAlone checks both of their classifiers on a problem that no one hyperplane solves.
func TestPrototypesAlone(t *testing.T) {
	config := network.Config{Labels: []string{"alike", "unlike"}, Heads: [][]int{{0, 1}, {0, 1, 1, 0}}}
	var examples []encodedExample
	for i, song := range xorExamples() {
		examples = append(examples, encodedExample{coding: song.Coding, classes: []int{config.Heads[1][i%4], i % 4}})
	}
	settings, mean := &prototypeSettings{shrinkage: 0.1, sharpness: 2, temperature: 0.2},
		make([]float32, canto.StateCount)
	p, _, err := settings.fitOn(nn.NewParams(1), config, examples[:60], mean)
	if err != nil {
		t.Fatal(err)
	}
	distances := p.Distances(inputsOf(examples[60:], mean))
	for i, example := range examples[60:] {
		discriminant, radial := p.Classify(distances.Row(i))
		if label := example.classes[0]; discriminant[label] < 0.9 || radial[label] < 0.7 {
			t.Errorf("label %d gets %v and %v", label, discriminant, radial)
		}
	}
}
