package melody

import (
	"math"

	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// maxLag is how many notes back the model can look.
const maxLag = 320

// lanes is the multiple to which rows are padded for the vector kernels.
const lanes = 16

// lagStride leaves room past a row's end, and keeps rows out of each other's cache sets.
const lagStride = maxLag + lanes

// The features that compare the latest note with an old one. A trailing 1, 2 or
// 3 marks an average of the feature along that lag, over some 2, 7 or 25 notes.
const (
	samePitch = iota
	samePitch1
	samePitch2
	samePitch3
	sameInterval
	sameInterval1
	sameInterval2
	sameInterval3
	nearInterval
	nearInterval1
	nearInterval2
	nearGap
	nearGap1
	nearGap2
	nearGap3
	pitchRun // the length of the unbroken match, levelling off

	// The rest are worked out only for a forecast.
	longRun // like pitchRun, levelling off later
	intervalRun
	aligned     // like samePitch2, but it follows a match past an added or dropped note
	pitchAndGap // samePitch2 times nearGap2
	rareMatches // like samePitch2, with rare pitches counting for more
	slowMatches // and with notes after long gaps counting for more
	bothMatches // an average of the same pitch and a near gap at once
	sameContour // an average of going the same way
	transposed  // an average of keeping the same distance in pitch
	distance    // an average of that distance
	constant
	logLag
	inverseLag
	nearStart   // the old note's successor is among the tune's first notes
	gapAfter    // how long the old note lasted, against the mean
	gapRepeated // it lasted as long as the note before the latest
	nearPitch
	sameClass
	nearSuccessor
	successorAbove
	dupleLag      // the lag in seconds is the latest gap times a power of 2
	tripleLag     // or three times that
	wholeLags     // the tune has lasted a whole number of such lags
	twoLags       // it has lasted two
	pitchesLately // these four are the histograms of a periodicity
	pitchesOverall
	onsets
	gapsLately
	pitchesAndOnsets
	gapAndOnsets
	underLately  // the old note was sounding as long ago as the peak of pitchesLately
	underOverall // or of pitchesOverall
	firstKey
	lagFeatures = firstKey + keySize
)

// keySize is how many features of an old note are learnt.
const keySize = 8

// A memory compares the latest note with each of those before it.
type memory struct {
	rows  [lagFeatures * lagStride]float32 // column i is about lag i+1
	spare [lagStride]float32

	// These hold the latest note first, so that the index is the lag.
	pitches, intervals, contours, logGaps, ages, starts [lagStride]float32

	beat  periodicity
	slots [voteKinds][lagStride]uint16 // newest first too: where a vote for the note goes
	key   [keySize]float32             // of the latest note
	size  int                          // how many old notes there are
}

// unmatched stands for what the first note and the notes before it lack.
const unmatched = 1000

func (m *memory) width() int { return (m.size + lanes - 1) / lanes * lanes }

func (m *memory) row(feature int) []float32 { return m.rows[feature*lagStride:][:m.width()] }

func push[T any](newestFirst *[lagStride]T, used int, value T) {
	copy(newestFirst[1:], newestFirst[:used])
	newestFirst[0] = value
}

// add takes the history's latest note, and updates the features that an echo needs.
func (m *memory) add(h *history) {
	pitch, interval, logGap := float32(h.pitch), float32(h.interval), h.logGap
	if h.count == 0 {
		m.prepare()
		interval, logGap = unmatched, unmatched
	}
	m.size = min(h.count, maxLag)
	ages := m.ages[:m.width()+lanes]
	kernel.Affine(ages, 1, ages, h.gap)
	push(&m.ages, m.size, 0)
	push(&m.pitches, m.size, pitch)
	push(&m.intervals, m.size, interval)
	push(&m.logGaps, m.size, logGap)

	kernel.Tent(m.row(samePitch), m.pitches[1:], pitch, 1)
	kernel.Tent(m.row(sameInterval), m.intervals[1:], interval, 1)
	kernel.Tent(m.row(nearInterval), m.intervals[1:], interval, 3)
	kernel.Tent(m.row(nearGap), m.logGaps[1:], logGap, 0.9)
	m.average(samePitch, 3)
	m.average(sameInterval, 3)
	m.average(nearInterval, 2)
	m.average(nearGap, 3)
	m.run(pitchRun, samePitch, 0.7)
}

// prepare sets what never changes, and what stands before the first note.
func (m *memory) prepare() {
	for i := range lagStride {
		m.pitches[i], m.intervals[i], m.logGaps[i], m.ages[i] = unmatched, unmatched, unmatched, 1
	}
	copy(m.rows[constant*lagStride:], fixedRows[:])
	m.beat.prepare()
}

// fixedRows holds constant, logLag and inverseLag.
var fixedRows = func() (rows [3 * lagStride]float32) {
	for i := range lagStride {
		lag := float32(i + 1)
		rows[i], rows[lagStride+i], rows[2*lagStride+i] = 1, log2(lag)/4-1, 1/lag
	}
	return rows
}()

var averageDecays = [...]float32{0.6, 0.85, 0.96}

// average updates the running averages that follow a feature.
func (m *memory) average(feature, count int) {
	for i, decay := range averageDecays[:count] {
		kernel.Blend(m.row(feature+1+i), decay, 1-decay, m.row(feature))
	}
}

func (m *memory) run(feature, match int, decay float32) {
	run := m.row(feature)
	kernel.Affine(run, decay, run, 1-decay)
	kernel.Mul(run, run, m.row(match))
}

// align lets each lag take over most of a neighbour's score.
func (m *memory) align() {
	if m.size == 0 {
		return
	}
	scores, neighbours := m.row(aligned), m.spare[:m.width()]
	neighbours[0] = 0
	copy(neighbours[1:], scores)
	kernel.Maximum(neighbours, neighbours, m.rows[aligned*lagStride+1:])
	kernel.Affine(neighbours, 0.8, neighbours, 0)
	kernel.Maximum(scores, scores, neighbours)
	kernel.Blend(scores, 0.85, 0.15, m.row(samePitch))
}

func (m *memory) weighMatches(h *history) {
	matches, both := m.row(samePitch), m.spare[:m.width()]
	rarity := -log2(h.tally.pitches[overall][h.pitch+reach])
	kernel.Blend(m.row(rareMatches), 0.88, 0.04*rarity, matches)
	length := min(0.15*float32(math.Exp2(float64(h.logGap-h.meanGap))), 0.6)
	kernel.Blend(m.row(slowMatches), 1-length, length, matches)
	kernel.Mul(both, matches, m.row(nearGap))
	kernel.Blend(m.row(bothMatches), 0.8, 0.2, both)
}

func (m *memory) compareShapes(h *history) {
	now := m.spare[:m.width()]
	kernel.Tent(now, m.contours[1:], m.contours[0], 1.5)
	kernel.Blend(m.row(sameContour), 0.75, 0.25, now)

	kernel.Affine(now, 1.0/12, m.pitches[1:], -float32(h.pitch)/12)
	kernel.Tanh(now, now)
	kernel.AddScaled(now, -1, m.row(distance))
	kernel.AddScaled(m.row(distance), 0.3, now)
	kernel.Tent(now, now, 0, 0.2)
	kernel.Blend(m.row(transposed), 0.75, 0.25, now)
}

// label takes the latest note's key, and files that of the note before. It must follow every add, or none.
func (m *memory) label(key []float32) {
	for i, value := range m.key {
		push((*[lagStride]float32)(m.rows[(firstKey+i)*lagStride:]), m.size, value)
	}
	copy(m.key[:], key)
}

// describe works out the remaining features. It must follow every add, or none.
func (m *memory) describe(h *history) {
	push(&m.contours, m.size, float32(clamp(h.interval, 1)))
	push(&m.starts, m.size, 2/float32(h.count))
	push(&m.slots[pitchVote], m.size, uint16(h.pitch+reach))
	push(&m.slots[intervalVote], m.size, uint16(intervalSlots+candidateOf(h.interval)))
	push(&m.slots[gapVote], m.size, uint16(firstGapSlot+gapReach+gapSlot(h.logGap)))
	m.run(intervalRun, sameInterval, 0.7)
	m.run(longRun, samePitch, 0.94)
	m.align()
	m.weighMatches(h)
	m.compareShapes(h)
	m.placeOldNotes(h)
	m.beat.compare(m)
	kernel.Mul(m.row(pitchAndGap), m.row(samePitch2), m.row(nearGap2))
	kernel.Mul(m.row(pitchesAndOnsets), m.row(pitchesLately), m.row(onsets))
	kernel.Mul(m.row(gapAndOnsets), m.row(nearGap), m.row(onsets))
}

func (m *memory) placeOldNotes(h *history) {
	pitch, ages, spare := float32(h.pitch), m.ages[1:], m.spare[:m.width()]
	copy(m.row(nearStart), m.starts[:])
	kernel.Tent(m.row(gapAfter), m.logGaps[:], h.meanGap+3, 4)
	kernel.Tent(m.row(gapRepeated), m.logGaps[:], h.logGap, 0.9)
	kernel.Tent(m.row(nearPitch), m.pitches[1:], pitch, 8)
	kernel.Tent(m.row(nearSuccessor), m.pitches[:], pitch, 12)
	kernel.Tent(m.row(successorAbove), m.pitches[:], pitch+12, 24)
	kernel.Affine(m.row(sameClass), 1.0/12, m.pitches[1:], -pitch/12)
	nearWhole(m.row(sameClass), spare, 1.0/12)

	octaves := m.row(dupleLag)
	kernel.Log(octaves, ages)
	kernel.Affine(octaves, log2e, octaves, -h.logGap)
	kernel.Affine(m.row(tripleLag), 1, octaves, -log2of3)
	nearWhole(octaves, spare, 0.15)
	nearWhole(m.row(tripleLag), spare, 0.15)

	lags := m.row(wholeLags)
	kernel.Affine(lags, 0, ages, h.elapsed)
	kernel.Div(lags, lags, ages)
	kernel.Tent(m.row(twoLags), lags, 2, 0.15)
	nearWhole(lags, spare, 0.1)
}

const (
	log2e   = 1.442695
	log2of3 = 1.5849625
)

// nearWhole replaces each number with how near it is to a whole one, and spoils spare.
func nearWhole(row, spare []float32, width float32) {
	const rounder = 3 << 22 // a float32 this large has no fraction
	kernel.Affine(spare, 1, row, rounder)
	kernel.Affine(spare, -1, spare, rounder)
	kernel.Add(row, row, spare)
	kernel.Tent(row, row, 0, width)
}
