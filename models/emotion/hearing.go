package emotion

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// SoundStep is the seconds between answers about sound.
const SoundStep = 0.5

const (
	melRows      = features.MelRate / 2      // in a step
	semitoneRows = features.SemitoneRate / 2 // in a step
	melBands     = 56                        // up to 7.5 kHz, which every codec and sample rate keeps
	groupBands   = 4
	groups       = melBands / groupBands
	fullScale    = 33 // the level of a full-scale sine, about
	depth        = 50 // decibels below a step's level that count; noise and codecs own the rest
)

// Where things lie in a step's cues.
const (
	cueLevel    = 0
	cueTimbre   = 1
	cueTones    = cueTimbre + 4*groups + 4
	cuePartials = cueTones + 12 // the logarithm of their number
	cuePulse    = cueTones + 16
	cueHarmony  = cuePulse + pulseVoices*pulseCues
	soundCues   = cueHarmony + harmonyCues
	imageBands  = melBands / 2
	imageValues = melRows * imageBands
)

// glimpse is what the network gets of one step of sound. Only the first cue depends on its gain.
type glimpse struct {
	image [imageValues]float32 // mel rows, with the bands in pairs
	cues  [soundCues]float32
}

// hearing turns steps of sound into glimpses. Its zero value has heard nothing.
type hearing struct {
	previousMel   [melBands]float32
	previousTones [features.SemitoneCount]float32
	started       bool
	pulses        [pulseVoices]pulse
	harmony       harmony
}

// Half-lives in steps.
var (
	harmonyKeep = float32(math.Exp2(-1.0 / 10))
	pulseKeep   = float32(math.Exp2(-1.0 / 5))
)

// level returns the mean power of a step's mel rows, in decibels.
func level(mel []float32) float32 {
	var power [melBands]float32
	var sum float32
	for row := range melRows {
		kernel.Affine(power[:], math.Ln10/10, mel[row*features.MelBands:], 0)
		kernel.Exp(power[:], power[:])
		sum += kernel.Sum(power[:])
	}
	return 10 / math.Ln10 * log(sum/melRows)
}

// hear takes one step's rows of features.Mel and features.Semitones.
func (h *hearing) hear(g *glimpse, mel, semitones []float32) {
	g.cues = [soundCues]float32{cueLevel: level(mel) - fullScale}
	h.timbre(g, mel)
	h.tones(g.cues[cueTones:cuePulse], semitones, g.cues[cueLevel])
	for i := range h.pulses {
		h.pulses[i].read(g.cues[cuePulse+i*pulseCues:][:pulseCues])
	}
	h.harmony.read(g.cues[cueHarmony:])
	h.started = true
}

// timbre gives each group of bands' mean, deviation, rise and unevenness, and the shape of the loudness.
func (h *hearing) timbre(g *glimpse, mel []float32) {
	var floor, bands [melBands]float32
	kernel.Affine(floor[:], 0, floor[:], g.cues[cueLevel]+fullScale-depth)
	cues := g.cues[cueTimbre:cueTones]
	mean, spread, rise, uneven := cues[:groups], cues[groups:2*groups], cues[2*groups:3*groups], cues[3*groups:4*groups]
	var onsets [pulseVoices][melRows]float32
	var rises, loudness [melRows]float32
	for row := range melRows {
		kernel.Maximum(bands[:], mel[row*features.MelBands:], floor[:])
		if row == 0 && !h.started {
			h.previousMel = bands
		}
		for group := range groups {
			var sum float32
			for band := group * groupBands; band < (group+1)*groupBands; band++ {
				up := max(bands[band]-max(h.previousMel[band], floor[0]), 0) / 10
				rise[group] += up / (groupBands * melRows)
				onsets[pulseVoice[group]][row] += up
				rises[row] += up / melBands
				uneven[group] += abs(bands[band]-bands[max(band-1, 0)]) / (10 * groupBands * melRows)
				sum += (bands[band] - floor[0]) / (10 * groupBands)
			}
			mean[group] += sum / melRows
			spread[group] += sum * sum / melRows
			loudness[row] += sum / groups
		}
		for i := range imageBands {
			g.image[row*imageBands+i] = (bands[2*i]+bands[2*i+1]-2*floor[0])/30 - 1
		}
		h.previousMel = bands
	}
	for group := range groups {
		spread[group], rise[group] = sqrt(sqrt(spread[group]-mean[group]*mean[group])+0.02), sqrt(rise[group]+0.01)
	}
	meanLoudness, meanRise := kernel.Sum(loudness[:])/melRows, kernel.Sum(rises[:])/melRows
	copy(cues[4*groups:], []float32{
		kernel.Max(loudness[:]) - meanLoudness, sqrt(kernel.Dot(loudness[:], loudness[:])/melRows - meanLoudness*meanLoudness),
		sqrt(kernel.Max(rises[:])), sqrt(sqrt(kernel.Dot(rises[:], rises[:])/melRows-meanRise*meanRise) + 0.01),
	})
	for i := range h.pulses {
		h.pulses[i].add(&onsets[i])
	}
}

// tones gives how the partials lie, how rough and how steady they are, and counts the harmony.
func (h *hearing) tones(cues, semitones []float32, level float32) {
	const count, share = features.SemitoneCount, 1.0 / semitoneRows
	var tones [count]float32
	var classes, bass chroma
	h.harmony.fade(harmonyKeep)
	gain := float32(math.Pow(10, float64(-level)/20))
	for row := range semitoneRows {
		kernel.Affine(tones[:], gain, semitones[row*count:], 0)
		if row == 0 && !h.started {
			h.previousTones = tones
		}
		for i, amplitude := range tones {
			pitch := features.SemitoneLowest + i
			// What stands above its neighbours is a note, and the rest is noise.
			clean := max(amplitude-(tones[max(i-1, 0)]+tones[min(i+1, count-1)])/2, 0)
			lasting := min(clean, 2*h.previousTones[i])
			high := min(max(float32(pitch-40)/16, 0), 1)
			classes[pitch%12] += (0.3 + 0.7*high) * lasting
			bass[pitch%12] += (1 - high*0.97) * lasting * lasting
			register := min(max(pitch-36, 0)/18, 3)
			cues[register] += amplitude * share
			cues[4+register] += lasting * share
			cues[8+register] += max(amplitude-h.previousTones[i], 0) * share
		}
		sum, power := kernel.Sum(tones[:])+1e-3, kernel.Dot(tones[:], tones[:])+1e-6
		cues[12] += share * log(sum*sum/power) // the number of partials
		cues[13] += share * kernel.Dot(tones[31:], tones[30:]) / power
		cues[14] += share * kernel.Dot(tones[32:], tones[30:]) / power
		cues[15] += share * kernel.Dot(tones[:], h.previousTones[:]) / sqrt(power*kernel.Dot(h.previousTones[:], h.previousTones[:])+1e-9)
		h.previousTones = tones
		if row%(semitoneRows/2) == semitoneRows/2-1 {
			h.harmony.add(classes, bass)
			classes, bass = chroma{}, chroma{}
		}
	}
	for register := range 4 {
		total := cues[register] + 0.02
		cues[register], cues[4+register], cues[8+register] = log(total), cues[4+register]/total, cues[8+register]/total
	}
	cues[13], cues[14] = log(cues[13]+0.002), log(cues[14]+0.002)
}
