package region

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/nn"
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
	oddsOf := func(i int) float64 { return logOdds(outputs.Row(i)[:len(n.Config.Labels)], label) }
	weights, unmasked := make([]lineWeight, len(lines)), oddsOf(len(lines))
	for i, line := range lines {
		weights[i] = lineWeight{line, unmasked - oddsOf(i)}
	}
	return weights
}

// logOdds returns those of a class against the others. It overwrites the logits.
func logOdds(logits []float32, class int) float64 {
	own := float64(logits[class])
	logits[class] = float32(math.Inf(-1))
	return own - nn.Softmax(logits, logits, 1) // Softmax returns the log-sum-exp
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

// featureEvidence names the features that lie at least a standard deviation from the mean tune's. A weight is how far
// the class's log odds fall when that feature is set to its mean. A feature speaks for a class only if the class's
// tunes lean the same way, and against it only if they do not: correlated features can have weights of either sign.
func featureEvidence(
	regions *network.Classifier, values []float32, mainNote music.PitchClass, class int,
) (all []sdk.Evidence) {
	unmasked, masked := logOdds(regions.Logits(values).Data, class), slices.Clone(values)
	for i, input := range slices.Clone(regions.Standardise(values).Data) {
		text := descriptor.All[i].Words(input, mainNote)
		if text == "" {
			continue
		}
		masked[i] = regions.Mean.Value.Data[i]
		weight := unmasked - logOdds(regions.Logits(masked).Data, class)
		masked[i] = values[i]
		if isTypical := input*regions.ClassMeans.Value.Row(class)[i] > 0; isTypical == (weight > 0) {
			all = append(all, cite(text, weight))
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
