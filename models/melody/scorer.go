package melody

import (
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// The rows of evidence about each candidate.
const (
	logVoteRows    = 0
	voteRows       = logVoteRows + heads
	neighbourRows  = voteRows + heads // the log votes for a semitone less and more, which find sequences
	neighbourHeads = 2                // the last heads
	learntRows     = neighbourRows + 2*neighbourHeads
	evidenceRows   = learntRows + tallyRows
	gapRows        = heads + 1 // the log votes, and the log share of that gap so far
)

// scorerUnits is the size of the layer that all candidates share.
const scorerUnits = 32

// controls are the weights that the recurrent layer sets anew for each note.
type controls struct {
	queries           []float32
	unitBias, unitOut []float32
	direct            []float32 // on the evidence
	intervals         []float32 // a logit for each candidate
	degrees           []float32 // and for each degree of the scale
	gapDirect, gaps   []float32
	key               []float32 // by which later notes can find this one
}

const controlCount = heads*lagFeatures + 2*scorerUnits + evidenceRows + candidates + 12 + gapRows + gapClasses + keySize

func splitControls(row []float32) controls {
	take := func(n int) (part []float32) {
		part, row = row[:n], row[n:]
		return part
	}
	return controls{
		take(heads * lagFeatures), take(scorerUnits), take(scorerUnits), take(evidenceRows),
		take(candidates), take(12), take(gapRows), take(gapClasses), take(keySize),
	}
}

// A scorer gives the logits of the next pitch and gap, one note at a time.
type scorer struct {
	attention     attention // first, so that its rows start on cache lines
	weights, bias *nn.Param // of the shared units, with a bias for each interval

	evidence, gapEvidence, units nn.Matrix
	pitchLogits                  [candidates]float32
	gapLogits                    [gapClasses]float32

	dEvidence, dGapEvidence, dUnits nn.Matrix
	spare                           [heads * gapClasses]float32
}

func newScorer(p *nn.Params) *scorer {
	s := &scorer{
		weights:     p.Add("scorer.w", evidenceRows, scorerUnits, nn.FanIn(2)),
		bias:        p.Add("scorer.b", scorerUnits, candidates, nil),
		evidence:    nn.NewMatrix(evidenceRows, candidates),
		gapEvidence: nn.NewMatrix(gapRows, gapClasses),
		units:       nn.NewMatrix(scorerUnits, candidates),
	}
	s.weights.Decay, s.bias.Decay = false, false
	return s
}

// scorePitches sets pitchLogits. It must be called once after each of the history's notes.
func (s *scorer) scorePitches(h *history, c *controls) {
	h.memory.describe(h)
	h.memory.label(c.key)
	s.attention.forward(h, c.queries)
	softLog(s.evidence.Slice(logVoteRows, voteRows).Data, s.attention.votes[:])
	copy(s.evidence.Slice(voteRows, neighbourRows).Data, s.attention.votes[:])
	for i := range neighbourHeads {
		votes := s.evidence.Row(logVoteRows + heads - 1 - i)
		copy(s.evidence.Row(neighbourRows + 2*i)[1:], votes)
		copy(s.evidence.Row(neighbourRows+2*i+1), votes[1:])
	}
	h.tally.describe(s.evidence.Slice(learntRows, evidenceRows).Data, h)

	for unit, bias := range c.unitBias {
		kernel.Affine(s.units.Row(unit), 1, s.bias.Value.Row(unit), bias)
	}
	nn.MulAddAT(s.units, s.weights.Value, s.evidence)
	kernel.ReLU(s.units.Data, s.units.Data)

	logits := s.pitchLogits[:]
	spread(logits, (*[12]float32)(c.degrees), h.degree())
	kernel.Add(logits, logits, c.intervals)
	nn.MulAdd(nn.Vector(logits), nn.Vector(c.direct), s.evidence)
	nn.MulAdd(nn.Vector(logits), nn.Vector(c.unitOut), s.units)
}

// scoreGaps sets gapLogits, after scorePitches.
func (s *scorer) scoreGaps(h *history, c *controls) {
	s.attention.forwardGaps(h)
	copy(s.gapEvidence.Data, s.attention.gapVotes[:])
	shares, slot := s.gapEvidence.Row(heads), gapSlot(h.logGap)
	kernel.Add(shares, h.tally.gaps[slot-1:], h.tally.gaps[slot+1:])
	kernel.Add(shares, shares, h.tally.gaps[slot:])
	softLog(s.gapEvidence.Data, s.gapEvidence.Data)
	copy(s.gapLogits[:], c.gaps)
	nn.MulAdd(nn.Vector(s.gapLogits[:]), nn.Vector(c.gapDirect), s.gapEvidence)
}

// backward takes the gradients at both logits in d.intervals and d.gaps, and sets
// the rest of d, which must be zero.
func (s *scorer) backward(h *history, c, d *controls) {
	dLogits, lowest := d.intervals, h.degree()-reach+24
	for candidate, grad := range dLogits {
		d.degrees[(lowest+candidate)%12] += grad
	}
	nn.MulAddBT(nn.Vector(d.direct), nn.Vector(dLogits), s.evidence)
	nn.MulAddBT(nn.Vector(d.unitOut), nn.Vector(dLogits), s.units)
	nn.MulAddBT(nn.Vector(d.gapDirect), nn.Vector(d.gaps), s.gapEvidence)

	outer(&s.dUnits, c.unitOut, dLogits)
	kernel.ReLUGrad(s.dUnits.Data, s.dUnits.Data, s.units.Data)
	for unit := range d.unitBias {
		d.unitBias[unit] = kernel.Sum(s.dUnits.Row(unit))
	}
	kernel.Add(s.bias.Grad.Data, s.bias.Grad.Data, s.dUnits.Data)
	nn.MulAddBT(s.weights.Grad, s.evidence, s.dUnits)
	outer(&s.dEvidence, c.direct[:learntRows], dLogits)
	nn.MulAdd(s.dEvidence, s.weights.Value.Slice(0, learntRows), s.dUnits)

	for i := range neighbourHeads {
		dVotes := s.dEvidence.Row(logVoteRows + heads - 1 - i)
		kernel.Add(dVotes[:further], dVotes, s.dEvidence.Row(neighbourRows + 2*i)[1:])
		kernel.Add(dVotes[1:], dVotes[1:], s.dEvidence.Row(neighbourRows+2*i+1))
	}
	dVotes := s.dEvidence.Slice(logVoteRows, voteRows).Data
	softLogBackward(dVotes, s.attention.votes[:], s.spare[:])
	kernel.Add(dVotes, dVotes, s.dEvidence.Slice(voteRows, neighbourRows).Data)
	outer(&s.dGapEvidence, c.gapDirect[:heads], d.gaps)
	softLogBackward(s.dGapEvidence.Data, s.attention.gapVotes[:], s.spare[:])
	s.attention.backward(h, d.queries, dVotes, s.dGapEvidence.Data)
}

// outer makes m the product of a column and a row.
func outer(m *nn.Matrix, column, row []float32) {
	m.Reset(len(column), len(row))
	nn.MulAddAT(*m, nn.Vector(column), nn.Vector(row))
}
