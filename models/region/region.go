// Package region says which world region's songs a Cantometric coding is most like.
//
// Package cantometrics reads coded songs, and package coder codes MIDI. Give either's coding to [Model.Classify].
package region

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/nn"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// Output is the ID of the plugin's output.
const Output = "region"

const (
	kind = "region"

	// An answer names at most so many lines for it, and against it.
	reasonsFor, reasonsAgainst = 3, 2
)

//go:embed region.weights
var bundled []byte

// Model is a trained network. It is safe for concurrent use.
type Model struct {
	Version string

	design   design
	networks sync.Pool
}

// Load reads a model from a file, or the bundled one if the path is empty.
func Load(path string) (*Model, error) { return load(path, bundled) }

// Decode reads a model from the bytes that [Train] returns.
func Decode(weights []byte) (*Model, error) { return load("", weights) }

func load(path string, embedded []byte) (*Model, error) {
	m := &Model{}
	weights, err := nn.Load(path, embedded, kind, &m.design)
	if err != nil {
		return nil, err
	}
	if !m.design.isSound() {
		return nil, errors.New("the model's description of itself is not consistent")
	}
	m.Version = weights.Version
	m.networks.New = func() any { return newNetwork(weights.Share(), &m.design) }
	shared := weights.Share()
	newNetwork(shared, &m.design)
	return m, shared.Err()
}

func (d *design) isSound() bool {
	return len(d.Levels) > 0 && len(d.Levels[0]) == len(d.Labels) && slices.Min(d.Temperatures[:]) > 0 &&
		!slices.ContainsFunc(slices.Concat(d.Levels...), func(label int) bool { return label < 0 || label >= len(d.Labels) }) &&
		!slices.ContainsFunc(d.Lines, func(line canto.Line) bool { return line < 1 || line > canto.LineCount })
}

// Output describes the model's answers, with a map if it knows a place for each label.
func (m *Model) Output() sdk.Output {
	output := sdk.Output{ID: Output, Title: "Sounds like", Kind: sdk.Class, Labels: m.design.Labels}
	if len(m.design.Places) > 0 {
		output.Hint = &sdk.Hint{Show: sdk.Map}
		for _, place := range m.design.Places {
			output.Hint.Places = append(output.Hint.Places, sdk.Place{Latitude: place[0], Longitude: place[1]})
		}
	}
	return output
}

// Classify answers for the lines that are coded, whichever they are, and abstains if there are none.
func (m *Model) Classify(coding canto.Coding) sdk.Prediction {
	coding = coding.Only(m.design.Lines)
	lines := coding.Lines()
	if len(lines) == 0 {
		return sdk.Prediction{Output: Output, Abstain: "no line that the model knows is coded"}
	}
	n := m.networks.Get().(*network)
	defer m.networks.Put(n)
	shares := n.logits([]canto.Coding{coding}).Data
	nn.Softmax(shares, shares, m.design.temperature(len(lines)))
	best := slices.Index(shares, slices.Max(shares))
	return sdk.Prediction{
		Output: Output, Label: m.design.Labels[best], Probabilities: shares, Evidence: n.evidence(coding, lines, best),
		Remark: fmt.Sprintf("a likeness of style on %d of the %d lines, not a finding about origin", len(lines), canto.LineCount),
	}
}

// evidence weighs each line by how much the label's log odds fall, at the level of regions, when that line is hidden.
func (n *network) evidence(coding canto.Coding, lines []canto.Line, label int) (reasons []sdk.Evidence) {
	codings := slices.Repeat([]canto.Coding{coding}, len(lines)+1)
	for i, line := range lines {
		codings[i][line] = 0
	}
	outputs := n.levels[0].Forward(n.activate(codings, nil))
	logOdds := func(i int) float64 {
		logits := outputs.Row(i)[:len(n.Labels)]
		own := float64(logits[label])
		logits[label] = float32(math.Inf(-1))
		return own - nn.Softmax(logits, logits, 1)
	}
	var weights [canto.LineCount + 1]float64
	whole := logOdds(len(lines))
	for i, line := range lines {
		weights[line] = math.Round(100*(whole-logOdds(i))) / 100
	}
	slices.SortStableFunc(lines, func(a, b canto.Line) int { return cmp.Compare(weights[b], weights[a]) })
	for i, line := range lines {
		if weight := weights[line]; weight > 0 && i < reasonsFor || weight < 0 && i >= len(lines)-reasonsAgainst {
			reasons = append(reasons, sdk.Evidence{Text: strings.ToLower(line.Title()) + ": " + line.Name(coding[line]), Weight: weight})
		}
	}
	return reasons
}
