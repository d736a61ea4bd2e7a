package emotion

import (
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// colour sums the mode of the moment and the kinds of chord, step by step.
type colour [colourCues + 1]float32

// Where things lie in a colour. The last place counts the steps.
const (
	sumModes   = 0 // for each span: major's lead over minor, whether it leads, and the better fit
	sumKinds   = sumModes + 3*len(spanKeeps)
	colourCues = sumKinds + len(chordKinds)
)

// spanKeeps give the key three memories, with half-lives of about 0.6, 2 and 6 s.
var spanKeeps = [...]float32{0.75, 0.92, 0.97}

// chordKinds are the major, minor, diminished, augmented and suspended triads, four sevenths, the added ninth and the bare fifth.
var chordKinds = [...][]int{
	{0, 4, 7}, {0, 3, 7}, {0, 3, 6}, {0, 4, 8}, {0, 5, 7}, {0, 4, 7, 11}, {0, 3, 7, 10}, {0, 4, 7, 10}, {0, 3, 6, 9}, {0, 2, 4, 7}, {0, 7},
}

// The templates have a row for each pitch class, and a column for each shape on each root.
var (
	// The profiles are Krumhansl and Kessler's (1982), less their means.
	keyTemplates = templates([]chroma{
		centred(chroma{6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88}),
		centred(chroma{6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17}),
	})
	chordTemplates = func() nn.Matrix {
		var shapes [len(chordKinds)]chroma
		for kind, intervals := range chordKinds {
			for _, interval := range intervals {
				shapes[kind][interval] = 1
			}
		}
		return templates(shapes[:])
	}()
)

func templates(shapes []chroma) nn.Matrix {
	m := nn.NewMatrix(12, 12*len(shapes))
	for i, shape := range shapes {
		makeUnit(&shape)
		for root := range 12 {
			for interval, weight := range shape {
				m.Row((root + interval) % 12)[12*i+root] = weight
			}
		}
	}
	return m
}

func centred(c chroma) chroma {
	kernel.Affine(c[:], 1, c[:], -kernel.Sum(c[:])/12)
	return c
}

func makeUnit(c *chroma) { kernel.Affine(c[:], 1/(sqrt(kernel.Dot(c[:], c[:]))+1e-6), c[:], 0) }

// colourist matches each step against keys and chords.
type colourist struct {
	spans [len(spanKeeps)]chroma
	unit  chroma
	fits  [12 * len(chordKinds)]float32
}

// match returns the cosine of unit with each template.
func (c *colourist) match(templates nn.Matrix) []float32 {
	fits := c.fits[:templates.Cols]
	clear(fits)
	makeUnit(&c.unit)
	nn.MulAdd(nn.Vector(fits), nn.Vector(c.unit[:]), templates)
	return fits
}

// add counts a step.
func (c *colourist) add(sums *colour, classes, bass chroma) {
	for i, keep := range spanKeeps {
		kernel.Blend(c.spans[i][:], keep, 1, classes[:])
		c.unit = centred(c.spans[i])
		fits, mode := c.match(keyTemplates), sums[sumModes+3*i:]
		major, minor := kernel.Max(fits[:12]), kernel.Max(fits[12:])
		mode[0] += major - minor
		mode[1] += min(max(0.5+20*(major-minor), 0), 1)
		mode[2] += max(major, minor)
	}
	kernel.Sqrt(c.unit[:], classes[:])
	fits := c.match(chordTemplates)
	makeShares(bass[:])
	for kind := range chordKinds {
		kernel.AddScaled(fits[12*kind:][:12], 0.15, bass[:]) // a chord is likelier on its root
	}
	nn.Softmax(fits, fits, 0.03)
	for kind := range chordKinds {
		sums[sumKinds+kind] += kernel.Sum(fits[12*kind:][:12])
	}
	sums[colourCues]++
}

func (c *colour) read(cues []float32) {
	kernel.Affine(cues[:colourCues], 1/(c[colourCues]+1e-6), c[:], 0)
	kinds := cues[sumKinds:colourCues]
	kernel.Affine(kinds, 1, kinds, 0.003)
	kernel.Sqrt(kinds, kinds)
}
