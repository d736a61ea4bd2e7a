package inputs

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// AudioFeatures are those that a Detector takes, in order.
var AudioFeatures = []features.ID{features.Mel, features.Semitones}

const (
	bands  = features.MelBands
	groups = 16 // of mel bands

	ahead       = 8     // mel rows after a peak of the flux that its onset is described by
	behind      = 14    // and before it
	fluxDelay   = 0.036 // seconds from an onset to the time of its peak
	semitoneLag = 4     // rows of semitones from before an onset to its description

	// A peak of the flux is an onset if it reaches leastFlux decibels, plus leastContrast times the mean nearby.
	leastFlux, leastContrast = 0.15, 0.8

	dynamicRange = 50  // decibels below the recent peak that still count
	quietest     = -65 // decibels
	peakFall     = 2.0 / features.MelRate
)

// Latency is about how many seconds after an onset a Detector knows of it.
const Latency = fluxDelay + float64(ahead)/features.MelRate

var groupEdges = [groups + 1]int{0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 23, 29, 36, 43, 50, 57, bands}

// The pre-emphasis of each band, of 3 dB to an octave, and its weight in the flux, which favours the few of the bass.
var emphasis, fluxWeights = func() (emphasis, weights [bands]float32) {
	for band := range bands {
		emphasis[band] = float32(10 * math.Log10(max(features.MelFrequency(band)/200, 1)))
		weights[band] = float32(1+1.5*math.Exp(-float64(band)/6)) / bands
	}
	return emphasis, weights
}()

// A Sound describes an onset in audio. Levels are in decibels.
type Sound struct {
	Flux, Background float32 // the spectral flux at the onset, and its mean nearby

	Rise, Level   [groups]float32     // of each group of bands; the level is below the recent peak
	Before, After [groups / 2]float32 // the level about 0.1 s earlier and later, less that at the onset

	// Square roots of the amplitudes of partials, as shares of the recent peak's.
	Chroma, Bass, Struck [12]float32 // all that sound, the low ones, and those that are new
	Octaves              [6]float32  // the new ones, from E1
	Lowest, Strongest    float32     // pitches among the new ones
}

// A Detector finds the onsets of audio as the peaks of its spectral flux. It errs towards too many, and leaves it to
// the network to tell which matter. The zero value is ready for use.
type Detector struct {
	levels  [32][bands]float32 // rings of mel rows
	flux    [32]float32
	pitches [semitoneLag + 1][features.SemitoneCount]float32

	rows, pitchRows int
	time            float64 // of the latest mel row
	peak            float32 // above the quietest level
}

// Add takes the next rows of the AudioFeatures. It passes on each onset, with the time at which it became known.
func (d *Detector) Add(mel, semitones *features.Series, found func(o *Onset, now float64)) {
	next := 0
	addPitches := func(until float64) {
		for ; next < semitones.Len() && semitones.Times[next] <= until; next++ {
			kernel.Sqrt(d.pitches[d.pitchRows%len(d.pitches)][:], semitones.Row(next))
			d.pitchRows++
		}
	}
	var levels [bands]float32
	for time, row := range mel.Rows() {
		addPitches(time + 1e-6)
		kernel.Add(levels[:], row, emphasis[:])
		kernel.Affine(levels[:], 1, levels[:], -quietest)
		d.addRow(time, &levels, found)
	}
	addPitches(math.Inf(1))
}

// Close passes on the onsets that still wait for later rows, as if the last row were held.
func (d *Detector) Close(found func(o *Onset, now float64)) {
	last, end := *d.row(0), d.time
	for range ahead {
		d.addRow(d.time+1.0/features.MelRate, &last, func(o *Onset, _ float64) { found(o, end) })
	}
}

// row returns the levels of so many rows ago. Those before the start are silent.
func (d *Detector) row(ago int) *[bands]float32 { return &d.levels[(d.rows-ago)&(len(d.levels)-1)] }

func (d *Detector) fluxAt(ago int) float32 { return d.flux[(d.rows-ago)&(len(d.flux)-1)] }

// loudest sets dst to each band's highest level in some rows, and at least the floor of the dynamic range.
func (d *Detector) loudest(dst *[bands]float32, latest, rows int) {
	kernel.Affine(dst[:], 0, dst[:], max(d.peak-dynamicRange, 0))
	for ago := latest; ago < latest+rows; ago++ {
		kernel.Maximum(dst[:], dst[:], d.row(ago)[:])
	}
}

func (d *Detector) addRow(time float64, levels *[bands]float32, found func(*Onset, float64)) {
	d.rows, d.time = d.rows+1, time
	*d.row(0) = *levels
	d.peak = max(d.peak-peakFall, kernel.Max(levels[:]), 0)

	// The maximum over two earlier rows, and a margin, keep most beating between partials out of the flux.
	const margin = 0.5
	var rise [bands]float32
	d.loudest(&rise, 2, 2)
	kernel.Affine(rise[:], -1, rise[:], -margin)
	kernel.Add(rise[:], rise[:], levels[:])
	kernel.ReLU(rise[:], rise[:])
	d.flux[d.rows&(len(d.flux)-1)] = kernel.Dot(rise[:], fluxWeights[:])

	later, flux, earlier := d.fluxAt(ahead-1), d.fluxAt(ahead), d.fluxAt(ahead+1)
	if flux <= max(earlier, d.fluxAt(ahead+2)) || flux < max(later, d.fluxAt(ahead-2)) {
		return
	}
	var background float32
	for ago := range ahead + behind {
		background += d.fluxAt(ago) / (ahead + behind)
	}
	if flux < leastFlux+leastContrast*background {
		return
	}
	offset := float64((later - earlier) / (2 * (2*flux - later - earlier))) // by parabolic interpolation
	start := max(time+offset/features.MelRate-Latency, 0)
	sound := &Sound{Flux: flux, Background: background}
	d.describeLevels(sound)
	d.describePitches(sound)
	found(&Onset{Time: start, First: start, Sound: sound}, time)
}

func (d *Detector) describeLevels(s *Sound) {
	var before, base, top, after [bands]float32
	d.loudest(&before, ahead+4, 3)
	d.loudest(&base, ahead+2, 2)
	d.loudest(&top, ahead-1, 2)
	d.loudest(&after, ahead-6, 2)
	for g := range groups {
		share := 1 / float32(groupEdges[g+1]-groupEdges[g])
		for band := groupEdges[g]; band < groupEdges[g+1]; band++ {
			s.Rise[g] += share * max(top[band]-base[band], 0)
			s.Level[g] += share * (top[band] - d.peak)
			s.Before[g/2] += share / 2 * (before[band] - top[band])
			s.After[g/2] += share / 2 * (after[band] - top[band])
		}
	}
}

func (d *Detector) describePitches(s *Sound) {
	const (
		lowestPitch, allBass, noBass = 28, 45, 60
		fullScale                    = 31 - quietest // about the level of a sine whose amplitude is 1
	)
	now, before := &d.pitches[(d.pitchRows+semitoneLag)%len(d.pitches)], &d.pitches[d.pitchRows%len(d.pitches)]
	factor := float32(math.Pow(10, float64(fullScale-d.peak)/40))
	var struck [12 * len(s.Octaves)]float32
	for i := range struck {
		pitch := lowestPitch + i
		column := pitch - features.SemitoneLowest
		root := factor * now[column]
		weight := root * min(root*4, 1) // faint peaks are mostly noise
		struck[i] = max(root-factor*before[column], 0) * min(root*4, 1)
		s.Chroma[pitch%12] += weight * min(float32(i)/20, 1)
		s.Bass[pitch%12] += weight * root * min(max(float32(noBass-pitch)/(noBass-allBass), 0), 1)
		s.Struck[pitch%12] += struck[i]
		s.Octaves[i/12] += struck[i]
	}
	most := kernel.Max(struck[:])
	for i := len(struck) - 1; i >= 0; i-- {
		if struck[i] >= most/2 {
			s.Lowest = float32(lowestPitch + i)
		}
		if struck[i] == most {
			s.Strongest = float32(lowestPitch + i)
		}
	}
}
