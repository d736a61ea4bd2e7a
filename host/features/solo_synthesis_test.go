package features

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
)

// A clip is sound with its labels.
type clip struct {
	kind    SoundKind
	samples []float32
	f0      []float32 // the pitch every 10 ms: 0 where there is none, and unknownPitch
	notes   []SoloNote
	program int // of a rendered instrument
}

const unknownPitch = -1

func (c clip) seconds() float64 { return float64(len(c.samples)) / music.SampleRate }

func uniform(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

func logUniform(random *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, random.Float64())
}

func hertzOf(pitch float64) float64 { return 440 * math.Exp2((pitch-69)/12) }

func gainOf(decibels float64) float64 { return math.Pow(10, decibels/20) }

func rms(samples []float32) float64 {
	sum := 1e-20
	for _, x := range samples {
		sum += float64(x * x)
	}
	return math.Sqrt(sum / float64(len(samples)))
}

// A singer is a source-filter model of a voice, with the habits that make notes hard to find.
type singer struct {
	vibrato, vibratoRate float64 // semitones either way; hertz
	scoop                float64 // semitones below the note after a rest or a consonant, at most
	slide                float64 // seconds from one pitch to the next
	tuning, drift        float64 // semitones sharp; semitones a second
	intonation, wobble   float64 // standard deviations in semitones: of a note, and within it
	consonants           float64 // the share of notes that have one; repeated notes always have one, or a dip
	breath               float64
	hums, whistles       bool
}

func randomSinger(random *rand.Rand) singer {
	return singer{
		vibrato: when(random.IntN(3) > 0, logUniform(random, 0.1, 1.1)), vibratoRate: uniform(random, 4.5, 7),
		scoop: when(random.IntN(4) > 0, logUniform(random, 1, 10)), slide: logUniform(random, 0.04, 0.2),
		tuning: uniform(random, -0.5, 0.5), drift: 0.02 * random.NormFloat64(),
		intonation: uniform(random, 0.03, 0.22), wobble: logUniform(random, 0.05, 0.25),
		consonants: random.Float64(), breath: logUniform(random, 0.003, 0.1), hums: random.IntN(4) == 0,
	}
}

// The singer's controls change 500 times a second.
const controlRate = 500

type vocalControl struct{ pitch, voice, hiss, firstFormant, secondFormant float64 }

// smooth is a centred moving average of one control over some seconds, applied twice.
func smooth(controls []vocalControl, seconds float64, field func(*vocalControl) *float64) {
	radius, sums := int(seconds*controlRate/3), make([]float64, len(controls)+1)
	for range 2 {
		for i := range controls {
			sums[i+1] = sums[i] + *field(&controls[i])
		}
		for i := range controls {
			from, to := max(i-radius, 0), min(i+radius+1, len(controls))
			*field(&controls[i]) = (sums[to] - sums[from]) / float64(to-from)
		}
	}
}

// sing performs a line, which must start after 0.1 s.
func (s singer) sing(line []music.Note, random *rand.Rand) clip {
	c := clip{kind: SoloSound}
	controls := make([]vocalControl, int((line[len(line)-1].End+0.5)*controlRate))
	ornaments := make([]float64, len(controls))
	for i, n := range line {
		next := float64(len(controls)) / controlRate
		if i+1 < len(line) {
			next = line[i+1].Start
		}
		pitch := float64(n.Pitch) + s.tuning + s.drift*n.Start + s.intonation*random.NormFloat64()
		c.notes = append(c.notes, SoloNote{n.Start, n.End - n.Start, n.Pitch, float32(pitch)})
		s.shapeNote(controls, ornaments, line[:i+1], next, pitch, random)
	}
	smooth(controls, s.slide, func(c *vocalControl) *float64 { return &c.pitch })
	var wobble, speed, shimmer, phase float64
	for i := range controls {
		speed += 0.03 * (random.NormFloat64() - speed)
		wobble += 0.02 * (16*speed - wobble)
		shimmer += 0.02 * (10*random.NormFloat64() - shimmer)
		phase += 2 * math.Pi * s.vibratoRate * (1 + 0.1*shimmer) / controlRate
		age := 0.0
		if n, found := slices.BinarySearchFunc(line, float64(i)/controlRate, startsAfter); n > 0 && !found {
			age = float64(i)/controlRate - line[n-1].Start
		}
		vibrato := s.vibrato * min(0.4+2*age, 1) * math.Sin(phase)
		controls[i].pitch += ornaments[i] + s.wobble*wobble + vibrato
		controls[i].voice *= gainOf(shimmer + 2*vibrato)
	}
	smooth(controls, 0.02, func(c *vocalControl) *float64 { return &c.pitch })
	smooth(controls, uniform(random, 0.015, 0.05), func(c *vocalControl) *float64 { return &c.voice })
	smooth(controls, 0.02, func(c *vocalControl) *float64 { return &c.hiss })
	smooth(controls, 0.05, func(c *vocalControl) *float64 { return &c.firstFormant })
	smooth(controls, 0.07, func(c *vocalControl) *float64 { return &c.secondFormant })
	for i := 0; i < len(controls); i += controlRate / F0Rate {
		pitch := when(controls[i].voice > 0.005, unknownPitch)
		if controls[i].voice > 0.12 {
			pitch = controls[i].pitch
		}
		c.f0 = append(c.f0, float32(pitch))
	}
	c.samples = s.voice(controls, random)
	return c
}

func startsAfter(n music.Note, time float64) int { return int(math.Copysign(1, n.Start-time)) }

// shapeNote writes the controls of the last note of a line, from its consonant until the next note.
func (s singer) shapeNote(
	controls []vocalControl, ornaments []float64, line []music.Note, next, pitch float64, random *rand.Rand,
) {
	n, before := line[len(line)-1], music.Note{End: -1}
	if len(line) > 1 {
		before = line[len(line)-2]
	}
	index := func(time float64) int { return min(max(int(time*controlRate), 0), len(controls)) }
	legato := n.Start-before.End < 0.03
	articulated := !legato || n.Pitch == before.Pitch || random.Float64() < s.consonants
	vowel := func() (float64, float64) {
		if s.hums {
			return 280, 1100
		}
		return uniform(random, 300, 850), uniform(random, 900, 2300)
	}
	first, second := vowel()
	scoop, rise := when(articulated && random.IntN(3) > 0, s.scoop*random.Float64()), uniform(random, 0.03, 0.16)
	rise, curve := min(rise, (n.End-n.Start)/4), uniform(random, 1, 2.5)
	if n.Start-before.End < 0.15 {
		scoop = min(scoop/2, 2.5)
	}
	if legato && !articulated { // an overshoot
		scoop = -uniform(random, 0, 0.15) * float64(clamp(float32(n.Pitch)-float32(before.Pitch), 5))
	} else if random.IntN(6) == 0 {
		scoop = -min(scoop/2, 2)
	}
	fall := when(next > n.End+0.05 && random.IntN(2) == 0, uniform(random, -0.3, 1)*s.scoop*min(next-n.End+0.3, 1))
	drop := min(uniform(random, 0.03, 0.12), (n.End-n.Start)/6)
	level, swell, glideAt := uniform(random, -3, 3), uniform(random, -8, 3), uniform(random, 0.15, 1.5)
	lastFirst, lastSecond := vowel()
	for i := index(when(len(line) > 1, n.Start-when(!legato, (n.Start-before.End)/2))); i < index(next); i++ {
		age := float64(i)/controlRate - n.Start
		if age > glideAt { // a diphthong
			first, second = first+0.008*(lastFirst-first), second+0.008*(lastSecond-second)
		}
		controls[i] = vocalControl{pitch: pitch, firstFormant: first, secondFormant: second}
		ornaments[i] = -scoop*math.Exp(-math.Pow(max(age, 0)/rise, curve)) - fall*math.Exp(min(n.Start+age-n.End,
			0)/drop)
		if age >= 0 && n.Start+age < n.End {
			controls[i].voice = gainOf(level + swell*age/max(n.End-n.Start, 0.4))
		}
	}
	if !articulated {
		return
	}
	// A voiced consonant is a dip in level and pitch, and an unvoiced one is a gap that may hiss.
	voiced, dip, sag := s.hums || random.IntN(2) == 0, gainOf(uniform(random, -20, -5)), uniform(random, 0, 1.2)
	hiss := when(!voiced, logUniform(random, 0.005, 0.4))
	length := min(uniform(random, 0.04, 0.11), 0.4*(n.Start-before.Start))
	for i := index(n.Start - length); i < index(n.Start); i++ {
		controls[i].voice, controls[i].hiss = controls[i].voice*when(voiced, dip), hiss
		controls[i].firstFormant = 250
		ornaments[i] -= when(voiced, sag*min(s.scoop, 1))
	}
}

// voice filters a glottal pulse train by three formants.
func (s singer) voice(controls []vocalControl, random *rand.Rand) []float32 {
	samples := make([]float32, len(controls)*music.SampleRate/controlRate)
	open, roughness := uniform(random, 0.5, 0.85), when(random.IntN(3) == 0, uniform(random, 0, 0.12))
	var state [3][2]float64
	phase, pulse, power, lastNoise := 0.0, 1.0, 1e-3, 0.0
	for i, c := range controls {
		var poles [3][2]float64
		for k, hertz := range [...]float64{c.firstFormant, c.secondFormant, 2700} {
			radius := math.Exp(-math.Pi * (110 + hertz*(0.05+when(s.hums, 0.5))) / music.SampleRate)
			poles[k] = [2]float64{2 * radius * math.Cos(2*math.Pi*hertz/music.SampleRate), -radius * radius}
		}
		step := hertzOf(c.pitch) / music.SampleRate
		for j := i * music.SampleRate / controlRate; j < (i+1)*music.SampleRate/controlRate; j++ {
			phase += step
			if phase >= 1 {
				phase, pulse = phase-1, 1+roughness*random.NormFloat64()
			}
			noise, x := 2*random.Float64()-1, min(phase/open, 1)
			y := pulse*x*(2-3*x)*min((1-x)*open/(2*step), 1) + s.breath*noise // the derivative of the flow
			for k, p := range poles {
				y = (1-p[0]-p[1])*y + p[0]*state[k][0] + p[1]*state[k][1]
				state[k] = [2]float64{y, state[k][0]}
			}
			if s.whistles {
				y = math.Sin(2*math.Pi*phase) + s.breath*noise
			}
			power += 0.002 * (y*y - power)
			samples[j] = float32(0.1 * (c.voice*y/math.Sqrt(power) + c.hiss*(noise-lastNoise)))
			lastNoise = noise
		}
	}
	return samples
}

// colouredNoise is white noise through a one-pole low-pass filter.
func colouredNoise(count int, random *rand.Rand) []float32 {
	samples, pole, y := make([]float32, count), float32(logUniform(random, 0.005, 1)), float32(0)
	for i := range samples {
		y += pole * (random.Float32() - 0.5 - y)
		samples[i] = y
	}
	return samples
}

// steadyTone is a third of a second of random partials at any pitch.
func steadyTone(random *rand.Rand) clip {
	pitch, slope := uniform(random, 33, 96.5), uniform(random, 0, 2)
	c := clip{samples: make([]float32, music.SampleRate/3), f0: slices.Repeat([]float32{float32(pitch)}, F0Rate/3)}
	for partial := range pick(random, []int{1, 3, 4, 8}) {
		step := 2 * math.Pi * float64(partial+1) * hertzOf(pitch) / music.SampleRate
		amplitude := when(step < math.Pi, logUniform(random, 0.01, 0.1)*math.Pow(float64(partial+1), -slope))
		for i := range c.samples {
			c.samples[i] += float32(amplitude * math.Sin(step*float64(i)))
		}
	}
	return c
}

// pitchedNoise is five seconds of a mains hum, a siren, an alarm's beeps or a bird's chirps.
func pitchedNoise(random *rand.Rand) clip {
	samples, kind, period := make([]float32, 5*music.SampleRate), random.IntN(6), logUniform(random, 0.25, 3)
	base, overtones := uniform(random, 60, 90), random.Float64()
	var phase, start, end, from, sweep, trill float64
	mains := []float64{31.35, 34.5, 43.35, 46.5}[random.IntN(4)]
	for i := range samples {
		time, pitch, level := float64(i)/music.SampleRate, base, 1.0
		switch kind {
		case 0:
			pitch = mains
		case 1:
			pitch += 6 * math.Sin(2*math.Pi*time/period)
		case 2:
			pitch, level = base+10, when(math.Mod(time, period/2) < period/4, 1)
		default:
			if time > end {
				start = time + logUniform(random, 0.01, 0.5)
				end, from = start+logUniform(random, 0.04, 0.4), base/2+55+uniform(random, -4, 4)
				sweep, trill = 5*random.NormFloat64(), when(random.IntN(3) == 0, uniform(random, 10, 40))
			}
			x := max(time-start, 0) / (end - start)
			pitch, level = from+sweep*x+math.Sin(2*math.Pi*trill*time), math.Sin(math.Pi*x)
		}
		phase += 2 * math.Pi * hertzOf(pitch) / music.SampleRate
		sin, cos := math.Sincos(phase)
		samples[i] = float32(0.1 * level * sin * (1 + when(kind < 3, overtones*(2*cos+3-4*sin*sin))))
	}
	return clip{kind: NoiseSound, samples: samples}
}

// faster resamples a clip by linear interpolation, which changes its pitch too.
func (c clip) faster(semitones float64) clip {
	speed, changed := math.Exp2(semitones/12), clip{kind: c.kind}
	changed.samples = make([]float32, int(float64(len(c.samples)-1)/speed))
	for i := range changed.samples {
		place := float64(i) * speed
		j := int(place)
		changed.samples[i] = c.samples[j] + float32(place-float64(j))*(c.samples[j+1]-c.samples[j])
	}
	for place := 0.5; int(place) < len(c.f0); place += speed {
		pitch := c.f0[int(place)]
		changed.f0 = append(changed.f0, pitch+flag(pitch > 0)*float32(semitones))
	}
	return changed
}

// resonant adds a formant at a random frequency, which can leave one partial far louder than the rest.
func (c clip) resonant(random *rand.Rand) clip {
	radius := math.Exp(-math.Pi * uniform(random, 80, 300) / music.SampleRate)
	first := 2 * radius * math.Cos(2*math.Pi*logUniform(random, 500, 1600)/music.SampleRate)
	ringing := make([]float32, len(c.samples))
	var y, before float64
	for i, x := range c.samples {
		y, before = float64(x)+first*y-radius*radius*before+1e-12, y
		ringing[i] = float32(y - before)
	}
	return c.with(ringing, uniform(random, 0, 15))
}

// excerpt returns at most so many seconds from a random place, with no labels but the kind.
func (c clip) excerpt(seconds float64, random *rand.Rand) clip {
	count := min(int(seconds*music.SampleRate), len(c.samples))
	return clip{kind: c.kind, samples: c.samples[random.IntN(len(c.samples)-count+1):][:count]}
}

// with adds another sound, looped, at some decibels relative to the clip.
func (c clip) with(other []float32, decibels float64) clip {
	gain := float32(gainOf(decibels) * rms(c.samples) / rms(other))
	c.samples = slices.Clone(c.samples)
	for chunk := range slices.Chunk(c.samples, len(other)) {
		for i := range chunk {
			chunk[i] += gain * other[i]
		}
	}
	return c
}

// inRoom is an augmentation: reverberation from six comb filters, a small microphone's loss of bass, a loss of treble,
// noise and a change of level, each by chance.
func (c clip) inRoom(random *rand.Rand) clip {
	if random.IntN(2) == 0 {
		tail, line, decay := make([]float32, len(c.samples)), make([]float32, len(c.samples)), uniform(random, 0.2, 0.9)
		for range 6 {
			delay := 200 + random.IntN(1000)
			feedback := float32(gainOf(-60 * float64(delay) / music.SampleRate / decay))
			clear(line)
			for i := delay; i < len(line); i++ {
				line[i] = feedback*(c.samples[i-delay]+line[i-delay]) + 1e-12
				tail[i] += line[i]
			}
		}
		c = c.with(tail, uniform(random, -24, -6))
	}
	if random.IntN(4) > 0 {
		c = c.with(colouredNoise(len(c.samples), random), uniform(random, -50, -15))
	}
	highPass := float32(when(random.IntN(2) == 0, logUniform(random, 0.01, 0.15)))
	lowPass := float32(min(logUniform(random, 0.3, 3), 1))
	gain := float32(gainOf(uniform(random, -36, -14)) / rms(c.samples))
	c.samples = slices.Clone(c.samples)
	var bass, y float32
	for i, x := range c.samples {
		bass += highPass * (x - bass + 1e-12)
		y += lowPass * (x - bass - y + 1e-12)
		c.samples[i] = gain * y
	}
	return c
}
