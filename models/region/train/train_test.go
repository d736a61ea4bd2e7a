package train

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/region"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

// xorExamples returns songs whose label depends on tempo and range together, which no perceptron can learn.
// Their volume is noise, and their tremolo copies it.
func xorExamples() (examples []Example) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range 80 {
		fast, wide := i%2, i/2%2
		example := Example{Label: []string{"alike", "unlike"}[fast^wide]}
		example.Coding[canto.Tempo], example.Coding[canto.Range] = canto.Of(1+12*fast), canto.Of(1+12*wide)
		example.Coding[canto.Volume] = canto.Of(1 + 3*rng.IntN(5))
		example.Coding[30] = example.Coding[canto.Volume]
		examples = append(examples, example)
	}
	return examples
}

func TestTrainAndClassify(t *testing.T) {
	examples := xorExamples()
	weights, err := Train(t.Context(), &monitor.Silent{}, examples, Options{Epochs: 1, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	again, _ := Train(t.Context(), &monitor.Silent{}, examples, Options{Epochs: 1, Seed: 1})
	if !bytes.Equal(weights, again) {
		t.Error("one seed gave two models")
	}
	model, err := region.Decode(weights)
	if err != nil {
		t.Fatal(err)
	}
	var config network.Config
	if _, err := nn.Load("", weights, network.Kind, &config); err != nil {
		t.Fatal(err)
	}
	if want := []canto.Line{canto.Range, canto.Tempo, canto.Volume}; !slices.Equal(config.Lines, want) {
		t.Errorf("it learnt the lines %v", config.Lines)
	}
	for _, example := range examples {
		if got := model.Predict(example.Coding); got.Label != example.Label {
			t.Fatalf("%v is %s", example.Coding, got.Label)
		}
	}
	evidence := model.Predict(examples[0].Coding).Evidence
	top := []string{evidence[0].Text, evidence[1].Text}
	if !slices.Contains(top, "tempo: very slow") || !slices.Contains(top, "range: monotone to major second") {
		t.Errorf("evidence: %v", evidence)
	}
	p := model.Predict(examples[0].Coding.Only([]canto.Line{canto.Tempo})).Probabilities
	if math.Abs(float64(p[0])-0.5) > 0.2 {
		t.Errorf("tempo alone tells nothing, yet gives %v", p)
	}
	if got := model.Predict(examples[0].Coding.Only([]canto.Line{30})); got.Abstain == "" {
		t.Errorf("a line that it never learnt gives %s", got.Label)
	}
}

func TestGradients(t *testing.T) {
	config := &network.Config{Labels: []string{"a", "b"}, Hidden: 4, Heads: [][]int{{0, 1}, {0, 1, 1}}}
	params := nn.NewParams(1)
	n := network.New(params, config)
	n.Hidden.Activation = nn.Tanh // ReLU's corner spoils the finite differences
	n.InputMean = &nn.Param{Value: nn.NewMatrix(1, canto.StateCount)}
	songs := xorExamples()
	nowhere, _ := songs[1].position()
	shard := newShard(n, []encodedExample{
		{songs[0].Coding, []int{0, 0}, [3]float32{0.6, 0, 0.8}}, {songs[1].Coding, []int{1, 2}, nowhere},
	})
	err := nn.CheckGradients(params, func() float64 {
		loss, _ := shard(nn.Batch{Rand: rand.New(rand.NewPCG(1, 1))})
		return loss
	})
	if err != nil {
		t.Error(err)
	}
}

func TestFoldsKeepTestSongsOutOfTraining(t *testing.T) {
	examples := xorExamples()
	for i := range examples {
		examples[i].ID = string(rune('0' + i))
	}
	folds, _ := Folds(examples, "")
	tested := 0
	for _, fold := range folds {
		for _, song := range fold.Test {
			tested++
			if slices.ContainsFunc(fold.Train, func(e Example) bool { return e.ID == song.ID }) {
				t.Errorf("song %s is on both sides", song.ID)
			}
		}
	}
	if tested != len(examples) {
		t.Errorf("%d songs are tested", tested)
	}
}

// TestRecipeOnUnseenSongs trains briefly, since the bundled model was trained on every song.
func TestRecipeOnUnseenSongs(t *testing.T) {
	corpus, err := OpenCorpus(&monitor.Silent{}, testenv.Data(t, "cantometrics"), canto.Detect)
	if err != nil {
		t.Fatal(err)
	}
	examples, _ := corpus.Examples("region")
	folds, _ := Folds(examples, "fold")
	weights, err := Train(t.Context(), &monitor.Silent{}, folds[1].Train, Options{Epochs: 15, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	brief, _ := region.Decode(weights)
	shipped, _ := region.Load("")
	for model, least := range map[*region.Model]float64{brief: 0.60, shipped: 0.80} {
		score := metrics.NewConfusion()
		for _, song := range folds[1].Test {
			score.Add(song.Label, model.Predict(song.Coding).Label)
		}
		if score.Accuracy() < least {
			t.Errorf("accuracy %.3f, want at least %.2f", score.Accuracy(), least)
		}
	}
}
