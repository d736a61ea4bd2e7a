package ukulele

import (
	_ "embed"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

//go:embed network.weights
var bundledWeights []byte

const (
	weightsKind  = "ukulele"
	stringInputs = 12 + 1                  // a fret within the octave, or muted
	chordClasses = 12 * music.QualityCount // a class for each root of each quality
)

// pattern is the network's input: a fingering in standard tuning, with frets from 0 to 11.
type pattern Fingering

// pattern returns the fingering that sounds the same pitch classes, string for string.
func (t Tuning) pattern(f Fingering) pattern {
	for s, fret := range f {
		if fret != Muted {
			f[s] = t.pitch(s, fret).Class().Above(Standard[s].Class())
		}
	}
	return pattern(f)
}

func (p pattern) addTo(inputs *nn.Bags) {
	for s, fret := range p {
		inputs.Add(s*stringInputs + fret - Muted)
	}
	inputs.End()
}

func classOf(chord music.Chord) int { return 12*int(chord.Quality) + int(chord.Root) }

func chordOfClass(class int) music.Chord {
	if class < 12 {
		return music.Chord{}
	}
	return music.Chord{Root: music.PitchClass(class % 12), Quality: music.Quality(class / 12)}
}

type layers struct {
	frets       *nn.Embedding
	hidden, out *nn.Dense
}

func newLayers(p *nn.Params) layers {
	return layers{
		frets:  nn.NewEmbedding(p, "frets", Strings*stringInputs, 128, nn.ReLU, nn.Uniform(0.5)),
		hidden: nn.NewDense(p, "hidden", 128, 96, nn.ReLU),
		out:    nn.NewDense(p, "out", 96, chordClasses, nn.Linear),
	}
}

func (l layers) forward(inputs *nn.Bags) nn.Matrix {
	return l.out.Forward(l.hidden.Forward(l.frets.Forward(inputs)))
}

// Network names the quality and root of a fingering, having learned from examples alone.
type Network struct {
	weights *nn.Weights
	meta    networkMeta
}

type networkMeta struct {
	Temperature float32 `json:"temperature"`
}

// LoadNetwork reads a file from Train or, if the path is empty, the bundled weights.
func LoadNetwork(path string) (*Network, error) {
	var n Network
	var err error
	if n.weights, err = nn.Load(path, bundledWeights, weightsKind, &n.meta); err != nil {
		return nil, err
	}
	shared := n.weights.Share()
	newLayers(shared)
	return &n, shared.Err()
}

// Version names the weights.
func (n *Network) Version() string { return n.weights.Version }

// Judge runs a Network for one goroutine, without allocating.
type Judge struct {
	tuning      Tuning
	temperature float32
	layers      layers
	inputs      nn.Bags
}

// NewJudge returns a Judge of fingerings in a tuning.
func (n *Network) NewJudge(tuning Tuning) *Judge {
	return &Judge{tuning: tuning, temperature: n.meta.Temperature, layers: newLayers(n.weights.Share())}
}

// Verdict is what the network makes of a fingering.
type Verdict struct {
	Chord       music.Chord // the likeliest, which may be no chord
	Probability float64
	// Major and Minor are the probabilities of all chords with such a third.
	// The rest goes to chords without one, and to no chord.
	Major, Minor float32
}

// Verdict runs the network.
func (j *Judge) Verdict(f Fingering) Verdict {
	j.inputs.Reset()
	j.tuning.pattern(f).addTo(&j.inputs)
	probabilities := j.layers.forward(&j.inputs).Row(0)
	nn.Softmax(probabilities, probabilities, j.temperature)
	best := slices.Index(probabilities, kernel.Max(probabilities))
	verdict := Verdict{Chord: chordOfClass(best), Probability: float64(probabilities[max(best, 0)])}
	for quality := range music.Qualities() {
		switch roots := probabilities[12*int(quality):][:12]; quality.Third() {
		case music.Major:
			verdict.Major += kernel.Sum(roots)
		case music.Minor:
			verdict.Minor += kernel.Sum(roots)
		}
	}
	return verdict
}

// AgreesWith reports whether the verdict is among Lookup's names, or is no chord where there are none.
func (v Verdict) AgreesWith(names []Name) bool {
	if len(names) == 0 {
		return v.Chord.Quality == music.NoChord
	}
	return slices.ContainsFunc(names, func(n Name) bool { return n.Chord == v.Chord })
}

// Third returns Major or Minor, or NoChord if the fingering more likely has no third.
func (v Verdict) Third() music.Quality {
	switch {
	case v.Major+v.Minor < 0.5:
		return music.NoChord
	case v.Major >= v.Minor:
		return music.Major
	}
	return music.Minor
}
