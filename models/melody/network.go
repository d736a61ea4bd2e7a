package melody

import (
	"math/rand/v2"

	"github.com/tutti-midi/tutti/models/nn"
)

const (
	embeddingSize = 64
	lstmSize      = 112
)

// A network reads a tune with an LSTM, which sets the controls of a scorer at each note.
type network struct {
	embedding *nn.Embedding
	lstm      *nn.LSTM
	control   *nn.Dense
	scorer    *scorer
	bags      nn.Bags
}

func newNetwork(p *nn.Params) *network {
	return &network{
		embedding: nn.NewEmbedding(p, "input", inputCount, embeddingSize, nn.Linear, nn.Normal(0.1)),
		lstm:      nn.NewLSTM(p, "lstm", embeddingSize, lstmSize),
		control:   nn.NewDense(p, "control", lstmSize, controlCount, nn.Linear),
		scorer:    newScorer(p),
	}
}

// headStarts are the features that each head attends to before training.
var headStarts = [heads][]int{
	{samePitch, samePitch1, samePitch2, pitchRun, nearGap2},
	{samePitch2, samePitch3, nearGap2, nearGap3, aligned},
	{pitchesLately, pitchesOverall, onsets, pitchesAndOnsets, nearGap},
	{samePitch, sameInterval, pitchRun},
	{nearGap, nearGap1, nearGap2, gapsLately, dupleLag},
	{nearGap1, nearGap3, onsets, gapsLately, nearInterval1},
	{sameInterval, sameInterval1, sameInterval2, intervalRun, nearGap1},
	{nearInterval, nearInterval1, nearInterval2, nearGap1, nearGap2},
}

// initialise makes a new network trust its memory from the start.
func (n *network) initialise(rng *rand.Rand) {
	nn.FanIn(0.1)(n.control.W.Value, rng)
	c := splitControls(n.control.B.Value.Data)
	for head, starts := range headStarts {
		query := c.queries[head*lagFeatures:]
		query[constant] = -6
		for _, feature := range starts {
			query[feature] = 2
		}
		c.direct[logVoteRows+head], c.gapDirect[head] = 0.4, 0.4
	}
	nn.Normal(0.2)(nn.Vector(c.unitOut), rng)
}
