package region

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/testenv"
	"github.com/tutti-midi/tutti/models/nn"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// crossed returns songs whose label depends on tempo and range together, which no perceptron can learn.
// Their volume is noise, and their tremolo copies it.
func crossed() (examples []Example) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 80 {
		fast, wide := i%2, i/2%2
		example := Example{Label: []string{"alike", "unlike"}[fast^wide]}
		example.Coding[canto.Tempo], example.Coding[canto.Range] = canto.Of(1+12*fast), canto.Of(1+12*wide)
		example.Coding[canto.Volume] = canto.Of(1 + 3*random.IntN(5))
		example.Coding[30] = example.Coding[canto.Volume]
		examples = append(examples, example)
	}
	return examples
}

func TestTrainAndClassify(t *testing.T) {
	examples := crossed()
	weights, err := Train(t.Context(), examples, Training{Epochs: 1, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := Train(t.Context(), examples, Training{Epochs: 1, Seed: 1}); !bytes.Equal(weights, again) {
		t.Error("one seed gave two models")
	}
	model, err := Decode(weights)
	if err != nil {
		t.Fatal(err)
	}
	if want := []canto.Line{canto.Range, canto.Tempo, canto.Volume}; !slices.Equal(model.design.Lines, want) {
		t.Errorf("it learnt the lines %v", model.design.Lines)
	}
	for _, example := range examples {
		if got := model.Classify(example.Coding); got.Label != example.Label {
			t.Fatalf("%v is %s", example.Coding, got.Label)
		}
	}
	reasons := model.Classify(examples[0].Coding).Evidence
	if got := []string{reasons[0].Text, reasons[1].Text}; !slices.Contains(got, "tempo: very slow") || !slices.Contains(got, "range: monotone to major second") {
		t.Errorf("evidence: %v", reasons)
	}
	if p := model.Classify(examples[0].Coding.Only([]canto.Line{canto.Tempo})).Probabilities; math.Abs(float64(p[0])-0.5) > 0.2 {
		t.Errorf("tempo alone tells nothing, yet gives %v", p)
	}
	if got := model.Classify(examples[0].Coding.Only([]canto.Line{30})); got.Abstain == "" {
		t.Errorf("a line that it never learnt gives %s", got.Label)
	}
}

func TestGradients(t *testing.T) {
	d := &design{Labels: []string{"a", "b"}, Hidden: 4, Levels: [][]int{{0, 1}, {0, 1, 1}}}
	params := nn.NewParams(1)
	n := newNetwork(params, d)
	n.hidden.Activation = nn.Tanh // ReLU's corner spoils the differences
	n.usual = &nn.Param{Value: nn.NewMatrix(1, canto.StateCount)}
	songs := crossed()
	nowhere, _ := songs[1].position()
	shard := n.shard([]lesson{{songs[0].Coding, []int{0, 0}, [3]float32{0.6, 0, 0.8}}, {songs[1].Coding, []int{1, 2}, nowhere}})
	err := nn.CheckGradients(params, func() float64 {
		loss, _ := shard(nn.Batch{Rand: rand.New(rand.NewPCG(1, 1))})
		return loss
	})
	if err != nil {
		t.Error(err)
	}
}

func TestFoldsKeepTestSongsOutOfTraining(t *testing.T) {
	examples := crossed()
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

// TestRecipeOnUnseenSongs trains briefly, since the bundled model has heard every song.
func TestRecipeOnUnseenSongs(t *testing.T) {
	corpus, err := OpenCorpus(testenv.Data(t, "cantometrics"), canto.Detect)
	if err != nil {
		t.Fatal(err)
	}
	examples, _ := corpus.Examples("region")
	folds, _ := Folds(examples, "fold")
	weights, err := Train(t.Context(), folds[1].Train, Training{Epochs: 15, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	brief, _ := Decode(weights)
	shipped, _ := Load("")
	for model, least := range map[*Model]float64{brief: 0.60, shipped: 0.80} {
		score := NewScore(nil)
		for _, song := range folds[1].Test {
			score.Confusion.Add(song.Label, model.Classify(song.Coding).Label)
		}
		if score.Accuracy() < least {
			t.Errorf("accuracy %.3f, want at least %.2f", score.Accuracy(), least)
		}
	}
}
