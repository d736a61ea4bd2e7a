package render

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// tiny keeps a filter's state away from subnormal numbers, which are slow.
const tiny = 1e-15

// Degrade returns a copy of a sound as it might be recorded: each by chance, in a room, overdriven, with noise and
// through a phone's microphone. It always changes the equalisation and the level, and never the timing.
func Degrade(samples []float32, rng *rand.Rand) []float32 {
	samples = slices.Clone(samples)
	if rng.IntN(4) > 0 {
		Room(samples, rng)
	}
	if rng.IntN(5) == 0 {
		Overdrive(samples, augment.LogUniform(rng, 0.15, 0.8))
	}
	if rng.IntN(2) == 0 {
		Mix(samples, Noise(len(samples), rng), augment.Uniform(rng, -50, -12))
	}
	Equalise(samples, rng)
	if rng.IntN(4) == 0 {
		Phone(samples, rng)
	}
	kernel.Affine(samples, gain(augment.Uniform(rng, -40, -14))/rms(samples), samples, 0)
	return samples
}

func gain(decibels float64) float32 { return float32(math.Pow(10, decibels/20)) }

func rms(samples []float32) float32 {
	return float32(math.Sqrt(float64(kernel.Dot(samples, samples))/float64(len(samples)+1) + tiny))
}

// Mix adds another sound, looped, whose level is some decibels above that of the samples.
func Mix(samples, other []float32, decibels float64) {
	factor := gain(decibels) * rms(samples) / rms(other)
	for chunk := range slices.Chunk(samples, max(len(other), 1)) {
		kernel.AddScaled(chunk[:min(len(chunk), len(other))], factor, other[:min(len(chunk), len(other))])
	}
}

// Noise returns white noise through a random one-pole low-pass filter.
func Noise(count int, rng *rand.Rand) []float32 {
	samples, coefficient := make([]float32, count), float32(augment.LogUniform(rng, 0.005, 1))
	var y float32
	for i := range samples {
		y += coefficient * (rng.Float32() - 0.5 - y)
		samples[i] = y
	}
	return samples
}

// Room adds the reverberation of a random room, from parallel comb filters (Schroeder's design).
func Room(samples []float32, rng *rand.Rand) {
	const combs = 8
	decay := augment.LogUniform(rng, 0.2, 2) // seconds to fall by 60 dB
	tail, line := make([]float32, len(samples)), make([]float32, len(samples))
	for range combs {
		delay := 150 + rng.IntN(1400)
		feedback := gain(-60*float64(delay)/music.SampleRate/decay) * float32(1-2*rng.IntN(2))
		clear(line)
		for from := delay; from < len(line); from += delay {
			block := line[from:min(from+delay, len(line))]
			kernel.Add(block, samples[from-delay:][:len(block)], line[from-delay:][:len(block)])
			kernel.Affine(block, feedback, block, tiny)
		}
		kernel.Add(tail, tail, line)
	}
	lowPass(augment.LogUniform(rng, 1500, 8000)).apply(tail)
	Mix(samples, tail, augment.Uniform(rng, -20, -1))
}

// Overdrive clips a sound softly. The drive is its root mean square as a share of the clipping level.
func Overdrive(samples []float32, drive float64) {
	kernel.Affine(samples, float32(drive)/rms(samples), samples, 0)
	kernel.Tanh(samples, samples)
}

// Equalise applies a few random peaks and dips.
func Equalise(samples []float32, rng *rand.Rand) {
	for range 3 {
		peak(augment.LogUniform(rng, 60, 6000), augment.LogUniform(rng, 0.4, 3), 5*rng.NormFloat64()).apply(samples)
	}
}

// Phone takes away the bass and the highest treble, as a small microphone or loudspeaker does.
func Phone(samples []float32, rng *rand.Rand) {
	highPass(augment.LogUniform(rng, 100, 450)).apply(samples)
	lowPass(augment.LogUniform(rng, 3000, 9000)).apply(samples)
}

// A biquad is a second-order filter: the coefficients of its numerator and denominator. The designs are those of
// Bristow-Johnson's Audio EQ Cookbook.
type biquad struct{ b, a [3]float64 }

func prototype(hertz, q float64) (cos, alpha float64) {
	sin, cos := math.Sincos(2 * math.Pi * hertz / music.SampleRate)
	return cos, sin / (2 * q)
}

func lowPass(hertz float64) biquad {
	cos, alpha := prototype(hertz, math.Sqrt2/2)
	return biquad{[3]float64{(1 - cos) / 2, 1 - cos, (1 - cos) / 2}, [3]float64{1 + alpha, -2 * cos, 1 - alpha}}
}

func highPass(hertz float64) biquad {
	cos, alpha := prototype(hertz, math.Sqrt2/2)
	return biquad{[3]float64{(1 + cos) / 2, -1 - cos, (1 + cos) / 2}, [3]float64{1 + alpha, -2 * cos, 1 - alpha}}
}

func peak(hertz, q, decibels float64) biquad {
	cos, alpha := prototype(hertz, q)
	g := float64(gain(decibels / 2))
	return biquad{[3]float64{1 + alpha*g, -2 * cos, 1 - alpha*g}, [3]float64{1 + alpha/g, -2 * cos, 1 - alpha/g}}
}

// apply filters in transposed direct form II.
func (f biquad) apply(samples []float32) {
	b0, b1, b2, a1, a2 := f.b[0]/f.a[0], f.b[1]/f.a[0], f.b[2]/f.a[0], f.a[1]/f.a[0], f.a[2]/f.a[0]
	var first, second float64
	for i, sample := range samples {
		x := float64(sample) + tiny
		y := b0*x + first
		first, second = b1*x+second-a1*y, b2*x-a2*y
		samples[i] = float32(y)
	}
}

// Faster returns a sound played faster by a factor, and so higher. It interpolates linearly.
func Faster(samples []float32, factor float64) []float32 {
	faster := make([]float32, int(float64(max(len(samples)-1, 0))/factor))
	for i := range faster {
		whole, fraction := math.Modf(float64(i) * factor)
		j := int(whole)
		faster[i] = samples[j] + float32(fraction)*(samples[j+1]-samples[j])
	}
	return faster
}

// MP3 returns a sound after coding at a bit rate in kbit/s, with no delay. It needs ffmpeg.
func MP3(ctx context.Context, samples []float32, rate int) ([]float32, error) {
	folder, err := os.MkdirTemp("", "tutti-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, samples); err != nil {
		return nil, err
	}
	path := filepath.Join(folder, "sound.mp3") // only a file gets the header that states the encoder's delay
	cmd := exec.CommandContext(ctx, "ffmpeg", "-v", "error", "-i", "-", "-b:a", fmt.Sprint(rate, "k"),
		"-compression_level", "9", path)
	cmd.Stdin = &wav
	if log, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("ffmpeg cannot make an MP3: %w: %.200s", err, log)
	}
	return audio.ReadFile(path)
}
