package features

import (
	"math"
	"math/bits"

	"github.com/tphakala/simd/f32"

	"github.com/tutti-midi/tutti/host/music"
)

// spectrogram is a streaming short-time Fourier transform, which gives the power spectrum of each window.
type spectrogram struct {
	perSecond int64
	plan      *fftPlan
	samples   []float32 // the latest input; it starts as a window of silence
	received  int64
	frames    int64
	work      []float32
	power     []float32
}

func newSpectrogram(plan *fftPlan, perSecond int64) *spectrogram {
	size := len(plan.window)
	return &spectrogram{
		perSecond: perSecond, plan: plan,
		samples: make([]float32, size), work: make([]float32, 2*size), power: make([]float32, size/2+1),
	}
}

// feed calls each for every window that the samples complete, with the time at which it ends.
func (s *spectrogram) feed(samples []float32, each func(time float64, power []float32)) {
	size := len(s.plan.window)
	for len(samples) > 0 {
		end := ((s.frames+1)*music.SampleRate + s.perSecond - 1) / s.perSecond
		n := min(int(end-s.received), len(samples))
		if len(s.samples) > 4*size {
			s.samples = s.samples[:copy(s.samples, s.samples[len(s.samples)-size:])]
		}
		s.samples, samples = append(s.samples, samples[:n]...), samples[n:]
		s.received += int64(n)
		if s.received == end {
			s.frames++
			s.plan.power(s.power, s.samples[len(s.samples)-size:], s.work)
			each(float64(s.frames)/float64(s.perSecond), s.power)
		}
	}
}

// split holds complex numbers as two vectors.
type split struct{ re, im []float32 }

func newSplit(n int) split { return split{make([]float32, n), make([]float32, n)} }

// fftPlan holds the tables for the spectrum of a Hann-windowed real signal, which it treats as half as many complex
// points. The transform has constant geometry (Pease, 1968), so each of its stages works on whole vectors.
type fftPlan struct {
	window   []float32
	reversed []uint16 // where each point lies in the signal, in bit-reversed order
	stages   []split  // the twiddle factors of each
	unpack   split
}

// newFFTPlan takes a size that is a power of 2, from 16 to 65,536.
func newFFTPlan(size int) *fftPlan {
	points := size / 2
	p, roots := &fftPlan{}, newSplit(size)
	for i := range size {
		sin, cos := math.Sincos(-2 * math.Pi * float64(i) / float64(size))
		roots.re[i], roots.im[i] = float32(cos), float32(sin)
		p.window = append(p.window, 0.5-0.5*roots.re[i])
	}
	for i := range points {
		p.reversed = append(p.reversed, 2*(bits.Reverse16(uint16(i))>>(17-bits.Len(uint(points)))))
	}
	for run := points / 2; run > 0; run /= 2 {
		stage := newSplit(points / 2)
		for i := range stage.re {
			k := 2 * (i - i%run)
			stage.re[i], stage.im[i] = roots.re[k], roots.im[k]
		}
		p.stages = append(p.stages, stage)
	}
	p.unpack = split{roots.re[1:points], roots.im[1:points]}
	return p
}

// power writes the squared magnitudes of the bins from 0 to size/2, unscaled. The work space is as long as the signal,
// twice.
func (p *fftPlan) power(power, signal, work []float32) {
	n := len(p.reversed)
	z, next, windowed := split{work[:n], work[n:][:n]}, split{work[2*n:][:n], work[3*n:][:n]}, work[2*n:][:2*n]
	f32.Mul(windowed, signal, p.window)
	for i, at := range p.reversed {
		pair := (*[2]float32)(windowed[at:])
		z.re[i], z.im[i] = pair[0], pair[1]
	}
	for _, twiddles := range p.stages {
		even, odd := split{next.re[:n/2], next.im[:n/2]}, split{next.re[n/2:], next.im[n/2:]}
		f32.Deinterleave2(even.re, odd.re, z.re)
		f32.Deinterleave2(even.im, odd.im, z.im)
		f32.ButterflyComplex(even.re, even.im, odd.re, odd.im, twiddles.re, twiddles.im)
		z, next = next, z
	}
	f32.RealFFTUnpack(next.re, next.im, z.re, z.im, p.unpack.re, p.unpack.im)
	f32.AbsSqComplex(power, next.re, next.im)
	first, last := z.re[0]+z.im[0], z.re[0]-z.im[0]
	power[0], power[n] = first*first, last*last
}
