package melody

import (
	"gonum.org/v1/gonum/blas"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// Each head weighs the old notes, which vote for what followed them. The first
// heads vote for its pitch and the others for the interval; all vote for the gap.
const (
	heads      = kernel.VoteWidth
	pitchHeads = 5
)

const (
	pitchVote = iota
	intervalVote
	gapVote
	voteKinds
)

// The next gap is foretold as a ratio to the latest, in steps of a seventh of an
// octave, which fall close to 3:2 and 4:3.
const (
	gapSteps   = 7
	gapReach   = 32
	gapClasses = 2 * gapReach
	gapSlots   = 72 + gapClasses // a note's classes start at its gapSlot
)

// gapSlot numbers the gaps from shortestGap to longestGap.
func gapSlot(logGap float32) int { return nearest(gapSteps*logGap) + 41 }

// The ballot has a row for every pitch, then every interval, then every gap.
const (
	intervalSlots = pitchSlots
	firstGapSlot  = intervalSlots + candidates
	ballotRows    = firstGapSlot + gapSlots
)

// An attention turns the memory into votes. Its weights come with each note.
type attention struct {
	byHead, byLag [maxLag * heads]float32 // the lags' weights, laid out either way
	ballot        [ballotRows * heads]float32
	votes, spare  [heads * candidates]float32
	gapVotes      [heads * gapClasses]float32 // each has its two neighbours' too
	gapSpare      [(gapClasses + 2) * heads]float32
	totals        [heads]float32
}

// forward sets votes. It takes lagFeatures weights for each head. Each head's softmax includes
// an abstention of score 0, so its votes sum to less than 1.
func (a *attention) forward(h *history, queries []float32) {
	m, width := &h.memory, h.memory.width()
	clear(a.ballot[:])
	if m.size > 0 {
		kernel.BLAS{}.Sgemm(blas.NoTrans, blas.NoTrans, heads, width, lagFeatures,
			1, queries, lagFeatures, m.rows[:], lagStride, 0, a.byHead[:], width)
		kernel.Transpose(a.byLag[:], a.byHead[:], heads, width, width)
		weights := a.byLag[:m.size*heads]
		kernel.Exp(weights, weights)
	}
	a.cast(m, pitchVote)
	a.cast(m, intervalVote)
	pitches, intervals, _ := a.windows(h)
	kernel.Transpose(a.votes[:], intervals, candidates, heads, heads)
	for head := range heads {
		a.totals[head] = 1 + kernel.Sum(a.votes[head*candidates:][:candidates])
	}
	kernel.Transpose(a.spare[:], pitches, candidates, heads, heads)
	copy(a.votes[:pitchHeads*candidates], a.spare[:])
	a.normalise(a.votes[:])
}

func (a *attention) cast(m *memory, kind int) {
	kernel.CastVotes(a.ballot[:], m.slots[kind][:m.size], a.byLag[:])
}

// forwardGaps follows forward, and sets gapVotes.
func (a *attention) forwardGaps(h *history) {
	a.cast(&h.memory, gapVote)
	_, _, gaps := a.windows(h)
	blurred := a.gapSpare[:gapClasses*heads]
	blur(blurred, gaps)
	kernel.Transpose(a.gapVotes[:], blurred, gapClasses, heads, heads)
	a.normalise(a.gapVotes[:])
}

// windows returns the ballot's rows for the candidates, with one more at each end for the gaps.
func (a *attention) windows(h *history) (pitches, intervals, gaps []float32) {
	rows := func(first, count int) []float32 { return a.ballot[first*heads:][:count*heads] }
	return rows(h.pitch, candidates), rows(intervalSlots, candidates), rows(firstGapSlot+gapSlot(h.logGap)-1, gapClasses+2)
}

// blur sums each three neighbouring rows, since played gaps are never exact.
func blur(dst, rows []float32) {
	kernel.Add(dst, rows, rows[heads:])
	kernel.Add(dst, dst, rows[2*heads:])
}

// normalise divides each head's row by its total weight.
func (a *attention) normalise(votes []float32) {
	width := len(votes) / heads
	for head, total := range a.totals {
		row := votes[head*width:][:width]
		kernel.Affine(row, 1/total, row, 0)
	}
}

// backward sets dQueries from the gradients at the votes, which it spoils.
func (a *attention) backward(h *history, dQueries, dVotes, dGapVotes []float32) {
	m := &h.memory
	if m.size == 0 {
		clear(dQueries)
		return
	}
	var dTotals [heads]float32
	for head, total := range a.totals {
		dTotals[head] = -(kernel.Dot(dVotes[head*candidates:][:candidates], a.votes[head*candidates:]) +
			kernel.Dot(dGapVotes[head*gapClasses:][:gapClasses], a.gapVotes[head*gapClasses:])) / total
	}
	a.normalise(dVotes)
	a.normalise(dGapVotes)

	clear(a.ballot[:])
	pitches, intervals, gaps := a.windows(h)
	clear(a.spare[:])
	copy(a.spare[:pitchHeads*candidates], dVotes)
	kernel.Transpose(pitches, a.spare[:], heads, candidates, candidates)
	clear(dVotes[:pitchHeads*candidates])
	for head, dTotal := range dTotals {
		row := dVotes[head*candidates:][:candidates]
		kernel.Affine(row, 1, row, dTotal)
	}
	kernel.Transpose(intervals, dVotes, heads, candidates, candidates)
	dBlurred := a.gapSpare[:gapClasses*heads]
	kernel.Transpose(dBlurred, dGapVotes, heads, gapClasses, gapClasses)
	for shift := range 3 {
		rows := gaps[shift*heads:][:len(dBlurred)]
		kernel.Add(rows, rows, dBlurred)
	}

	dScores := a.byHead[:m.size*heads] // by lag, here
	clear(dScores)
	for kind := range voteKinds {
		kernel.ReadVotes(dScores, a.ballot[:], m.slots[kind][:m.size])
	}
	kernel.Mul(dScores, dScores, a.byLag[:])
	byFeature := a.byLag[:lagFeatures*heads]
	kernel.BLAS{}.Sgemm(blas.NoTrans, blas.NoTrans, lagFeatures, heads, m.size,
		1, m.rows[:], lagStride, dScores, heads, 0, byFeature, heads)
	kernel.Transpose(dQueries, byFeature, lagFeatures, heads, heads)
}

// addKeyGradients follows backward, and adds to the old notes' rows, the latest first.
func (a *attention) addKeyGradients(dKeys nn.Matrix, h *history, queries []float32) {
	if size := h.memory.size; size > 0 {
		kernel.BLAS{}.Sgemm(blas.NoTrans, blas.NoTrans, size, keySize, heads,
			1, a.byHead[:], heads, queries[firstKey:], lagFeatures, 1, dKeys.Data, keySize)
	}
}
