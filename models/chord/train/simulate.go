package train

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// The audio network is trained by domain randomisation. Its semitone spectra are computed straight from notes, with
// a random timbre, room, noise and microphone. So it is tied to no one synthesiser, and training needs none.

const (
	maxSteps      = 280
	partials      = 12
	windowSeconds = 2 * features.SemitoneDelay
	// ringSeconds is how long after the last note there is still a chord.
	ringSeconds = 0.8
)

// A simulation is a synthetic semitone spectrogram, with a row for each step.
type simulation struct {
	spectra     nn.Matrix
	start       float64 // the time of the first row
	first, last float64 // when the notes begin and end
}

func (s *simulation) timeOf(row int) float64 { return s.start + float64(row)*inputs.AudioStepSeconds }

func (s *simulation) rowAfter(time float64) int {
	return int((time-s.start)/inputs.AudioStepSeconds) + 1
}

func (s *simulation) playing(time float64) bool {
	return time > s.first+0.04 && time < s.last+ringSeconds
}

func logUniform(rng *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, rng.Float64())
}

// timbre is an instrument's sound.
type timbre struct {
	power   [partials]float32 // of each partial, at first
	decay   [partials]float32 // the factor on that power at each step
	release float32           // a further factor, after the note's end
	detune  float64           // the standard deviation of the pitch at each step, in semitones
}

func randomTimbre(rng *rand.Rand, release float64) (t timbre) {
	slope, seconds, gain := augment.Uniform(rng, 0.4, 2.2), logUniform(rng, 0.3, 8), logUniform(rng, 0.45, 2.2)
	for i := range t.power {
		amplitude := gain * math.Pow(float64(i+1), -slope) * math.Exp(0.6*rng.NormFloat64())
		t.power[i] = float32(amplitude * amplitude)
		t.decay[i] = float32(math.Exp(-2 * inputs.AudioStepSeconds * (1 + 0.2*float64(i)) / seconds))
	}
	t.release, t.detune = float32(math.Exp(-2*inputs.AudioStepSeconds/release)), logUniform(rng, 0.02, 0.15)
	return t
}

// simulate returns the spectrogram of a piece, with a little time before and after it.
func simulate(p *piece, rng *rand.Rand) *simulation {
	changes := p.rows(false)[0]
	s := &simulation{first: changes.Times[0], last: changes.Times[changes.Len()-1]}
	s.start = max(s.first-logUniform(rng, 0.02, 3), 0) + inputs.AudioStepSeconds
	rows := int((s.last-s.start+augment.Uniform(rng, 0.5, 4))/inputs.AudioStepSeconds) + 2
	s.spectra = nn.NewMatrix(min(rows, maxSteps), features.SemitoneCount) // power, until the end

	room := logUniform(rng, 0.03, 0.4)
	low, middle, high := randomTimbre(rng, room), randomTimbre(rng, room), randomTimbre(rng, room)
	if rng.IntN(2) == 0 {
		high.detune = logUniform(rng, 0.05, 0.5) // a voice
	}
	if rng.IntN(3) == 0 {
		low, high = middle, middle
	}
	lowUpTo, highFrom, octaveDown := music.Pitch(44+rng.IntN(10)), music.Pitch(64+rng.IntN(10)), rng.IntN(4) == 0
	for note := range features.NoteChanges(changes) {
		switch {
		case note.Kind != features.Silent:
		case note.Pitch <= lowUpTo:
			if octaveDown && note.Pitch >= 40 {
				note.Pitch -= 12
			}
			s.addNote(note, &low, rng)
		case note.Pitch < highFrom:
			s.addNote(note, &middle, rng)
		default:
			s.addNote(note, &high, rng)
		}
	}
	s.addNoise(p.notes, rng)
	if rng.IntN(3) == 0 {
		s.addHum(rng)
	}
	s.applyResponse(rng)
	return s
}

// overtones holds each partial's semitones above the first.
var overtones = func() (semitones [partials]float32) {
	for i := range semitones {
		semitones[i] = float32(12 * math.Log2(float64(i+1)))
	}
	return semitones
}()

// addNote adds a note, given as its last change.
func (s *simulation) addNote(note features.NoteChange, t *timbre, rng *rand.Rand) {
	start, power := note.Time-float64(note.Length), t.power
	loudness := float32(note.Velocity) / 100 * float32(logUniform(rng, 0.7, 1.4))
	for i := range power {
		power[i] *= loudness * loudness * loudness * (0.3 + 1.4*rng.Float32())
	}
	ring := float32(1)
	for row := max(s.rowAfter(start), 0); row < s.spectra.Rows && ring > 1e-3; row++ {
		time := s.timeOf(row)
		if time-windowSeconds/2 > note.Time {
			ring *= t.release
		}
		overlap := smoothStep(float32((time - start) / windowSeconds))
		gain, spectrum := overlap*overlap*ring, s.spectra.Row(row)
		pitch := float32(int(note.Pitch)-features.SemitoneLowest) + float32(t.detune*rng.NormFloat64())
		for i, above := range overtones {
			if place := pitch + above; place >= 0 && int(place)+1 < len(spectrum) {
				upper := smoothStep(place - float32(int(place)))
				spectrum[int(place)] += gain * power[i] * (1 - upper) * (1 - upper)
				spectrum[int(place)+1] += gain * power[i] * upper * upper
			}
			power[i] *= t.decay[i]
			if power[i] < 1e-9 {
				power[i] = 0
			}
		}
	}
}

func smoothStep(x float32) float32 {
	x = min(max(x, 0), 1)
	return x * x * (3 - 2*x)
}

// whiteNoise is the power in the semitones of white noise, scaled to a mean of 1 at each pitch.
var whiteNoise = sync.OnceValue(func() nn.Matrix {
	rng, samples := rand.New(rand.NewPCG(1, 1)), make([]float32, 100*music.SampleRate)
	for i := range samples {
		samples[i] = rng.Float32() - 0.5
	}
	series := extract(features.Block{Samples: samples}, features.Semitones)[0]
	power := nn.Matrix{Rows: series.Len(), Cols: features.SemitoneCount, Data: series.Values}
	mean := make([]float32, power.Cols)
	kernel.Mul(power.Data, power.Data, power.Data)
	nn.AddRows(mean, power)
	for i := range power.Data {
		power.Data[i] *= float32(power.Rows) / (mean[i%power.Cols] + 1e-9)
	}
	return power
})

// randomCurve returns a smooth frequency response whose peak is 1. Its tilt over all pitches and its ripple are in
// decibels.
func randomCurve(rng *rand.Rand, tilt, ripple float64) (curve [features.SemitoneCount]float32) {
	phase, period := augment.Uniform(rng, 0, 2*math.Pi), augment.Uniform(rng, 2, 12)
	for i := range curve {
		decibels := tilt*float64(i)/features.SemitoneCount + ripple*math.Sin(phase+float64(i)/period)
		curve[i] = float32(math.Pow(10, decibels/10))
	}
	kernel.Affine(curve[:], 1/kernel.Max(curve[:]), curve[:], 0)
	return curve
}

// addNoise adds stationary noise, and a transient at each note, as from fingers or drums.
func (s *simulation) addNoise(notes []music.Note, rng *rand.Rand) {
	steady := randomCurve(rng, augment.Uniform(rng, -45, 25), augment.Uniform(rng, 0, 6))
	hit := randomCurve(rng, augment.Uniform(rng, -40, 15), augment.Uniform(rng, 0, 8))
	floor, force := float32(logUniform(rng, 1e-6, 0.08)), logUniform(rng, 0.002, 1)
	if rng.IntN(6) == 0 {
		floor = 0
	}
	hits := make([]float32, s.spectra.Rows+1)
	for _, n := range notes {
		if row := s.rowAfter(n.Start); row >= 0 && row < s.spectra.Rows {
			hits[row] = float32(force * rng.Float64() * rng.Float64())
			hits[row+1] = hits[row] / 2
		}
	}
	noise, from := whiteNoise(), rng.IntN(whiteNoise().Rows)
	var level [features.SemitoneCount]float32
	for t := range s.spectra.Rows {
		kernel.Affine(level[:], floor, steady[:], 0)
		kernel.AddScaled(level[:], hits[t], hit[:])
		kernel.Mul(level[:], level[:], noise.Row((from+inputs.RowsPerStep*t)%noise.Rows))
		kernel.Add(s.spectra.Row(t), s.spectra.Row(t), level[:])
	}
}

// addHum adds the buzz of the mains or of a motor, whose many overtones could pass for a chord.
func (s *simulation) addHum(rng *rand.Rand) {
	var hum [features.SemitoneCount]float32
	pitch, slope := augment.Uniform(rng, 30, 48), augment.Uniform(rng, 1, 4)
	power, roughness := logUniform(rng, 1e-4, 0.1), rng.Float64()
	for i := 1.0; i <= 80; i++ {
		if place := int(pitch+12*math.Log2(i)+0.5) - features.SemitoneLowest; place < len(hum) {
			hum[place] += float32(power * math.Pow(i, -slope) * math.Exp(roughness*rng.NormFloat64()))
		}
	}
	kernel.AddBlock(s.spectra.Data, len(hum), hum[:], 0, s.spectra.Rows, len(hum))
}

// applyResponse applies the frequency response of a room and a microphone, and turns power into amplitude.
func (s *simulation) applyResponse(rng *rand.Rand) {
	curve, cut := randomCurve(rng, augment.Uniform(rng, -25, 12), augment.Uniform(rng, 0, 5)), rng.IntN(36)
	volume, resonance := float32(logUniform(rng, 1e-5, 0.05)), augment.Uniform(rng, 0, 0.8)
	for i := range curve {
		curve[i] *= volume * float32(math.Exp(resonance*rng.NormFloat64()-0.25*float64(max(cut-i, 0))))
	}
	for t := range s.spectra.Rows {
		row := s.spectra.Row(t)
		kernel.Mul(row, row, curve[:])
		// Partials that share a pitch beat, and the feature leaves out the faintest peaks.
		least := kernel.Max(row) * 1e-5
		for i := range row {
			row[i] *= 0.6 + 0.8*rng.Float32()
			if row[i] < least {
				row[i] = 0
			}
		}
		kernel.Sqrt(row, row)
	}
}
