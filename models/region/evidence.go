package region

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/internal/descriptor"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

// The most reasons that a prediction cites for its label, and against it.
const maxFor, maxAgainst = 3, 2

type lineWeight struct {
	line   canto.Line
	weight float64
}

// weighLines explains a label by leave-one-out occlusion. A line's weight is how far the label's log odds fall, in the
// head over regions, when that line is masked.
func (m *Model) weighLines(coding canto.Coding, label int) []lineWeight {
	n := m.networks.Get().(*network.Network)
	defer m.networks.Put(n)
	coding = coding.Only(m.config.Lines)
	lines := coding.Lines()
	batch := slices.Repeat([]canto.Coding{coding}, len(lines)+1) // the last is not masked
	for i, line := range lines {
		batch[i][line] = 0
	}
	outputs := n.Heads[0].Forward(n.Embed(batch, nil))
	logOdds := func(i int) float64 {
		logits := outputs.Row(i)[:len(n.Config.Labels)]
		own := float64(logits[label])
		logits[label] = float32(math.Inf(-1))
		return own - nn.Softmax(logits, logits, 1) // Softmax returns the log-sum-exp of the other labels
	}
	weights, unmasked := make([]lineWeight, len(lines)), logOdds(len(lines))
	for i, line := range lines {
		weights[i] = lineWeight{line, unmasked - logOdds(i)}
	}
	return weights
}

func cite(text string, weight float64) sdk.Evidence {
	return sdk.Evidence{Text: text, Weight: math.Round(100*weight) / 100}
}

// codedEvidence names each line's state as the code book does, for those who coded the song.
func codedEvidence(weights []lineWeight, coding canto.Coding) []sdk.Evidence {
	all := make([]sdk.Evidence, len(weights))
	for i, w := range weights {
		all[i] = cite(strings.ToLower(w.line.Title())+": "+w.line.Name(coding[w.line]), w.weight)
	}
	return all
}

// tuneEvidence names each line's state as a player would.
func tuneEvidence(weights []lineWeight, coding canto.Coding, scale float32) (all []sdk.Evidence) {
	for _, w := range weights {
		for state := range coding[w.line].All() {
			text := strings.ToLower(w.line.Title()) + ": " + playerWords[w.line][state]
			all = append(all, cite(text, float64(scale)*w.weight))
		}
	}
	return all
}

// featureEvidence names the features that lie at least a standard deviation from the mean tune's. A weight is the
// feature's term in the log odds of the class, to first order.
func featureEvidence(
	regions *network.Classifier, values []float32, mainNote music.PitchClass, logits []float32, class int,
) (all []sdk.Evidence) {
	rivals := slices.Clone(logits)
	rivals[class] = float32(math.Inf(-1))
	nn.Softmax(rivals, rivals, 1)
	for i, input := range regions.Standardise(values).Data {
		text := descriptor.All[i].Words(input, mainNote)
		if weights := regions.Output.W.Value.Row(i); text != "" {
			all = append(all, cite(text, float64(input*(weights[class]-kernel.Dot(weights, rivals)))))
		}
	}
	return all
}

func strongerFirst(a, b sdk.Evidence) int { return cmp.Compare(b.Weight, a.Weight) }

// strongest keeps the weightiest evidence on each side, in falling order.
func strongest(all []sdk.Evidence) (cited []sdk.Evidence) {
	slices.SortStableFunc(all, strongerFirst)
	for i, e := range all {
		if e.Weight > 0 && i < maxFor || e.Weight < 0 && i >= len(all)-maxAgainst {
			cited = append(cited, e)
		}
	}
	return cited
}

// joinEvidence keeps the strongest of both kinds, and the coded line that speaks most for the label in any case.
func joinEvidence(measured, coded []sdk.Evidence) []sdk.Evidence {
	cited := strongest(slices.Concat(measured, coded))
	if coded = strongest(coded); len(coded) > 0 && coded[0].Weight > 0 && !slices.Contains(cited, coded[0]) {
		cited = append(cited, coded[0])
		slices.SortStableFunc(cited, strongerFirst)
	}
	return cited
}
