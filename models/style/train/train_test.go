package train

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/exercise"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/internal/network"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func predict(m *style.Model, notes []music.Note) style.Prediction {
	session := m.NewSession(0)
	for change := range noteChanges(notes) {
		session.Push(change)
	}
	return session.Predict()[0]
}

// toyCorpus has pieces of two labels, each made by its own function.
func toyCorpus(a, b func(*rand.Rand) []music.Note) *Corpus {
	c, rng := &Corpus{Config: style.Config{Tokenizer: tokenizer.Version}}, rand.New(rand.NewPCG(1, 1))
	for i := range 24 {
		notes := []func(*rand.Rand) []music.Note{a, b}[i%2](rng)
		piece := &Piece{Notes: notes[:min(len(notes), 60)], Labels: []string{"ab"[i%2:][:1]}, Work: fmt.Sprint(i)}
		c.Train = append(c.Train, piece)
	}
	if err := c.makeHeads([]string{"label"}); err != nil {
		panic(err)
	}
	return c
}

func TestGradientsOfTheWindowNetwork(t *testing.T) {
	c := toyCorpus(exercise.Scales, exercise.ChordLoop)
	c.Width, c.Heads = 8, append(c.Heads, style.Head{Labels: []string{"x", "y", "z"}})
	for i, piece := range c.Train {
		piece.Labels = append(piece.Labels, []string{"x", "", "z"}[i%3])
	}
	p := nn.NewParams(1)
	net := network.NewWindow(p, c.Vocabulary(), c.Width, c.LogitCount())
	batch := windowBatch{net: net, sum: make([]float32, c.Width)}
	criterion := multiHeadLoss{sampler: newSampler(&c.Config, c.Train), smoothing: 0.1}
	batch.reset()
	for piece, onsets := range []int{7, 2} {
		var tokens sequence
		tokens.tokenize(excerpt{notes: c.Train[piece].Notes}, &c.Config)
		batch.add(&tokens, 1, onsets, 0b1010)
	}
	err := nn.CheckGradients(p, func() float64 {
		loss, grad := criterion.loss(batch.forward(rand.New(rand.NewPCG(1, 1))), []int{0, 0, 0, 1, 1, 1})
		batch.backward(grad)
		return loss
	})
	if err != nil {
		t.Error(err)
	}
}

func TestTrainingLearnsRepeatsAndSurvivesAFile(t *testing.T) {
	var files [2][]byte
	for i := range files {
		c := toyCorpus(exercise.Scales, exercise.ChordLoop)
		c.Train, c.Valid = c.Train[:16], c.Train[16:]
		m, confusion, err := Train(t.Context(), &monitor.Silent{}, c, Options{Seed: 1, Steps: 30})
		if err != nil || confusion.Accuracy() < 1 {
			t.Fatalf("error %v, confusion %v", err, confusion)
		}
		files[i] = must(m.Encode())
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("one seed gave two models")
	}
	path := filepath.Join(t.TempDir(), "model")
	if err := os.WriteFile(path, files[0], 0o600); err != nil {
		t.Fatal(err)
	}
	got := predict(must(style.Load(path)), exercise.ChordLoop(rand.New(rand.NewPCG(9, 9))))
	if got.Abstain != "" || got.Probabilities[1] < 0.8 {
		t.Errorf("a new chord loop got %+v", got)
	}
}

func TestCrossValidationFindsNothingInArbitraryLabels(t *testing.T) {
	c := toyCorpus(exercise.RandomNotes, exercise.RandomNotes)
	_, confusion, err := Train(t.Context(), &monitor.Silent{}, c, Options{Seed: 1, Steps: 10})
	if err != nil || confusion.Accuracy() > 0.75 {
		t.Errorf("error %v, confusion %v", err, confusion)
	}
}

func TestWorksThatAllLabelsShareFillEveryFold(t *testing.T) {
	var pieces []*Piece
	for i := range 8 * folds {
		pieces = append(pieces, &Piece{Labels: []string{fmt.Sprint(i / folds)}, Work: fmt.Sprint(i % folds)})
	}
	if got := slices.Sorted(maps.Values(assignFolds(pieces, 1))); !slices.Equal(got, []int{0, 1, 2, 3, 4}) {
		t.Errorf("five works lie in the folds %v", got)
	}
}

func TestCalibrationFindsTheTrueEnsembleWeights(t *testing.T) {
	config := style.Config{Heads: []style.Head{{Labels: []string{"a", "b"}}}}
	truth := style.Ensemble{0.5, 0, -1, 0}
	rng, p := rand.New(rand.NewPCG(1, 1)), make([]float32, 2)
	var results []heldOut
	for range 4000 {
		x, y := float32(rng.NormFloat64()), 3*float32(rng.NormFloat64())
		logits := style.Logits{Notes: 256, Window: []float32{0, x}, Histogram: []float32{0, y}}
		truth.Combine(p, logits, 0)
		nn.Softmax(p, p, 1)
		label := "a"
		if rng.Float32() < p[1] {
			label = "b"
		}
		results = append(results, heldOut{piece: &Piece{Labels: []string{label}}, whole: logits})
	}
	calibrate(&config, results)
	if got := config.Heads[0].Ensemble; math.Abs(got[0]-truth[0]) > 0.15 || math.Abs(got[2]-truth[2]) > 0.15 {
		t.Errorf("got %v, want %v", got, truth)
	}
}

func TestHeadID(t *testing.T) {
	for column, want := range map[string]string{
		"genre": "genre", "Played By": "played_by", "2nd (mood)": "nd_mood", "曲風": "label",
	} {
		if got := headID(column); got != want {
			t.Errorf("%q gives %q, want %q", column, got, want)
		}
	}
}

func TestLabelsThatDifferInCaseAreOne(t *testing.T) {
	c := &Corpus{}
	for i := range 12 {
		label := []string{"Jazz", "folk", "jazz", "FOLK"}[i%4]
		c.Train = append(c.Train, &Piece{Labels: []string{label}, Work: fmt.Sprint(i)})
	}
	err := c.makeHeads([]string{"genre"})
	if err != nil || !slices.Equal(c.Heads[0].Labels, []string{"Jazz", "folk"}) || c.Train[3].Labels[0] != "folk" {
		t.Errorf("error %v, heads %v", err, c.Heads)
	}
}

func TestTheOpeningBiasUndoesAShiftOfOpenings(t *testing.T) {
	config := style.Config{Heads: []style.Head{{Labels: []string{"a", "b"}}}}
	rng := rand.New(rand.NewPCG(1, 1))
	var results []heldOut
	for i := range 400 { // unit Gaussians at -1 and 1, whose log odds are twice the input, and here 1 less
		x := float32(2*(i%2)-1) + float32(rng.NormFloat64())
		logits := style.Logits{Notes: 64, Window: []float32{0, 2*x - 1}, Histogram: []float32{0, 0}}
		piece := &Piece{Labels: []string{config.Heads[0].Labels[i%2]}}
		results = append(results, heldOut{piece: piece, excerpts: []style.Logits{logits}, openings: 1})
	}
	fitOpeningBias(&config, results)
	if bias := config.Heads[0].OpeningBias; bias[1]-bias[0] < 0.6 || bias[1]-bias[0] > 1.2 {
		t.Errorf("got %v, want a difference of a little under 1", bias)
	}
}
